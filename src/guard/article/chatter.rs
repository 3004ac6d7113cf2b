//! What a model says to whoever prompted it, before and after the article.
//!
//! People also write "here is" and "let me know", so only the opening and closing paragraphs are
//! read, and only for words that treat the article as something delivered.

use std::sync::LazyLock;

use regex::{Match, Regex};

use super::{finding, pattern};
use crate::document::{Block, BlockKind, Document, Inline, flatten, text_of};
use crate::guard::QUOTATION;
use crate::problem::Problem;
use crate::text;

/// The paragraphs read at each end.
const EDGE: usize = 2;
/// Chatter is short, and a long paragraph could hold the words of a pattern far apart.
const LONGEST_CHARS: usize = 400;

// The patterns see folded text: lower case, with `!`, `?` and `:` in ASCII.
static PREAMBLE: LazyLock<Regex> = LazyLock::new(|| {
    let piece =
        "(記事|原稿|本文|下書き|ドラフト|草稿|ブログ|コラム|エッセイ)(案|の例|の?本文|の?全文)?";
    let post = "(article|post|draft|essay|piece|newsletter|write-up)";
    let is = "(です|になります|となります)([。:!]|$)";
    let revised = "(修正版|改訂版|修正後|修正した|リライト後|書き直した)";
    let praise = "((great|good|excellent|fun|what an? [a-z]+) (topic|idea|question|choice)[!.] )";
    let alternatives = [
        "^(はい[、,。!]? ?)?(承知(いた|致)?しました|かしこまりました|了解(いた)?しました)[。!、]",
        "^(はい[、,。!]? ?)?もちろんです(!|。$)",
        "^(はい[、,。!]? ?)?(喜んで|お(任|まか)せください|了解(です)?)!",
        &format!(
            "^[^。]*(についての|に関する|をテーマに)[^。]*{piece}を(作成|生成)(いた|致)?しました[。:!]?$"
        ),
        &format!("{revised}の?({piece}|文章)は(以下|下記|こちら)"),
        "^(sure( thing)?|certainly|of course|absolutely|got it|understood|no problem)[!.] i[ '’][^.!?]*(tone|[0-9] words|draft|as you asked|as requested)",
        &format!(
            "^(here(['’]s| is)|below is) (your [^.!?]*{post}[^.!?]*:$|an? [^.!?]*version of your )"
        ),
        "^(はい[、,。!]? ?)?(わかりました|分かりました|了解です|もちろん(です)?)((!|。).*|、[^と][^。]*)(記事|以下|作成|執筆|まとめ|お伝え|ご紹介)",
        "^(ご依頼|ご指示|リクエスト)を?(いただき)?、?ありがとうございます",
        "^(いい|良い|素敵な|面白い|素晴らしい)(テーマ|トピック|ご?質問|アイデア)ですね[!。]",
        "^(以下|下記|こちら)の(内容|構成|記事|文章|原稿)で(は)?(いかが|よろしい)でしょうか",
        "^(それでは、?)?ご(依頼|要望|指定|指示|指摘)(に(沿って|基づき|基づいて|従って)|を(反映|踏まえ))[^。]*(まとめ|書き|作成|執筆)",
        "^(記事の)?(構成案|タイトル案|見出し案)(は以下|です|を作成)",
        "^(assistant|アシスタント): ",
        &format!("(^|[。!、] ?)(以下|下記|こちら)([がに、][^。]*|は、?){piece}{is}"),
        // With は, people introduce their own articles: 「こちらは初心者向けの記事です」.
        &format!(
            "(^|[。!、] ?)(以下|下記)は[^。]*(についての|に関する|をテーマに|作成した)[^。]*{piece}{is}"
        ),
        &format!("(^|[。!、] ?)(以下|下記|こちら)は[^。]*(原稿|下書き|ドラフト|草稿|記事案){is}"),
        &format!("(^|[。!、] ?)((以下|下記|こちら)は、?)?{revised}の?{piece}{is}"),
        &format!(
            "^(はい|お待たせ(いた|致)?しました)[、,。!].*{piece}を(作成|執筆|生成|お書き|ご用意)(いた|致)?しました"
        ),
        &format!("^ユーザーは[^。]*{piece}(を|の(作成|執筆))[^。]*(求めて|依頼して|書いてほし)"),
        &format!(
            "(^|[。!、] ?)(以下|下記)(に|の(通り|とおり|ように))[^。]*{piece}を(作成|執筆|生成|出力|まとめ|お書き|お?示し|提示)"
        ),
        &format!(
            "ご(依頼|要望|指定|指示)(の|に(基づ|沿|従)|いただ|どおり|通り)[^。]*{piece}(です|を(作成|執筆|生成|お書き))"
        ),
        "^(大変)?申し訳(ありません|ございません)[^。]*。?[^。]*(リクエスト|ご依頼|ご要望|お手伝い)[^。]*(できません|かねます)",
        "^(sure|certainly|of course|absolutely|okay|ok|got it)( thing)?[!,.] (here(['’]s| is| are| you go)|below (is|you)|i(['’]d be happy|['’]ll write|['’]ve written| can help))",
        "^(sure|certainly|of course)!$",
        &format!(
            "^{praise}?(here(['’]s| is)|below is) (the|your|an?) ([^ .!?]+ )*{post}( [^.!?]*)?(:$| (you (asked|requested)|as requested|based on your|with (your|the requested) (changes|edits|revisions)))"
        ),
        &format!("^(here(['’]s| is)|below is) (the|your) ([^ .!?]+ )?([^ .!?]+ )?{post}[.!]?$"),
        &format!("^{praise}(here(['’]s| is)|below is) [^.!?]*{post}"),
        &format!(
            "^((okay|ok|alright|hmm|so)[,.]? )*the user (wants|asked|is asking|has asked)[^.]* {post}"
        ),
        "^(okay|alright|hmm)[,.] (so,? )?the user (wants|asked|is asking|has asked)",
        "^(here(['’]s| is)|below is) an? ([^ .!?]+ )?(blog post|article|draft) (about|on) [^.!?]*[.!]?$",
        &format!(
            "^i(['’]ve| have) (written|drafted|created|prepared) (an?|the) [^.!?]*{post}[^.!?]* (for you|you asked for|as requested)"
        ),
        &format!(
            "(^|[.!] )i(['’]ve| have) (revised|rewritten|shortened|updated) (the|your) draft|^let me (write|draft|craft|create) an? [^.!?]*{post}"
        ),
        "^i(['’]d| would) be (happy|glad) to (help|write)",
        &format!("^as requested, .*{post}"),
        "^(i['’]m sorry|i apologi[sz]e|sorry), but i (can['’]?t|cannot|am unable to) (help|assist|write|fulfil|comply|provide)",
    ];
    pattern(&alternatives.join("|"))
});

