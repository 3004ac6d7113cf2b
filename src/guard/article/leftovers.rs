//! What a model or a template leaves in the middle of a text: its markup, and blanks to fill in.

use std::sync::LazyLock;

use regex::Regex;

use super::prose::{Line, Prose};
use super::{finding, pattern};
use crate::document::Document;
use crate::problem::Problem;
use crate::{credentials, text};

static MODEL_MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let alternatives = [
        "</?(?i-u:think|thinking|thought|reasoning|scratchpad|tool_call|tool_response|function_calls)>",
        r"<[|｜][A-Za-z_▁]+[|｜]>|<(start|end)_of_turn>|\[/?(INST|THINK)\]",
        r"【[0-9:]+†[^】]*】|\[oaicite:[0-9]+\]|\[cite(_start|: ?[0-9, ]+)\]",
        "cite\u{E202}?turn[0-9]+[a-z]+[0-9]+",
        "^(As an AI( language model| assistant)?, I |(私は)?AI(言語モデル|アシスタント)として、私)",
    ];
    pattern(&alternatives.join("|"))
});

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    let (open, close) = (r"[\[［【(（<＜{]", r"[\]］】)）>＞}]");
    let within = r"[^\[\]［］【】()（）<>＜＞{}。]*";
    let fill = "(挿入|記入|入力|記載|記述|追記|追加|貼り付け|貼る|入れる|入ります|入る|書く)(する|予定|してください)?";
    let field = "(会社名|企業名|商品名|製品名|サービス名|著者名|筆者名|あなたの名前|お名前|氏名|要出典確認|要確認|要追記)";
    let content = "(画像|写真|図|表|グラフ|リンク|URL|例|体験|エピソード|名|タイトル|見出し|文|説明|内容|データ|数|引用|情報)";
    let owner = "(company|author|product|brand|customer|client|reader|recipient|your)";
    let alternatives = [
        &format!(r"[\[［]ここに{within}[\]］]"),
        // These brackets also make headlines, such as 【ここに注目】.
        &format!("【ここに{within}{content}{within}】"),
        &format!(
            r"[\[［【](画像|写真|イラスト|挿絵|図解|(?i-u:image|illustration))[:：]{within}[\]］】]"
        ),
        &format!(r"\{{({field}|(?i-u:{owner}[ _]?(name|title|url)))\}}"),
        &format!("{open}ここに{within}{fill}{close}"),
        &format!(
            r"[\[［]{within}(を(ここに)?(挿入|記入)|(画像|写真|図|リンク)挿入)[\]］]|{open}(後|あと)で(書く|追記){close}"
        ),
        &format!(r"\[{field}\]|^ここに[^。、]*(が入ります|を挿入|を記入)。?$"),
        r"(?i-u:\[(insert|your|placeholder)[ :_][a-z0-9 ,.'/:_-]+\]|\[((add|enter|put) [a-z ,'/-]+|[a-z ]+ goes|image|link|url) here\])",
        r"(?i-u:\[(company|author|product|brand)[ _]name\]|\[placeholder\]|lorem ipsum dolor)",
        &format!(r"[\[【](TODO|TBD|FIXME)([:：]{within})?[\]】]|^(TODO|TBD|FIXME)([:：]|$)"),
        // Neither a Hugo shortcode, `{{< x >}}`, nor a workflow's `${{ x }}`.
        r"(^|[^$])(?<blank>\{\{ ?[0-9A-Za-z_ぁ-ヿ一-鿿]+ ?\}\})",
    ];
    pattern(&alternatives.join("|"))
});

/// What makes 【写真：筆者撮影】 a picture's credit, and not a note of a picture to come.
const CREDITS: &[&str] = &["撮影】", "撮影]", "提供", "出典", "より】", "より]", "©"];

/// What stands where an address was to go, in folded form.
const BLANK_ADDRESSES: &[&str] =
    &["url", "link", "リンク", "todo", "your-url-here", "your-link-here", "link-here", "url-here"];

pub(super) fn inspect(document: &Document, prose: &Prose) -> Vec<Problem> {
    let mut findings = Vec::new();
    for line in prose.lines() {
        if let Some(quoted) = quote(&MODEL_MARKUP, line) {
            let remedy = "Delete it with all that belongs to it, or put it in backticks to show it";
            findings.push(line.place.finding(format!("{quoted} was left by a model"), remedy));
        }
        if let Some(quoted) = quote(&PLACEHOLDER, line) {
            let remedy = "Fill it in or delete it, or put it in backticks to show it";
            findings
                .push(line.place.finding(format!("{quoted} is an unfilled placeholder"), remedy));
        }
    }
    let is_blank =
        |url: &str| BLANK_ADDRESSES.contains(&&*text::fold(url)) || url.starts_with("ここに");
    findings.extend(document.links().iter().filter(|link| is_blank(&link.url)).map(|link| {
        finding(
            link.line,
            "this link's address is an unfilled placeholder",
            "Give the real address",
        )
    }));
    findings
}

/// Names the first match in a line, by its words unless they could be part of a secret.
fn quote(leftover: &Regex, line: &Line) -> Option<String> {
    let is_credit = |words: &str| {
        !words.contains("ここに") && CREDITS.iter().any(|credit| words.contains(credit))
    };
    let found = leftover.captures_iter(line.text.trim()).find(|found| !is_credit(&found[0]))?;
    let words = found.name("blank").unwrap_or(found.get_match()).as_str();
    Some(if credentials::find(&line.text).is_empty() {
        format!("`{}`", text::shorten(words.trim(), 40))
    } else {
        "something on this line".into()
    })
}
