//! Markdown for the owner's generator, read back by a parser that knows only GFM.

use henshubu::render::{self, Assets, Generator};

use super::{assert_all, oracle, read};

fn written(markdown: &str, generator: Generator) -> String {
    render::markdown(&read(markdown), generator, &Assets::default()).trim_end().into()
}

fn read_back(markdown: &str) -> String {
    comrak::markdown_to_html(&written(markdown, Generator::Hugo), &oracle::gfm()).replace('\n', "")
}

#[test]
fn emphasis_and_literal_markers_survive_plain_commonmark() {
    assert_all(
        read_back,
        &[
            ("これは**「重要」**です", "<p>これは<strong>「重要」</strong>です</p>"),
            (
                "x**a*「b」***y~~（c）~~z",
                "<p>x<strong>a<em>「b」</em></strong>y<del>（c）</del>z</p>",
            ),
            ("<b> a </b><b>b</b>c<i>d<br></i>e", "<p><strong> a b</strong>c<em>d</em><br />e</p>"),
            (
                "1\\. \\*a\\* \\<b> &amp;amp; \\![c](/d_(e))",
                "<p>1. *a* &lt;b&gt; &amp;amp; !<a href=\"/d_%28e%29\">c</a></p>",
            ),
            ("- a\n\n<!-- secret -->\n\n- b", "<ul><li>a</li></ul><ul><li>b</li></ul>"),
            (":::details a\nb\n:::", "<p><strong>a</strong></p><p>b</p>"),
        ],
    );
}

#[test]
fn shortcodes_are_kept_from_the_generator_even_in_code() {
    let source = "{{< a >}} `{{% b %}}`\n\n```\n{{< c >}} {{< d\n```";
    assert_eq!(
        written(source, Generator::Hugo),
        "\\{\\{\\< a \\>\\}\\} `{{%/* b */%}}`\n\n```\n{{</* c */>}} {{\u{2060}< d\n```"
    );
    let zola = written(source, Generator::Zola);
    assert!(!zola.contains("{{") && !zola.contains("{%"), "{zola}");
    let shown = oracle::Content::of_html(&comrak::markdown_to_html(&zola, &oracle::gfm()));
    assert_eq!(shown.tokens.concat(), "abcd");
}