static CLOSING: LazyLock<Regex> = LazyLock::new(|| {
    let edit = "(修正|調整|変更|追加|追記|加筆|リライト|書き直し)";
    let tell = "(お知らせ|お申し付け|おっしゃって|お伝え|ご指示)";
    let aspect = "(トーン|文体|文字数|さらに詳しく|見出し案|タイトル案|要約版|英語版|短縮版|この記事|本記事)";
    let rework = "(adjust|revise|expand|shorten|rewrite|tweak|tailor|modify)";
    let alternatives = [
        &format!(
            "{edit}([^。]*(必要|ご希望|ご要望|したい)|(してほしい)?(点|箇所|部分))[^。]*{tell}"
        ),
        &format!("{edit}[^。]*(お申し付け|ご指示)ください"),
        &format!(
            "(必要|ご希望|ご要望)(に応じて|であれば|でしたら|があれば)[^。]*{edit}[^。]*ので[^。]*{tell}"
        ),
        &format!(
            "(他|ほか|別)の(トーン|文体|バージョン|パターン|案)[^。]*(必要|ご希望)[^。]*{tell}"
        ),
        "続きを(書き|出力し|生成し|作成し)(ますか|ましょうか)|ご(要望|希望|期待)に(沿って|添えて|沿えて)いれば",
        &format!("{aspect}[^。]*(も必要ですか|{edit}も(可能です|できます)[^。]*(お気軽に|{tell}))"),
        &format!(
            "{edit}(点|のご希望)?があれば[^。]*対応(いた)?します|^(他|ほか)にも?ご要望があれば"
        ),
        "^以上、ご(依頼|要望|指定)の",
        "(would you like|do you want) an? (shorter|longer|different|more [a-z]+) (version|tone|draft)",
        "if you (need|want) any (further |more )?(revisions|edits|tweaks|rewrites)",
        "この(内容|構成|方向性)で(よろしい|いかが)でしょうか",
        &format!("{edit}[^。]*(必要|ご希望|ご要望)[^。]*(教えて|言って)ください"),
        &format!(
            "(必要|ご希望|ご要望)(であれば|でしたら|があれば|なら|に応じて|に合わせて)[^。]*{aspect}[^。]*(できます|可能です|いたします)"
        ),
        "(作成|修正|調整|追加|生成|お作り|ご用意)(いた)?しましょうか",
        "(他|ほか)に(も|何か)*お手伝いできること|^以上が(ご依頼の|作成した)(記事|原稿)",
        "let me know if you need anything else|is there anything else (i can|you)",
        "(would you like|do you want|(^|[.!?] )want) me to ",
        &format!("(^|[.!?] )(shall|should) i ({rework}|add|continue)[^.!?]*\\?$"),
        &format!(
            "i can (also )?({rework}|turn this|add|make it)[^.!?]* if you(['’]d| would)? (like|want|prefer)"
        ),
        "if you(['’]d| would)? (like|want|need) me to ",
        &format!("if you(['’]d| would)? (like|want), i can (also )?{rework}"),
        "let me know (if [^.!?]* or )?if you(['’]d| would)? (like|want|need) (any )?(further |more |other )?(changes|adjustments|revisions|edits|modifications|tweaks|a (shorter|longer|different) (version|tone|angle))",
        &format!(
            "feel free to {rework} (it|this|the (tone|draft|article|post))[^.]* (to (fit|suit|match) your (voice|style|audience|blog|brand))"
        ),
        "i hope this (article|draft|post) meets your ",
        r"^\(?(word count|文字数): ?(約|~|about |approximately )?[0-9,]+ ?(words|文字|字)?\)?$",
        r"^\((約|全|about |approx\.? |approximately |~)? ?[0-9,]+ ?(words|文字|字)(程度)?\)$",
    ];
    pattern(&alternatives.join("|"))
});

