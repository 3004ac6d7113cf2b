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
        "</?(?i-u:think|thinking|thought|reasoning|scratchpad|answer|tool_call|tool_response|function_calls)>",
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
    let label = "(Name|NAME|(First|Last|Full) Name|Date|DATE|Company|Author|Recipient|Product|City|名前|日付)";
    let owner = "(company|author|product|brand|customer|client|reader|recipient|your)";
    let alternatives = [
        &format!(r"[\[［]ここに{within}[\]］]"),
        // These brackets also make headlines, such as 【ここに注目】.
        &format!("【ここに{within}{content}{within}】"),
        &format!(
            r"[\[［【](画像|写真|イラスト|挿絵|図解|(?i-u:image|illustration))[:：]{within}[\]］】]"
        ),
        &format!(r"\{{({field}|(?i-u:{owner}[ _]?(name|title|url)))\}}"),
        &format!("{open}※?ここに{within}{fill}{close}"),
        &format!(
            r"[\[［]{within}(を(ここに)?(挿入|記入)|(画像|写真|図|リンク)挿入)[\]］]|{open}(後|あと)で(書く|追記){close}"
        ),
        &format!(r"\[{field}\]|^ここに[^。、]*(が入ります|を挿入|を記入)。?$"),
        r"(?i-u:\[(insert|your|placeholder)[ :_][a-z0-9 ,.'/:_-]+\]|\[((add|enter|put) [a-z ,'/-]+|[a-z ]+ goes|image|link|url) here\])",
        r"(?i-u:\[(company|author|product|brand)[ _]name\]|\[placeholder\]|lorem ipsum dolor)",
        &format!(r"[\[【](TODO|TBD|FIXME)([:： ]{within})?[\]】]|^(TODO|TBD|FIXME)([:：]|$)"),
        r"(?i-u:\[citation needed\]|\((insert|add) [a-z ,'/-]+ here\)|\[(image|photo|picture|illustration|screenshot) of [a-z0-9 ,.'-]+\])",
        &format!(
            r"\[あなたの{within}名\]|(?i-u:\[link to [a-z ]+\]|^\[(add|include) [a-z ,'/-]+\]$)"
        ),
        &format!("[<＜]ここに{within}{content}[>＞]"),
        // What a model writes in place of the rest of a text.
        r"(?i-u:\[[. ]*(the )?rest of (the )?(article|post|text|content)[a-z .]*\])|^[(（]以下、?同様に続く[)）]$",
        // Neither an index, `row[name]`, nor the name of a box on a screen, `[名前] 欄`.
        &format!(
            r"(^|[^0-9A-Za-z_\])])(?<label>\[{label}\])($|[,.!。、]|さん|様| (by|and|on|at|is|was) )"
        ),
        r"(^|[^0-9A-Za-z])(?<figure>X{2,4}(円|万|億|[%％])|\$X{2,4})",
    ];
    pattern(&alternatives.join("|"))
});

/// `{{ product.name }}`, but neither a shortcode, `{{< x >}}`, nor a workflow's `${{ x }}`.
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(^|[^$])(?<variable>\{\{ ?[0-9A-Za-z_.ぁ-ヿ一-鿿]+( ?\| ?[a-z_]+)* ?\}\})")
});

/// What follows a tag or token that the article is about: `<think>タグ`, `<think> and </think>`.
static AFTER_NAMED_MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let japanese = "タグ|トークン|ブロック|という|のような|で(囲|括|挟)|の(間|中)";
    let english = r"(tag|token|block|marker)s?(?-u:\b)";
    pattern(&format!(r#"^[」”"]|^ ?({japanese}|{english}|(と|や|から|and|or|…|\.\.\.) ?[<\[])"#))
});

/// Words that show a line to be about templates, and not the output of one.
static ABOUT_TEMPLATES: LazyLock<Regex> = LazyLock::new(|| {
    let engines = "Vue|Angular|Jinja|Django|Handlebars|Mustache|Liquid|Twig|Nunjucks|Hugo|Jekyll";
    pattern(&format!(r"{engines}|記法|構文|プレースホルダ|placeholder|\}} ?(と(書|記述)|syntax)"))
});

/// What makes 【写真：筆者撮影】 a picture's credit, and not a note of a picture to come.
const CREDITS: &[&str] = &["撮影】", "撮影]", "提供", "出典", "より】", "より]", "©"];

/// What stands where an address was to go, in folded form.
const BLANK_ADDRESSES: &[&str] = &["url", "link", "リンク", "todo"];
/// What stands there too, perhaps after a host that was made up.
const BLANK_PATHS: &[&str] = &["your-url", "your-link", "url-here", "link-here"];

pub(super) fn inspect(document: &Document, prose: &Prose) -> Vec<Problem> {
    let mut findings = Vec::new();
    for line in prose.lines() {
        let words = line.text.trim();
        if let Some(markup) = model_markup(words) {
            let quoted = quote(markup, line);
            let remedy = "Delete it with all that belongs to it, or put it in backticks to show it";
            findings.push(line.place.finding(format!("{quoted} was left by a model"), remedy));
        }
        if let Some(blank) = placeholder(words) {
            let quoted = quote(blank, line);
            let remedy = "Fill it in or delete it, or put it in backticks to show it";
            findings
                .push(line.place.finding(format!("{quoted} is an unfilled placeholder"), remedy));
        }
    }
    findings.extend(document.links().iter().filter(|link| is_blank_address(&link.url)).map(
        |link| {
            finding(
                link.line,
                "this link's address is an unfilled placeholder",
                "Give the real address",
            )
        },
    ));
    findings
}

fn model_markup(words: &str) -> Option<&str> {
    let mut markup = MODEL_MARKUP.find_iter(words);
    Some(markup.find(|found| !AFTER_NAMED_MARKUP.is_match(&words[found.end()..]))?.as_str())
}

fn placeholder(words: &str) -> Option<&str> {
    let is_credit = |blank: &str| {
        !blank.contains("ここに") && CREDITS.iter().any(|credit| blank.contains(credit))
    };
    let found = (PLACEHOLDER.captures_iter(words).find(|found| !is_credit(&found[0])))
        .or_else(|| VARIABLE.captures(words).filter(|_| !ABOUT_TEMPLATES.is_match(words)))?;
    // A pattern that also matches what stands around the blank gives it a group.
    let mut groups = ["label", "figure", "variable"].into_iter();
    Some(groups.find_map(|name| found.name(name)).unwrap_or(found.get_match()).as_str())
}

fn is_blank_address(url: &str) -> bool {
    let url = text::fold(url);
    let last = url.rsplit('/').next().unwrap_or_default().replace('_', "-");
    BLANK_ADDRESSES.contains(&url.as_str())
        || BLANK_PATHS
            .iter()
            .any(|&blank| last == blank || last.strip_suffix("-here") == Some(blank))
        || url.starts_with("ここに")
        || (!url.is_ascii() && url.ends_with("url") && !url.contains(['/', '#']))
}

/// Names a part of a line, by its words unless they could be part of a secret.
fn quote(words: &str, line: &Line) -> String {
    if credentials::find(&line.text).is_empty() {
        format!("`{}`", text::shorten(words.trim(), 40))
    } else {
        "something on this line".into()
    }
}
