//! Each dialect's syntax, seen through the blog's HTML, which shows all of it.

use henshubu::document;
use henshubu::target::Target;
use regex::Regex;

use super::{assert_all, copy, read};

/// The blog's HTML, with formulas as `[[TeX]]` and without what every element of a kind has.
pub(super) fn html(markdown: &str) -> String {
    static MATH: std::sync::LazyLock<Regex> = std::sync::LazyLock::new(|| {
        Regex::new("(?s)<math.*?<annotation[^>]*>(.*?)</annotation>.*?</math>").unwrap()
    });
    let html = MATH.replace_all(&copy(markdown, Target::Blog), "[[$1]]").into_owned();
    let noise = [
        " loading=\"lazy\" decoding=\"async\"",
        " tabindex=\"0\"",
        " role=\"note\"",
        "<rp>(</rp>",
        "<rp>)</rp>",
    ];
    noise
        .iter()
        .fold(html, |html, noise| html.replace(noise, ""))
        .replace(">\n", ">")
        .replace('\n', " ")
}

fn remarks(markdown: &str) -> String {
    let all = read(markdown).remarks.into_iter();
    all.map(|remark| format!("{}: {}", remark.line, remark.what)).collect::<Vec<_>>().join("; ")
}

#[test]
fn japanese_emphasis_works_beside_punctuation() {
    assert_all(
        html,
        &[
            ("これは**「重要」**です", "<p>これは<strong>「重要」</strong>です</p>"),
            (
                "値は**100%**と*（注）*と~~「旧」~~だ",
                "<p>値は<strong>100%</strong>と<em>（注）</em>と<del>「旧」</del>だ</p>",
            ),
            (
                "これ**は**「あ」**`x`**を",
                "<p>これ<strong>は</strong>「あ」<strong><code>x</code></strong>を</p>",
            ),
            ("`あ**「い」**う`", "<p><code>あ**「い」**う</code></p>"),
            ("10~20人、30~40人、(~5)と(6~)", "<p>10~20人、30~40人、(~5)と(6~)</p>"),
        ],
    );
}

#[test]
fn a_wrapped_line_shows_a_space_only_between_spaced_words() {
    assert_all(
        html,
        &[
            (
                "一行目の\n**続き**。\nRust\nis\n速い",
                "<p>一行目の<strong>続き</strong>。Rust is 速い</p>",
            ),
            ("한국어\n문장", "<p>한국어 문장</p>"),
        ],
    );
}

#[test]
fn a_bare_address_ends_where_the_sentence_goes_on() {
    let links = |markdown: &str| {
        read(markdown).links().into_iter().map(|link| link.url).collect::<Vec<_>>().join(" ")
    };
    assert_all(
        links,
        &[
            ("詳細はhttps://example.com/a_b_cを参照。", "https://example.com/a_b_c"),
            (
                "（https://example.com/）と、https://example.org/を見る",
                "https://example.com/ https://example.org/",
            ),
            (
                "まずhttps://ja.wikipedia.org/wiki/日本語を読む",
                "https://ja.wikipedia.org/wiki/日本語",
            ),
            (
                "https://ja.wikipedia.org/wiki/吾輩は猫である",
                "https://ja.wikipedia.org/wiki/吾輩は猫である",
            ),
            ("See https://example.com/?$a=1&$b=2.", "https://example.com/?$a=1&$b=2"),
            ("`https://example.com`", ""),
        ],
    );
}

#[test]
fn an_address_alone_on_its_line_is_a_card() {
    let kinds = |markdown: &str| {
        let name = |block: &document::Block| match &block.kind {
            document::BlockKind::Card(url) => url.clone(),
            _ => "text".into(),
        };
        read(markdown).blocks.iter().map(name).collect::<Vec<_>>().join(" ")
    };
    assert_all(
        kinds,
        &[
            ("前置き\nhttps://example.com/a\n続き", "text https://example.com/a text"),
            ("@[card](https://example.com/a)", "https://example.com/a"),
            ("@[youtube](abc123)", "https://www.youtube.com/watch?v=abc123"),
            ("<iframe src=\"//example.com/e\"></iframe>", "https://example.com/e"),
            ("It lives at\nhttps://example.com/a\nand is free.", "text"),
            ("<https://example.com/a>", "text"),
        ],
    );
}

