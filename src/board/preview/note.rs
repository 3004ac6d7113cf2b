//! What note's own page does to a body: it draws formulas and readings, and fills in the contents.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::copy::formula;

/// Code and tags come first, so that nothing within them is taken for notation.
static NOTATION: LazyLock<Regex> = LazyLock::new(|| {
    let alternatives = [
        "(?s:<pre .*?</pre>)",
        "(?<contents><table-of-contents [^>]*><br></table-of-contents>)",
        "<[^>]*>",
        r"\$\$\{(?<tex>[^<]*?)\}\$\$",
        "[|｜](?<base>[^<|｜《]+)《(?<reading>[^<》]+)》",
    ];
    Regex::new(&alternatives.join("|")).expect("a valid pattern")
});

/// The HTML that a reader's browser ends up with, given the body that note was sent.
pub(super) fn as_shown(body: &str) -> String {
    let show = |found: &Captures| match ["contents", "tex", "base"].map(|name| found.name(name)) {
        [Some(_), ..] => contents(body),
        [_, Some(tex), _] => formula(&html_escape::decode_html_entities(tex.as_str()), false),
        [.., Some(base)] => format!("<ruby>{}<rt>{}</rt></ruby>", base.as_str(), &found["reading"]),
        _ => found[0].to_owned(),
    };
    NOTATION.replace_all(body, show).into_owned()
}

fn contents(body: &str) -> String {
    let chapters = scraper::Selector::parse("h2").expect("a valid selector");
    let link = |heading: scraper::ElementRef| {
        let words: String = heading.text().collect();
        let (id, words) =
            (heading.attr("id").unwrap_or_default(), html_escape::encode_text(&words));
        format!(r##"<a href="#{id}">{words}</a>"##)
    };
    let links: String = scraper::Html::parse_fragment(body).select(&chapters).map(link).collect();
    format!("<nav><strong>目次</strong>{links}</nav>")
}
