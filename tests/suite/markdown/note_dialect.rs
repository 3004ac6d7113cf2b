//! A strict check of note's HTML, written from its editor's schema and sharing nothing with the renderer.

use std::collections::HashSet;

use scraper::{ElementRef, Html, Node};

/// What is wrong with a body, if anything.
pub fn check(html: &str) -> Result<(), String> {
    let fragment = Html::parse_fragment(html);
    let root = fragment.root_element();
    let mut ids = HashSet::new();
    let mut elements = 0;
    for element in root.descendent_elements() {
        let name = element.value().name();
        let fault = |what: &str| Err(format!("{what}: {}", element.html()));
        let children: Vec<_> = element
            .children()
            .map(|child| match child.value() {
                Node::Element(inner) => inner.name(),
                Node::Text(_) => "text",
                _ => "other",
            })
            .collect();
        let all_of = |allowed: &[&str]| children.iter().all(|child| allowed.contains(child));
        let is_embed = element.attr("data-src").is_some();
        let (fits, attributes): (bool, &[&str]) = match name {
            "html" => (
                all_of(&["p", "h2", "h3", "ul", "ol", "figure", "pre", "hr", "table-of-contents"]),
                &[],
            ),
            "p" => (all_of(&["text", "br", "strong", "s", "a"]), &["id", "style"]),
            "strong" | "s" => (all_of(&["text", "br", "strong", "s", "a"]), &[]),
            "a" => (all_of(&["text", "br", "strong", "s"]), &["href"]),
            "h2" | "h3" => (only_links(element), &["id"]),
            "figcaption" => (only_links(element), &[]),
            "ul" | "ol" => (all_of(&["li"]) && !children.is_empty(), &["id", "data-start"]),
            "li" => (matches!(children[..], ["p"] | ["p", "ul" | "ol"]), &[]),
            "figure" if is_embed => (
                children.is_empty(),
                &["id", "data-src", "embedded-service", "embedded-content-key"],
            ),
            "figure" => (matches!(children[..], ["img" | "blockquote", "figcaption"]), &["id"]),
            "blockquote" => (children == ["p"], &[]),
            "pre" => (children == ["code"], &["id"]),
            "code" => (all_of(&["text"]), &[]),
            "img" => (element.value().attrs().count() == 4, &["src", "alt", "width", "height"]),
            "table-of-contents" => (children == ["br"], &["id"]),
            "hr" => (true, &["id"]),
            "br" => (true, &[]),
            _ => (false, &[]),
        };
        if !fits {
            return fault("wrong content");
        }
        let is_allowed =
            |name: &str| attributes.contains(if name == "name" { &"id" } else { &name });
        if !element.value().attrs().all(|(name, _)| is_allowed(name)) {
            return fault("unknown attribute");
        }
        let id = element.attr("id").filter(|id| element.attr("name") == Some(id));
        if attributes.contains(&"id")
            && !id.is_some_and(|id| id.parse::<uuid::Uuid>().is_ok() && ids.insert(id))
        {
            return fault("missing or repeated id");
        }
        if element.attr("href").is_some_and(|href| url::Url::parse(href).is_err()) {
            return fault("relative link");
        }
        elements += if matches!(name, "br" | "hr" | "img") { 1 } else { 2 };
    }
    // The parser mends bad nesting without a word, but then the tags no longer add up.
    let written = html.split('<').skip(1).count();
    let in_attributes: usize = root
        .descendent_elements()
        .flat_map(|it| it.value().attrs())
        .map(|(_, value)| value.matches('<').count())
        .sum();
    if (written.saturating_sub(in_attributes)..=written).contains(&(elements - 2)) {
        Ok(())
    } else {
        Err(format!("not well formed: {html}"))
    }
}

fn only_links(element: ElementRef) -> bool {
    element.descendent_elements().skip(1).all(|inner| inner.value().name() == "a")
}