#[test]
fn callouts_and_folded_text_are_read_in_every_dialect() {
    assert_all(
        html,
        &[
            (
                ":::message\n本文\n:::",
                "<div class=\"callout note\"><p class=\"callout-title\">メモ</p><p>本文</p></div>",
            ),
            (
                ":::note alert\n- 一\n:::\n後",
                "<div class=\"callout caution\"><p class=\"callout-title\">警告</p><ul><li>一</li></ul></div><p>後</p>",
            ),
            (
                ":::tip[Go *on*]\nText\n:::",
                "<div class=\"callout tip\"><p class=\"callout-title\">Go <em>on</em></p><p>Text</p></div>",
            ),
            (
                "> [!WARNING]\n> Hot",
                "<div class=\"callout warning\"><p class=\"callout-title\">Warning</p><p>Hot</p></div>",
            ),
            ("> [!faq]- Why?\n> So.", "<details><summary>Why?</summary><p>So.</p></details>"),
            (
                "::::details 1. `a`\n:::details b\nc\n:::\nd\n::::\ne",
                "<details><summary>1. <code>a</code></summary><details><summary>b</summary><p>c</p></details><p>d</p></details><p>e</p>",
            ),
            (
                "- a\n  :::details b\n  c\n  :::\n- d",
                "<ul><li><p>a</p><details><summary>b</summary><p>c</p></details></li><li><p>d</p></li></ul>",
            ),
            (
                ":::details a\n```\n:::\n```\n:::",
                "<details><summary>a</summary><pre><code>:::</code></pre></details>",
            ),
        ],
    );
}

#[test]
fn a_fence_may_name_its_file() {
    assert_all(
        html,
        &[
            (
                "```text:a b.txt\nx\n```",
                "<figure class=\"code\"><figcaption>a b.txt</figcaption><pre><code class=\"language-text\">x</code></pre></figure>",
            ),
            (
                "```diff js\n+a\n```",
                "<pre><code class=\"language-diff\"><span class=\"ins\">+a</span></code></pre>",
            ),
            (
                "```rust,ignore\nfn a() {} // <b>\n```",
                "<pre><code class=\"language-rust\"><span class=\"k\">fn </span><span class=\"f\">a</span>() {} <span class=\"c\">// &lt;b&gt;</span></code></pre>",
            ),
        ],
    );
    assert_eq!(read("a\n\n```\nb\n```").unclosed_fence(), None);
    assert_eq!(read("> ```\n> ```").unclosed_fence(), None);
    assert_eq!(read("a\n\n````\nb\n```\n").unclosed_fence(), Some(3));
}

#[test]
fn pictures_take_widths_captions_and_links() {
    assert_all(
        html,
        &[
            (
                "![図](a.png =250x)\n*説明*",
                "<figure><img src=\"a.png\" alt=\"図\" width=\"250\"><figcaption>説明</figcaption></figure>",
            ),
            ("![[b c.png|300]]", "<figure><img src=\"b c.png\" alt=\"\" width=\"300\"></figure>"),
            (
                "[![a|90](a.png)](/b)",
                "<figure><a href=\"/b\"><img src=\"a.png\" alt=\"a\" width=\"90\"></a></figure>",
            ),
            ("a ![b](c.png) d", "<p>a <img src=\"c.png\" alt=\"b\"> d</p>"),
            (
                "<figure>\n<img src=a.png>\n<figcaption>b</figcaption></figure>",
                "<figure><img src=\"a.png\" alt=\"\"><figcaption>b</figcaption></figure>",
            ),
        ],
    );
}

#[test]
fn footnotes_of_both_forms_are_numbered_as_they_are_cited() {
    let document = read("a[^z] b^[in [line](/x)] c[^z]\n\n[^unused]: gone\n[^z]: last");
    assert_eq!(document.plain_text(), "a b c\nlast\nin line");
    assert_eq!(document.remarks[0].line, 3);
    let page = html("a[^z][^z]\n\n[^z]: b");
    assert_eq!(page.matches("href=\"#fn:1\"").count(), 2);
    assert_eq!(page.matches("id=\"fnref:1\"").count(), 1);
    assert!(page.contains("<li id=\"fn:1\"><p>b <a class=\"back\" href=\"#fnref:1\""), "{page}");
}

