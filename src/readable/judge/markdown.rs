//! Markdown that reached the reader as it was typed.

use std::sync::LazyLock;

use regex::{Match, Regex};

use super::quote;
use crate::readable::Expected;
use crate::readable::page::Article;
use crate::text;

/// Each piece of markup costs a search of the whole source.
const EXAMINED: usize = 2000;

static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = [
        r"\*\*[^\n]+?\*\*",
        r"__[^\n]+?__",
        r"~~[^\n]+?~~",
        r"\*[^\s*](?:[^\n*]*[^\s*])?\*",
        r"`[^\n`]+`",
        r"!?\[[^\n\[\]]*\]\([^\n()]+\)",
        r"\[\^[^\s\]]+\]",
        r"\[![A-Z]+\]",
        r"^[ \t]*#{1,6}[ \t]+\S[^\n]{0,30}",
        r"^[ \t]*(?:```|~~~|:::)[^\n]*",
        r"\|[ \t]*:?-{3,}:?[ \t]*\|",
    ];
    Regex::new(&format!("(?m){}", patterns.join("|"))).expect("the patterns are valid")
});

/// The first markup on the page that is neither in code nor among the author's own words.
pub(super) fn leaked(expected: &Expected, article: &Article) -> Option<String> {
    let shown: String = article.runs.iter().map(|run| run.text.as_str()).collect();
    // Code is masked rather than removed, since markup may stand on both sides of it.
    let mut prose = String::with_capacity(shown.len());
    for run in &article.runs {
        prose += &if run.verbatim { "x".repeat(run.text.len()) } else { run.text.clone() };
    }
    let meant = skeleton(&format!("{}{}", expected.title, expected.literal));
    // The excerpt of a heading may end within the mask of one character.
    let unmasked = |found: Match<'_>| &shown[found.start()..shown.ceil_char_boundary(found.end())];
    let mut markup = MARKUP.find_iter(&prose).map(unmasked).take(EXAMINED);
    let leak =
        markup.find(|markup| !ends(&skeleton(markup)).iter().all(|end| meant.contains(end)))?;
    Some(format!("{} is shown as it was typed", quote(leak)))
}

/// A text's letters and Markdown's own symbols.
fn skeleton(text: &str) -> String {
    let mut skeleton = text::fold(text);
    skeleton.retain(|c| c.is_alphanumeric() || "*_~`#[]()^!|:".contains(c));
    skeleton
}

/// The first and the last few characters. Between an author's two asterisks a site may put a
/// footnote's number or a formula, so the whole cannot be compared.
fn ends(markup: &str) -> [&str; 2] {
    const BYTES: usize = 5;
    let tail = markup.floor_char_boundary(markup.len().saturating_sub(BYTES));
    [&markup[..markup.ceil_char_boundary(BYTES)], &markup[tail..]]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::readable::Site;
    use crate::readable::page::Run;

    #[test]
    fn a_raw_heading_that_ends_in_japanese_code_is_quoted() {
        let expected = Expected::new("https://a.example/".parse().unwrap(), Site::article(), "題");
        let runs = [("## ", false), ("設定ファイルの置き場所を変える", true)];
        let runs = runs.map(|(text, verbatim)| Run { text: text.into(), verbatim }).into();
        let leak = leaked(&expected, &Article { runs, ..Article::default() }).unwrap();
        assert!(leak.starts_with("\"## 設定ファイルの置き場所\""), "{leak}");
    }
}