/// Words that show a sentence to be for the readers after all.
static TO_READERS: LazyLock<Regex> = LazyLock::new(|| {
    let alternatives = [
        "コメント|前回|関連|参考|翻訳|転載|誤り|間違|誤字|プルリク|機能|アドベント|日目",
        "(みな|皆)さんも|一緒に|要望の多",
        "the (thing|deal|catch)|issue|comments|pull request|advent calendar|reply|me to (cover|write more)",
    ];
    pattern(&alternatives.join("|"))
});

/// What follows words that the article only reports: 「承知しました。この一言が言えなかった」.
static REPORTED: LazyLock<Regex> =
    LazyLock::new(|| pattern("^ ?(この(一言|ひと言|言葉|返事)|(そう|と)(言|い[うえっ]|答え|返))"));

pub(super) fn inspect(document: &Document) -> Vec<Problem> {
    let has_words = |block: &&Block| !matches!(block.kind, BlockKind::Heading(_) | BlockKind::Rule);
    let blocks = document.blocks.iter().filter(has_words);
    // Past the first paragraph, a model can only be speaking if the article has not begun.
    let before_heading = document.blocks.iter().take_while(has_words).take(EDGE);
    let has_heading = document.blocks.iter().take(EDGE + 1).any(|block| !has_words(&block));
    let opening = blocks.clone().take(1).chain(before_heading.filter(|_| has_heading));

    let preambles = opening.filter(|block| says(block, &PREAMBLE)).map(|block| {
        let what = "this reads like a model's answer to its prompt, not like the article";
        finding(block.line, what, "Delete the paragraph")
    });
    let offers = blocks.rev().take(EDGE).filter(|block| says(block, &CLOSING)).map(|block| {
        let what = "this reads like a model's closing words to whoever prompted it";
        finding(block.line, what, "Delete the paragraph")
    });
    preambles.chain(offers).collect()
}

/// Whether a paragraph is chatter. Its first or last line alone can be, where no blank line parts
/// it from the article.
fn says(block: &Block, chatter: &Regex) -> bool {
    let BlockKind::Paragraph(run) = &block.kind else { return false };
    let lines = || run.split(Inline::ends_line);
    [Some(run.as_slice()), lines().next(), lines().next_back()].into_iter().flatten().any(|run| {
        let words = text_of(run);
        if words.chars().nth(LONGEST_CHARS).is_some()
            || flatten(run).any(|inline| matches!(inline, Inline::Link(_)))
        {
            return false;
        }
        let words = without_quotations(&text::fold(&text::one_line(&words)));
        chatter.find(&words).is_some_and(|found| {
            !TO_READERS.is_match(sentences_of(&words, found))
                && !REPORTED.is_match(&words[found.end()..])
        })
    })
}

/// The whole sentences that a match touches.
fn sentences_of<'a>(words: &'a str, found: Match) -> &'a str {
    const STOPS: [char; 4] = ['。', '.', '!', '?'];
    let start = words[..found.start()].rfind(STOPS).unwrap_or(0);
    let last = found.start() + found.as_str().trim_end_matches(STOPS).len();
    &words[start..words[last..].find(STOPS).map_or(words.len(), |length| last + length)]
}

/// The words with each quotation emptied: an article may well quote what a model said.
fn without_quotations(words: &str) -> String {
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(QUOTATION));
    QUOTED.replace_all(words, "「」").into_owned()
}