#[test]
fn formulas_are_told_from_prices_and_variables() {
    assert_all(
        html,
        &[
            (
                "式$a_1 * b_1 * c$と**$x$**だ",
                "<p>式[[a_1 * b_1 * c]]と<strong>[[x]]</strong>だ</p>",
            ),
            (
                "前\n$$\na\n=\n- b\n$$\n後",
                "<p>前</p><div class=\"scroll math\">[[a = - b]]</div><p>後</p>",
            ),
            ("> $$\n> a\n> $$", "<blockquote><div class=\"scroll math\">[[a]]</div></blockquote>"),
            ("```math\na\n```\n$`b`$", "<div class=\"scroll math\">[[a]]</div><p>[[b]]</p>"),
            ("$5と$10、$5、または10$", "<p>$5と$10、$5、または10$</p>"),
            (
                "From $5 to **$10**, or US$7-US$9",
                "<p>From $5 to <strong>$10</strong>, or US$7-US$9</p>",
            ),
            ("$HOME/$USER and ${A}${B} and \\$x\\$", "<p>$HOME/$USER and ${A}${B} and $x$</p>"),
            (
                "\\(a_1\\) \\[1\\]\n\\[\n\\pi\n\\]",
                "<p>[[a_1]] [1]</p><div class=\"scroll math\">[[\\pi]]</div>",
            ),
            (
                "$\\begin{matrix}\\displaystyle a&\\left<b\\right>\\end{matrix}$",
                "<p>[[\\begin{matrix}\\displaystyle a&amp;\\left&lt;b\\right&gt;\\end{matrix}]]</p>",
            ),
            ("\\(x\\)、\\(f(x)\\)、\\(O(n)\\)", "<p>[[x]]、[[f(x)]]、[[O(n)]]</p>"),
            ("file\\(s\\) \\(see it\\) \\(1\\) \\(i.e.\\)", "<p>file(s) (see it) (1) (i.e.)</p>"),
            ("$\\nonsense$", "<p><code class=\"tex\">\\nonsense</code></p>"),
        ],
    );
}

#[test]
fn wikilinks_heading_ids_ruby_and_tasks_are_read() {
    assert_all(
        html,
        &[
            (
                "[[Page]], [[a/b|words]], [[#My part]], [[1, 2]]",
                "<p>Page, words, <a href=\"#my-part\">My part</a>, [[1, 2]]</p>",
            ),
            (
                "## A {#own}\n## 概要 {x}\n## 概要 x",
                "<h2 id=\"own\">A</h2><h2 id=\"概要-x\">概要 {x}</h2><h2 id=\"概要-x-1\">概要 x</h2>",
            ),
            (
                "｜編集《へんしゅう》{部|ぶ}<ruby>屋<rt>や</rt></ruby>{a|b}",
                "<p><ruby>編集<rt>へんしゅう</rt></ruby><ruby>部<rt>ぶ</rt></ruby><ruby>屋<rt>や</rt></ruby>{a|b}</p>",
            ),
            ("==要点==と a==b==c", "<p><strong>要点</strong>と a==b==c</p>"),
            (
                "- [x] a",
                "<ul><li class=\"task\"><input type=\"checkbox\" disabled checked> a</li></ul>",
            ),
        ],
    );
}

#[test]
fn raw_html_is_read_and_never_passed_through() {
    assert_all(
        html,
        &[
            (
                "a<br>b <b onclick=\"x()\">c *d*</b> H<sub>2</sub>",
                "<p>a<br>b <strong>c <em>d</em></strong> H<sub>2</sub></p>",
            ),
            (
                "<details>\n<summary>a</summary>\n\n**b**</details>\n\nc",
                "<details><summary>a</summary><p><strong>b</strong></p></details><p>c</p>",
            ),
            (
                "<table><tr><th>a<th>b<tr><td rowspan=2>c<td>d<tr><td>e</table>",
                "<div class=\"scroll\"><table><thead><tr><th>a</th><th>b</th></tr></thead><tbody><tr><td>c</td><td>d</td></tr><tr><td>〃</td><td>e</td></tr></tbody></table></div>",
            ),
            (
                "Vec<T>, Option<S> and the <div> element",
                "<p>Vec&lt;T&gt;, Option&lt;S&gt; and the &lt;div&gt; element</p>",
            ),
            ("<script>\nalert(1)\n</script>\n\na", "<p>a</p>"),
            ("<div hidden>\n\na\n\n</div>\n\nb", "<p>b</p>"),
            (
                "[a](javascript:x) <a href=\" JaVa\tscript:x\">b</a> ![c](data:image/svg+xml,x)",
                "<p>a b c</p>",
            ),
        ],
    );
}

