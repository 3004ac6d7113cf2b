//! The one way in for YAML: capped, free of aliases, forgiving of typing, and precise about faults.

pub mod edit;
pub mod values;

use serde::de::{DeserializeOwned, IgnoredAny};

use crate::problem::Problem;
use crate::{limits, text};

/// Reads YAML into a typed struct. Top-level keys may be in any letter case and reach the struct
/// in lower case. An empty text is an empty mapping. The caller names the file.
pub fn read<T: DeserializeOwned>(source: &str) -> Result<T, Problem> {
    refuse_oversized(source)?;
    let tidied = tidy(source);
    // A pass that keeps nothing finds syntax errors without expanding any alias.
    serde_yaml::from_str::<IgnoredAny>(&tidied).map_err(|error| explain(&error, &tidied))?;
    refuse_aliases(&tidied)?;
    let is_blank =
        |line: &str| matches!(line.trim(), "" | "---") || line.trim_start().starts_with('#');
    let tidied = if tidied.lines().all(is_blank) { "{}" } else { &tidied };
    serde_yaml::from_str(tidied).map_err(|error| explain(&error, tidied))
}

/// The line of a top-level key, for messages about its value.
pub fn line_of(source: &str, key: &str) -> Option<usize> {
    let starts_with_key =
        |line: &str| line.strip_prefix(key).is_some_and(|rest| rest.starts_with(':'));
    tidy(source).lines().position(starts_with_key).map(|index| index + 1)
}

/// Refuses `title: 入門 #1` for the given keys: YAML would silently take `#1` for a comment.
pub fn refuse_cut_values(source: &str, keys: &[&str]) -> Result<(), Problem> {
    for (index, line) in tidy(source).lines().enumerate() {
        let Some((key, value)) = line.split_once(':').filter(|(key, _)| keys.contains(key)) else {
            continue;
        };
        let is_plain = !value.trim_start().starts_with(['"', '\'', '[', '|', '>']);
        if let Some((_, cut)) = value.split_once(" #")
            && is_plain
            && cut.starts_with(|c: char| !c.is_whitespace())
        {
            let what = format!("YAML takes `#{}` in `{key}` for a comment", text::shorten(cut, 20));
            let remedy = "Put the value in quotes, or a space after the # if it is a comment";
            return Err(Problem::new(what, remedy).at_line(index + 1));
        }
    }
    Ok(())
}

/// Mends, line for line, what Japanese input methods and habit do to a top-level key: capitals, a
/// full-width colon, and a full-width or missing space after it.
fn tidy(source: &str) -> String {
    lines(source).map(|line| tidy_line(line).unwrap_or_else(|| line.to_owned()) + "\n").collect()
}

/// The lines of a text, at each of the three line ends that YAML knows.
fn lines(source: &str) -> impl Iterator<Item = &str> {
    source.lines().flat_map(|line| line.split('\r'))
}

fn tidy_line(line: &str) -> Option<String> {
    let in_key = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
    let (key, rest) = line.split_at(
        line.find(|c| !in_key(c))
            .filter(|_| line.starts_with(|c: char| c.is_ascii_alphabetic()))?,
    );
    let value = rest.trim_start_matches([' ', '\u{3000}']).strip_prefix([':', '：'])?;
    // `cSpell:ignore: word` is sound YAML, whose key holds a colon.
    let is_longer_key = value.starts_with(in_key)
        && value
            .trim_start_matches(in_key)
            .strip_prefix(':')
            .is_some_and(|end| end.is_empty() || end.starts_with(char::is_whitespace));
    let value = value.trim_start_matches([' ', '\t', '\u{3000}', '\u{A0}']);
    let gap = if value.trim().is_empty() { "" } else { " " };
    Some(format!("{}:{gap}{value}", key.to_ascii_lowercase()))
        .filter(|tidied| tidied != line && !is_longer_key)
}

fn refuse_oversized(source: &str) -> Result<(), Problem> {
    if source.len() as u64 > limits::YAML_BYTES {
        let limit = indicatif::BinaryBytes(limits::YAML_BYTES);
        return Err(Problem::new(
            format!("the YAML is larger than {limit}"),
            "Move long text into article.md",
        ));
    }
    let mut depth = 0_usize;
    for (offset, byte) in source.bytes().enumerate() {
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => continue,
        }
        if depth > limits::NESTING {
            let what = format!("brackets are nested more than {} deep", limits::NESTING);
            return Err(
                Problem::new(what, "Flatten the value").at_line(text::line_at(source, offset))
            );
        }
    }
    let too_deep = |line: &str| {
        line.split_whitespace().take_while(|word| matches!(*word, "-" | "?")).count()
            > limits::NESTING
    };
    match source.lines().position(too_deep) {
        Some(index) => {
            Err(Problem::new("lists are nested too deep", "Flatten the value").at_line(index + 1))
        }
        None => Ok(()),
    }
}

