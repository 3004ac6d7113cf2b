//! A ProseMirror body, read for comparing.

use serde_json::Value;

use crate::targets::account::{Reading, Version};
use crate::text;

/// The attributes that carry content. The editor adds many others as it pleases.
const TELLING: [&str; 5] = ["level", "href", "persistentExpression", "videoId", "language"];

pub fn version(title: &str, subtitle: &str, body: &str) -> Version {
    let mut reading = Reading::default();
    reading.markup(&text::one_line(subtitle));
    match serde_json::from_str::<Value>(body) {
        Ok(document) if document.is_object() => read(&document, &mut reading),
        // Substack stores any string, and shows one that is no document as text.
        _ => reading.words(body),
    }
    reading.titled(title)
}

fn read(node: &Value, reading: &mut Reading) {
    let attribute = |name| node["attrs"][name].as_str().unwrap_or_default();
    node["marks"].as_array().into_iter().flatten().for_each(|mark| read(mark, reading));
    match node["type"].as_str().unwrap_or_default() {
        "text" => {
            let text = node["text"].as_str().unwrap_or_default();
            reading.words(text);
            reading.passage(text);
        }
        "image2" => reading.picture(attribute("src")),
        "paragraph" if node["content"].is_null() => {}
        kind => {
            reading.markup(kind);
            let values = TELLING.iter().map(|name| &node["attrs"][name]);
            values.filter(|value| !value.is_null()).for_each(|it| reading.markup(&it.to_string()));
        }
    }
    node["content"].as_array().into_iter().flatten().for_each(|child| read(child, reading));
}