#[test]
fn a_wikilink_survives_a_table_and_underscores() {
    let table = read("|a|b|\n|-|-|\n| ![[p.png\\|100]] | [[Page\\|alias]] |");
    assert_eq!(table.pictures()[0].src, "p.png");
    assert_eq!(table.plain_text().split_whitespace().collect::<Vec<_>>(), ["a", "b", "alias"]);
    assert_eq!(read("![[my _pic_.png]]").pictures()[0].src, "my _pic_.png");
    assert_eq!(
        html("[[2024-01-05]] [[1]] `[[a\\|b]]`"),
        "<p>2024-01-05 [[1]] <code>[[a\\|b]]</code></p>"
    );
}

#[test]
fn a_regular_expression_is_no_footnote() {
    for text in ["正規表現 ^[a-z]+$ を使う", "^[abc]+$と^[0-9]{3}$", "^[A-Z] で始まる"]
    {
        assert_eq!(html(text), format!("<p>{text}</p>"));
    }
}

#[test]
fn what_is_not_understood_is_reported_at_its_line() {
    assert_all(
        remarks,
        &[
            (
                "---\na: b\n---\n<!--\n\n-->\n$$\nx\n$$\n\nc\n{{< d >}}",
                "12: the shortcode `{{< d >}}` is not understood, and is shown as text",
            ),
            (":::message\na\n:::\n\n<div>\n\n<style>a{}</style>", "7: `<style>` is left out"),
            (
                "a\n\n:::message\nb",
                "3: a `:::` block is never closed, and takes in all that follows",
            ),
        ],
    );
}

#[test]
fn what_markdown_would_drop_is_kept_or_refused() {
    assert_eq!(read("|a|b|\n|-|-|\n|c|d \\| e|f|").plain_text(), "a\nb\nc\nd | e |f");
    assert_eq!(document::parse("a\n\n![](data:image/png;base64,AAAA)").unwrap_err().line, Some(3));
}

#[test]
fn a_formula_of_any_depth_is_drawn_or_shown_as_tex() {
    let nested = |depth| html(&format!("${}x$", "\\sqrt ".repeat(depth)));
    for depth in [16, 2000] {
        assert!(nested(depth).starts_with("<p>[["), "{depth}");
    }
    assert!(nested(50_000).starts_with("<p><code class=\"tex\">"));
}

#[test]
fn text_in_a_block_of_html_has_its_own_line() {
    let document = read(":::message\na\n:::\n\nb\n\n<think>\nc\n</think>\n");
    assert_eq!(document.blocks.iter().map(|block| block.line).collect::<Vec<_>>(), [1, 5, 7]);
}

#[test]
fn a_full_width_space_may_follow_a_marker() {
    assert_eq!(
        html("##\u{3000}章\n-\u{3000}C#\u{3000}入門"),
        "<h2 id=\"章\">章</h2><ul><li>C#\u{3000}入門</li></ul>"
    );
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let clean = "---\ntitle: 題\n---\n# 章\n\n:::message\n一\n二\n:::\n\n```\na\n```\n";
    for saved in
        [clean.replace('\n', "\r\n"), clean.replace('\n', "\r"), format!("\u{FEFF}{clean}")]
    {
        assert_eq!(read(&saved), read(clean));
    }
}

#[test]
fn nesting_past_the_limit_is_refused() {
    for opening in ["> ", "- ", "<div>", "<li><dd>", "<span><p></span></p>", ":::details a\n"] {
        let text = format!("a\n\n{}b", opening.repeat(200));
        assert!(document::parse(&text).is_err_and(|it| it.what.contains("nested")), "{opening}");
    }
    assert_eq!(read(&format!("{}a", "> ".repeat(30))).plain_text(), "a");
}

#[test]
fn a_text_of_little_but_markers_is_refused_before_it_is_parsed() {
    let refusal = |text: String| henshubu::document::parse(&text).unwrap_err().to_string();
    assert!(
        refusal(format!("a\n\n{}b", "> - ".repeat(600_000)))
            .starts_with("line 3: the text is nested")
    );
    assert!(
        refusal("a*\n".repeat(1_000_001)).contains("more than 2000000 lines and Markdown markers")
    );
}