/// A few kilobytes of aliases expand to hundreds of megabytes.
fn refuse_aliases(source: &str) -> Result<(), Problem> {
    use yaml_edit::{AsYaml, SyntaxKind, YamlFile};
    if !(source.contains('&') && source.contains('*')) {
        return Ok(());
    }
    let (file, _) = YamlFile::from_str_relaxed(source);
    let alias = file.documents().find_map(|document| {
        document.as_node()?.descendants().find(|node| node.kind() == SyntaxKind::ALIAS)
    });
    alias.map_or(Ok(()), |alias| {
        Err(Problem::new("YAML aliases (`*name`) are not accepted", "Write the value out")
            .at_line(text::line_at(source, alias.text_range().start().into())))
    })
}

fn explain(error: &serde_yaml::Error, source: &str) -> Problem {
    let message = error.to_string();
    let what = message.split(" at line ").next().unwrap_or(&message);
    let line = error.location().map(|place| place.line());
    if let Some((unknown, expected)) = what.split_once(", expected ")
        && let Some(word) =
            unknown.contains("unknown ").then(|| unknown.split('`').nth(1)).flatten()
    {
        let known: Vec<_> = expected.split('`').skip(1).step_by(2).collect();
        let remedy = match text::nearest(word, known.iter().copied()) {
            Some(meant) => format!("Did you mean `{meant}`?"),
            None => format!("Use one of: {}", known.join(", ")),
        };
        let unknown = unknown.replace("unknown field", "unknown key").replace("variant", "value");
        return Problem::new(unknown, remedy).at_line(line);
    }
    // The parser notices a fault up to a line after it.
    let near: String = source.lines().skip(line.unwrap_or(1).saturating_sub(2)).take(2).collect();
    let remedy = if what.contains("duplicate") {
        "Keep one of the two"
    } else if what.ends_with(" items") {
        "Shorten the list"
    } else if what.contains("` is not a ") {
        "Correct that value"
    } else if near.contains(['：', '\u{3000}']) {
        "Write an ASCII colon and space after each key, and indent with ASCII spaces, not full-width ones"
    } else if near.contains('\t') {
        "Indent with spaces, not tabs"
    } else if what.contains("mapping values are not allowed") {
        "Put a value that holds a colon in quotes"
    } else {
        "Correct the YAML there; a value that starts with a symbol needs quotes"
    };
    Problem::new(what.replace("duplicate field", "duplicate key"), remedy).at_line(line.or(Some(1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Default, PartialEq, serde::Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Sample {
        title: String,
        targets: Vec<String>,
    }

    #[test]
    fn keys_are_read_as_people_type_them() {
        for source in [
            "title: 2027",
            "Title: 2027\r\n",
            "title：2027",
            "TITLE:\u{3000}2027",
            "title:2027",
            "# old Mac\rtitle: 2027\r",
        ] {
            assert_eq!(read::<Sample>(source).unwrap().title, "2027", "{source}");
        }
        assert_eq!(read::<Sample>("# nothing\n").unwrap(), Sample::default());
    }

    #[test]
    fn an_unknown_key_gets_its_line_and_a_suggestion() {
        let problem = read::<Sample>("title: a\ntagets: [blog]\n").unwrap_err();
        assert_eq!(problem.to_string(), "line 2: unknown key `tagets`. Did you mean `targets`?");
    }

    #[test]
    fn aliases_are_refused_but_asterisks_in_text_are_not() {
        let problem = read::<Sample>("title: &a x\ntargets: [*a, *a]\n").unwrap_err();
        assert_eq!((problem.line, problem.what.contains("aliases")), (Some(2), true));
        assert!(read::<Sample>("title: |\n  R&D\n  *stressed* words\n").is_ok());
    }

    #[test]
    fn a_value_cut_by_a_hash_is_refused_but_a_comment_is_not() {
        assert!(refuse_cut_values("title: 入門 #1", &["title"]).is_err());
        assert!(refuse_cut_values("title: 入門 # a comment", &["title"]).is_ok());
        assert!(refuse_cut_values("title: \"入門 #1\"", &["title"]).is_ok());
    }
}
