//! Any text is refused or becomes every copy, and no copy can run script.

#![no_main]

use henshubu::document;
use henshubu::render::{self, Assets, Generator};
use henshubu::target::Target;
use url::Url;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(mut document) = document::parse(text) else { return };
    if let Some(title) = document.leading_title() {
        document.drop_title(&title);
    }
    document.illustrate(document.chapters().len(), "a.png", None);
    _ = (document.summary(40), document.passages());

    let assets = Assets::default();
    for generator in [Generator::Hugo, Generator::Zola, Generator::Astro] {
        render::markdown(&document, generator, &assets);
    }
    for target in Target::ALL {
        let body = render::render(&document, target, &assets).body;
        match target {
            Target::Substack => _ = serde_json::from_str::<serde_json::Value>(&body).unwrap(),
            Target::Blog | Target::Note => assert_inert(&body),
        }
    }
});

fn assert_inert(body: &str) {
    let html = scraper::Html::parse_fragment(body);
    for element in html.tree.values().filter_map(scraper::Node::as_element) {
        let active = ["script", "style", "iframe", "object", "embed", "form", "base", "meta"];
        assert!(!active.contains(&element.name()), "{body}");
        for (name, value) in element.attrs() {
            let scheme = Url::parse(value).map_or_default(|url| url.scheme().to_owned());
            let runs = matches!(&*scheme, "javascript" | "vbscript" | "data");
            assert!(!(name.starts_with("on") || name.ends_with("href") && runs), "{body}");
        }
    }
}
