//! What note makes of a body and of tags.

use std::sync::LazyLock;

use regex::Regex;
use scraper::{ElementRef, Html};

/// What a body holds.
#[derive(Debug, Default)]
pub struct Body {
    /// Code points of visible text.
    pub length: usize,
    pub pictures: Vec<String>,
    pub embed_keys: Vec<String>,
    pub has_contents: bool,
    /// Whatever the editor has no node for.
    pub faults: Vec<String>,
}

pub fn read(html: &str) -> Body {
    let fragment = Html::parse_fragment(html);
    let root = fragment.root_element();
    let mut body = Body { length: root.text().flat_map(str::chars).count(), ..Body::default() };
    for element in root.descendent_elements().skip(1) {
        let name = element.value().name();
        let parent = element.parent().and_then(ElementRef::wrap).unwrap().value().name();
        if !may_hold(parent, name) {
            body.faults.push(format!("<{name}> in <{parent}>"));
        }
        let has_id = element.attr("id").is_some_and(|id| element.attr("name") == Some(id));
        if (parent == "html" || name == "p") && !has_id {
            body.faults.push(format!("<{name}> with no id"));
        }
        body.pictures.extend(element.attr("src").map(Into::into));
        body.embed_keys.extend(element.attr("embedded-content-key").map(Into::into));
        body.has_contents |= name == "table-of-contents";
    }
    body
}

fn may_hold(parent: &str, child: &str) -> bool {
    let children = match parent {
        "html" => "p h2 h3 ul ol figure pre hr table-of-contents",
        "p" | "figcaption" | "strong" | "s" | "a" => "strong s a br",
        "h2" | "h3" => "a br",
        "ul" | "ol" => "li",
        "li" => "p ul ol",
        "figure" => "img a blockquote figcaption",
        "blockquote" => "p",
        "pre" => "code",
        "table-of-contents" => "br",
        _ => "",
    };
    children.split(' ').any(|name| name == child) || (parent, child) == ("a", "img")
}

/// The body as note stores it for readers: the same words, in other bytes.
pub fn sanitise(html: &str) -> String {
    static UNKNOWN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"</?(em|h4|table|tr|td|th|ruby|rt|nwc-formula|script)( [^>]*)?>").unwrap()
    });
    let known =
        UNKNOWN.replace_all(html, "").replace(" target=\"_blank\" rel=\"noopener nofollow\"", "");
    let marked = known.replace("<a ", "<a target=\"_blank\" rel=\"noopener nofollow\" ");
    marked.replace("&quot;", "&#34;")
}

/// Bad tags vanish without a word, and one with a dot or a space takes all the others with it.
pub fn kept_tags(sent: &[String], longest: Option<usize>) -> Vec<String> {
    static GOOD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^#[0-9]*[\p{Hiragana}\p{Katakana}\p{Han}A-Za-zー・_][\p{Hiragana}\p{Katakana}\p{Han}A-Za-z0-9ー・_]*$")
            .unwrap()
    });
    if sent.iter().any(|tag| tag.contains(['.', ' '])) {
        return Vec::new();
    }
    let fits = |tag: &str| longest.is_none_or(|longest| tag.chars().count() <= longest + 1);
    let kept = sent.iter().rev().filter(|tag| GOOD.is_match(tag) && fits(tag));
    kept.map(|tag| tag.to_lowercase()).collect()
}
