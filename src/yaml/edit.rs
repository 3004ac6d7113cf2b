//! Changing top-level keys in a file that people also edit, and nothing else in it.

use std::collections::{BTreeMap, HashMap};

use yaml_edit::{YamlFile, YamlValue};

use crate::problem::Problem;

/// A value that the desk writes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Value {
    /// Text, quoted where YAML needs it.
    Text(String),
    /// A mapping of text to text.
    Map(BTreeMap<String, String>),
}

/// Sets each key to its value, or removes it for `None`. Comments, order, spelling and line ends
/// stay as they were. The result should be read back before it is trusted.
pub fn apply(source: &str, changes: &[(&str, Option<Value>)]) -> Result<String, Problem> {
    let tidied = super::tidy(source);
    let file: YamlFile = tidied.parse().map_err(|error| {
        Problem::new(
            format!("the desk cannot edit this YAML ({error})"),
            "Write it as plain `key: value` lines",
        )
    })?;
    let document = file.ensure_document();
    for (key, value) in changes {
        match value {
            Some(Value::Text(text)) => drop(document.set(*key, text.as_str())),
            Some(Value::Map(map)) => {
                let entries =
                    map.iter().map(|(key, text)| (key.clone(), YamlValue::from(text.as_str())));
                document.set(*key, entries.collect::<BTreeMap<_, _>>());
            }
            None => drop(document.remove(*key)),
        }
    }
    // Lines that were only tidied for the parser go back as their author typed them.
    let typed: HashMap<_, _> = tidied.lines().zip(super::lines(source)).collect();
    let line_end = ["\r\n", "\r"].into_iter().find(|end| source.contains(end)).unwrap_or("\n");
    let edited = file.to_string();
    Ok(edited.lines().flat_map(|line| [typed.get(line).unwrap_or(&line), line_end]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(text: &str) -> Option<Value> {
        Some(Value::Text(text.to_owned()))
    }

    #[test]
    fn everything_else_stays_as_typed() {
        let source =
            "# 下書き\r\nTitle：題   # why\r\nState: Retry\r\nproblem: old\r\ntags: [a,  b]";
        let edited =
            apply(source, &[("state", text("done")), ("problem", None), ("rev", text("2-ab"))]);
        assert_eq!(
            edited.unwrap(),
            "# 下書き\r\nTitle：題   # why\r\nstate: done\r\ntags: [a,  b]\r\nrev: 2-ab\r\n"
        );
    }

    #[test]
    fn any_text_reads_back_from_any_shape_of_file() {
        #[derive(serde::Deserialize)]
        struct Keys {
            problem: String,
            urls: BTreeMap<String, String>,
        }
        let urls =
            BTreeMap::from([("blog".to_owned(), "http://127.0.0.1:8722/posts/a/".to_owned())]);
        let sources = [
            "",
            "# only a comment",
            "{}",
            "{\"title\": \"a\"}\n",
            "---\nbrief: |\n  a\n\n  b",
            "a: 1\n...\n",
            "urls: {blog: x}\nproblem: >\n  old\n",
            "tags:\n- a\n",
        ];
        for source in sources {
            for problem in
                ["plain", "a: b # c", "two\nlines\nstate: approved", "\"'\\", "true", "[x], {y}"]
            {
                let changes =
                    [("problem", text(problem)), ("urls", Some(Value::Map(urls.clone())))];
                let edited = apply(&apply(source, &changes).unwrap(), &changes).unwrap();
                let keys: Keys =
                    crate::yaml::read(&edited).unwrap_or_else(|error| panic!("{error}\n{edited}"));
                assert_eq!((keys.problem.as_str(), &keys.urls), (problem, &urls), "{edited}");
            }
        }
    }
}
