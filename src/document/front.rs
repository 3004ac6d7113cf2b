//! Front matter, in YAML or TOML, as the common generators and editors write it.

use serde::Deserialize;
use serde_yaml::{Mapping, Value};

use super::Remark;
use crate::problem::Problem;
use crate::yaml::values::{List, When};
use crate::{limits, text, yaml};

/// What front matter says. Keys that mean nothing to the desk are ignored.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct FrontMatter {
    /// The title.
    pub title: Option<String>,
    /// The summary for lists and link previews.
    pub description: Option<String>,
    /// The name in the article's address.
    pub slug: Option<String>,
    /// The author, or the first of them.
    pub author: Option<String>,
    /// The cover's path or address, as written.
    pub cover: Option<String>,
    /// When it was written or published.
    pub date: Option<When>,
    /// Its tags or topics.
    pub tags: Vec<String>,
    /// Why the article must not be published, if anything says so.
    pub private: Option<Problem>,
}

/// Takes the front matter off a file's text, leaving the body.
pub(super) fn split<'a>(
    text: &'a str,
    remarks: &mut Vec<Remark>,
) -> Result<(FrontMatter, &'a str), Problem> {
    let mut rest = text.trim_start();
    while let Some((_, after)) = rest.strip_prefix("<!--").and_then(|rest| rest.split_once("-->")) {
        rest = after.trim_start();
    }
    let (fence, rest) = rest.split_once('\n').unwrap_or((rest, ""));
    let is_made_of = |line: &str, mark| line.len() >= 3 && line.trim_matches(mark).is_empty();
    let Some(mark) = ['-', '+'].into_iter().find(|&mark| is_made_of(fence.trim_end(), mark)) else {
        return Ok((FrontMatter::default(), text));
    };
    let closes = |line: &str| is_made_of(line.trim_end(), mark) || line.trim_end() == "...";
    let length = rest.split_inclusive('\n').take_while(|line| !closes(line)).map(str::len).sum();
    let (source, closed) = rest.split_at(length);
    let opening = source.trim_start().split("\n\n").next().unwrap_or_default();
    let is_text = !opening.lines().any(|line| key_of(line).is_some())
        && !source.lines().filter_map(key_of).any(|key| key == "title" || PRIVACY.contains(&&*key));
    if is_text && (!source.trim().is_empty() || closed.is_empty()) {
        return Ok((FrontMatter::default(), text));
    }
    let fence_line = text::line_at(text, text.len() - rest.len()) - 1;
    if closed.is_empty() {
        let remedy = format!("End it with a line of `{}`", fence.trim_end());
        return Err(Problem::new("the front matter is never closed", remedy).at_line(fence_line));
    }
    let keys = if mark == '-' { read_yaml(source) } else { read_toml(source) };
    let keys = keys.map_err(|problem| {
        let line = fence_line + problem.line.unwrap_or(1);
        Problem { what: format!("in the front matter, {}", problem.what), ..problem }.at_line(line)
    })?;
    let front = Keys { keys, source, fence_line }.interpret(remarks);
    Ok((front, closed.split_once('\n').map_or("", |(_, body)| body)))
}

/// The folded key that a line seems to set.
fn key_of(line: &str) -> Option<String> {
    let (key, value) = line.split_once([':', '：', '='])?;
    let key = key.trim().trim_matches(['"', '\'']);
    let is_word = key.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'));
    (is_word && !key.is_empty() && !value.starts_with("//")).then(|| text::fold(key))
}

fn read_yaml(source: &str) -> Result<Mapping, Problem> {
    #[derive(Deserialize)]
    struct Spelt {
        title: Option<String>,
        slug: Option<String>,
        tags: Option<List<String>>,
        topics: Option<List<String>>,
    }
    yaml::refuse_cut_values(source, &["title", "description"])?;
    let mut keys: Mapping = yaml::read(source)?;
    // An untyped `3.10` is the number 3.1, so such values are read again as text.
    let has_number = |value: &Value| items(value).iter().any(Value::is_number);
    if ["title", "slug", "tags", "topics"].iter().filter_map(|key| keys.get(key)).any(has_number)
        && let Ok(Spelt { title, slug, tags, topics }) = yaml::read(source)
    {
        let texts = [("title", title), ("slug", slug)].map(|(key, v)| (key, v.map(Value::from)));
        let lists =
            [("tags", tags), ("topics", topics)].map(|(key, v)| (key, v.map(|v| v.0.into())));
        keys.extend(texts.into_iter().chain(lists).filter_map(|(key, v)| Some((key.into(), v?))));
    }
    if keys.get("title").is_some_and(|title| title.is_sequence() || title.is_mapping()) {
        return Err(Problem::new("the title is not plain text", "Put it in quotes")
            .at_line(yaml::line_of(source, "title")));
    }
    Ok(keys)
}

fn read_toml(source: &str) -> Result<Mapping, Problem> {
    fn table(table: toml::Table) -> Mapping {
        table.into_iter().map(|(key, inner)| (key.into(), value(inner))).collect()
    }
    fn value(toml: toml::Value) -> Value {
        match toml {
            toml::Value::String(text) => text.into(),
            toml::Value::Array(list) => list.into_iter().map(value).collect(),
            toml::Value::Table(inner) => table(inner).into(),
            toml::Value::Datetime(moment) => moment.to_string().into(),
            other => other.to_string().into(),
        }
    }
    if source.len() as u64 > limits::YAML_BYTES {
        let limit = indicatif::BinaryBytes(limits::YAML_BYTES);
        return Err(Problem::new(format!("the TOML is larger than {limit}"), "Shorten it"));
    }
    source.parse().map(table).map_err(|error: toml::de::Error| {
        Problem::new(text::one_line(error.message()), "Correct the TOML there; text needs quotes")
            .at_line(error.span().map(|span| text::line_at(source, span.start)))
    })
}

/// The keys that can keep an article private.
const PRIVACY: [&str; 8] =
    ["draft", "private", "ignorepublish", "published", "publish", "status", "state", "visibility"];

/// Whether a key keeps the article private. A value that is neither yes nor no does.
fn is_private(key: &str, value: &Value) -> bool {
    let words: Vec<_> = items(value).iter().filter_map(scalar).map(|w| text::fold(&w)).collect();
    let says = |known: &[&str]| words.iter().any(|word| known.contains(&word.as_str()));
    match key {
        "draft" | "private" | "ignorepublish" => {
            !value.is_null() && !says(&["false", "no", "n", "off", "0", "いいえ"])
        }
        "published" | "publish" => {
            !says(&["true", "yes", "y", "on", "1", "はい"])
                && !words.iter().any(|word| word.parse::<When>().is_ok())
        }
        "status" | "state" | "visibility" => says(&[
            "draft",
            "private",
            "hidden",
            "held",
            "hold",
            "wip",
            "pending",
            "unpublished",
            "下書き",
            "非公開",
        ]),
        _ => false,
    }
}

struct Keys<'a> {
    keys: Mapping,
    source: &'a str,
    fence_line: usize,
}

impl Keys<'_> {
    fn interpret(&self, remarks: &mut Vec<Remark>) -> FrontMatter {
        // Zola and Hugo keep some keys one table down.
        let nested =
            ["taxonomies", "extra", "params"].iter().filter_map(|table| self.keys.get(table));
        let entries: Vec<(String, &Value)> = (self.keys.iter())
            .chain(nested.filter_map(Value::as_mapping).flatten())
            .filter_map(|(key, value)| Some((text::fold(key.as_str()?), value)))
            .collect();
        let find = |names: &[&str]| {
            let named = |name| entries.iter().filter(move |(key, _)| key == name);
            let mut found = names.iter().flat_map(named).map(|(key, value)| (key, texts(value)));
            found.find(|(_, texts)| !texts.is_empty())
        };
        let first = |names: &[&str]| find(names).and_then(|(_, texts)| texts.into_iter().next());

        let date =
            find(&["date", "pubdate", "publishdate", "published_at"]).and_then(|(key, texts)| {
                let ignore =
                    |why| remarks.push(Remark::new(self.line_of(key), format!("ignored: {why}")));
                texts[0].parse().map_err(ignore).ok()
            });
        let private =
            entries.iter().find(|(key, value)| is_private(key, value)).map(|(key, value)| {
                let what = format!("the front matter says `{key}: {}`", texts(value).join(", "));
                Problem::new(what, "Remove that line when the article is ready")
                    .at_line(self.line_of(key))
            });
        let written = find(&["tags", "topics"]).map_or_default(|(_, texts)| texts);
        let mut seen = std::collections::HashSet::new();
        let tags = (written.iter().flat_map(|tags| tags.split([',', '、', '，'])))
            .map(|tag| tag.trim().trim_start_matches('#'))
            .filter(|tag| !tag.is_empty() && seen.insert(*tag));
        FrontMatter {
            title: first(&["title"]),
            description: first(&["description", "summary", "excerpt"]),
            slug: first(&["slug"]),
            author: first(&["author", "authors"]),
            cover: first(&["cover", "cover_image", "heroimage", "featured_image", "image"])
                .map(|cover| cover.trim_start_matches(['!', '[']).trim_end_matches(']').into()),
            tags: tags.map(Into::into).collect(),
            date,
            private,
        }
    }

    fn line_of(&self, key: &str) -> usize {
        let index = self.source.lines().position(|line| key_of(line).is_some_and(|k| k == key));
        self.fence_line + index.map_or(0, |index| index + 1)
    }
}

fn items(value: &Value) -> &[Value] {
    value.as_sequence().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// The texts in a value: itself, its items, or what a small mapping such as `name: Rust` holds.
fn texts(value: &Value) -> Vec<String> {
    let inner =
        |item: &Value| ["name", "image", "src", "url"].iter().find_map(|k| scalar(item.get(k)?));
    items(value).iter().filter_map(|item| scalar(item).or_else(|| inner(item))).collect()
}

fn scalar(value: &Value) -> Option<String> {
    let text = match value {
        Value::String(text) => text::one_line(text),
        Value::Bool(yes) => yes.to_string(),
        Value::Number(number) => number.to_string(),
        _ => return None,
    };
    (!text.is_empty()).then_some(text)
}
