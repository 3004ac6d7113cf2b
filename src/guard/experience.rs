//! Claims of experience in text that a model wrote. The desk measures, tries and visits nothing, so
//! "I measured" is true only if the brief says that its author did.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::{QUOTATION, pattern};
use crate::document::{Block, BlockKind, Document, Inline, flatten};
use crate::problem::Problem;
use crate::{credentials, text};

/// The claims in `document` that `brief` does not support. Quotations and code make none. The
/// caller names the file.
pub fn inspect(document: &Document, brief: &str) -> Vec<Problem> {
    let brief = text::fold(brief);
    let reports: Vec<_> = sentences(&brief).filter(|report| !DENIAL.is_match(report)).collect();
    let figures: HashSet<_> = numbers(&brief).collect();
    let is_unsupported = |sentence: &str| {
        let sentence = text::fold(&QUOTED.replace_all(sentence, "…")).replace('’', "'");
        let is_reported = |deed: &Deed| {
            reports.iter().any(|report| deed.reported.is_match(report))
                && numbers(&sentence).all(|number| figures.contains(&number))
        };
        let mut claimed = DEEDS.iter().filter(|deed| deed.claimed.is_match(&sentence)).peekable();
        claimed.peek().is_some() && !claimed.any(is_reported) && !NOT_OURS.is_match(&sentence)
    };
    let mut prose = Vec::new();
    gather(&document.blocks, &mut prose);
    document.footnotes.iter().for_each(|footnote| gather(footnote, &mut prose));
    let all = prose.iter().flat_map(|(line, words)| sentences(words).map(|it| (*line, it)));
    all.filter(|(_, sentence)| is_unsupported(sentence)).map(finding).collect()
}

fn finding((line, sentence): (usize, &str)) -> Problem {
    let sentence = text::shorten(&credentials::redact(sentence), 80);
    Problem::new(
        format!("the model wrote of something done that the brief does not report: \"{sentence}\""),
        "Reword it and write `state: retry`, or write `state: approved` if it is true",
    )
    .at_line(line)
}

/// One sort of thing that people do: how an article claims it, and how a brief reports it.
struct Deed {
    claimed: Regex,
    reported: Regex,
}

impl Deed {
    /// From English verbs in the past, nouns that follow "my", Japanese nouns that take する, and Japanese
    /// verbs in their た form, their て form, and as they stand before ました.
    fn new(verbs: &str, nouns: &str, suru: &str, [ta, te, masu]: [&str; 3]) -> Self {
        const ADVERBS: &str = r"(?:'ve| have| had| [a-z]+ly| also| then| first| once| just| even)*";
        const OURS: &str = r"(?:\b(?:my|our) (?:own )?|(?:私|僕|筆者)の)";
        // What can follow た without making it a wish, advice, or a step that the reader takes.
        const DONE: &str = r"(?:ところ|結果|際|とき|限り|ことが(?:あり|ある)|ので|の[はがだで]|感想|[。がけ、!]|$)";
        let past = format!(
            "(?:{suru})(?:を|も)?(?:しました|し(?:た|てきた){DONE}|してきました|を?行(?:いました|った{DONE}))\
             |(?:{masu})ました|(?:{ta}){DONE}"
        );
        let attempt = format!("(?:(?:{suru})を?して|{te})み(?:ました|た{DONE}|たら[^どい])");
        let claimed =
            format!(r"\b(?:i|we){ADVERBS} (?:{verbs})\b|{OURS}(?:{nouns})|{attempt}|{past}");
        let reported = format!(r"\b(?:{verbs})\b|{claimed}|(?:{suru})(?:した|済|値|結果)|{ta}");
        Self { claimed: pattern(&claimed), reported: pattern(&reported) }
    }
}

static DEEDS: LazyLock<[Deed; 4]> = LazyLock::new(|| {
    [
        Deed::new(
            "measured|benchmarked|timed|profiled|clocked|recorded|observed",
            "measurements?|benchmarks?|timings?",
            "計測|測定|実測|ベンチマーク",
            ["測った|計った", "測って|計って", "測り|計り"],
        ),
        Deed::new(
            "tried|tested|ran|installed|built|deployed|migrated|switched\
             |verified|reproduced|experimented|been (?:using|running)|used (?:it|this|them) for",
            "tests? show(?:ed|s)?|testing|experiments?|experience|trials?|経験|環境|手元",
            "検証|実験|試用|試作|自作|実際に[^。]{0,20}(?:実行|確認|導入|運用|使用|利用|比較|テスト)",
            [
                "試した|動かした|実際に[^。]{0,20}(?:使った|作った)",
                "試して|動かして|やって|使って|作って|触って|入れて|比べて|(?:実行|導入|比較)して",
                "試し|動かし|実際に[^。]{0,20}(?:使い|作り)",
            ],
        ),
        Deed::new(
            "visited|went to|attended|stayed|travell?ed|bought|purchased|tasted|ate|cooked",
            r"(?:visit|trip|stay)\b",
            "訪問|購入|宿泊|体験|試食|参加",
            [
                "訪れた|食べた|買った|泊まった|行ってきた",
                "訪れて|食べて|買って|泊まって|行って",
                "訪れ|食べ|買い|泊まり|行ってき",
            ],
        ),
        Deed::new(
            "interviewed|surveyed|spoke (?:to|with)|spoken (?:to|with)|talked (?:to|with)|contacted",
            "interviews?|survey",
            "取材|インタビュー|アンケート",
            ["話を聞いた|問い合わせた", "聞いて|問い合わせて", "話を聞き|話を伺い|問い合わせ"],
        ),
    ]
});

/// A deed that is someone else's, or only supposed.
static NOT_OURS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:if|suppose|imagine|say) (?:that )?(?:i|we)\b|によると|によれば|もし|仮に|(?:社|チーム|氏|者ら|者たち|研究者|大学|機関|彼ら?|彼女)[がは]|ましたか|たか[。?]",
    )
});

/// A brief's sentence that forbids or denies, and so reports nothing.
static DENIAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:not|never|nobody|no one|avoid|pretend|as if)\b|n['’]t\b|ない|ません|禁止|未[計測検]|ふり",
    )
});

static QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(QUOTATION));

fn sentences(words: &str) -> impl Iterator<Item = &str> {
    static SENTENCE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"(?:「[^」\n]*」|"[^"\n]*"|“[^”\n]*”|[.!?]\S|[^.!?。！？\n])+[.!?。！？]?"#)
    });
    SENTENCE.find_iter(words).map(|sentence| sentence.as_str().trim())
}

fn numbers(words: &str) -> impl Iterator<Item = String> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern("[0-9]+(?:[.,][0-9]+)*"));
    NUMBER.find_iter(words).map(|number| number.as_str().replace(',', ""))
}

/// The running text outside block quotes, by line, with its code in quotation marks.
fn gather(blocks: &[Block], prose: &mut Vec<(usize, String)>) {
    for block in blocks.iter().filter(|block| !matches!(block.kind, BlockKind::Quote(_))) {
        for run in block.runs() {
            let words = flatten(run).map(|inline| match inline {
                Inline::Code(code) => format!("\"{code}\"").into(),
                other => other.own_words(),
            });
            prose.push((block.line, words.collect()));
        }
        block.bodies().into_iter().for_each(|body| gather(body, prose));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claims(markdown: &str, brief: &str) -> usize {
        inspect(&crate::document::parse(markdown).unwrap(), brief).len()
    }

    #[test]
    fn a_deed_that_the_brief_does_not_report_is_found() {
        for claim in [
            "I measured a 40% speed-up.",
            "We’ve actually **tested** it on three machines.",
            "I measured the loop over `e`.",
            "In my experience, it never fails.",
            "Our benchmarks show no difference.",
            "I have been using it daily.",
            "Last spring I visited Kyoto.",
            "実際に試しました。",
            "手元で計測したところ、2倍速くなりました。",
            "早速インストールして動かしてみました！",
            "新しい機能を使ってみました。",
            "実際に一週間使ってみた感想です。",
            "- 店主に話を聞きました",
            "筆者の環境では問題なく動作します。",
        ] {
            assert_eq!(claims(claim, "Explain caching. キャッシュの解説。"), 1, "{claim}");
        }
    }

    #[test]
    fn advice_quotations_and_the_deeds_of_others_pass() {
        for harmless in [
            "You can measure it yourself.",
            "If we measured every call, it would be slow.",
            "> I measured it twice.",
            "She wrote, \"I tested it. It works.\"",
            "The log says `I tried` and stops.",
            "The team at Mozilla measured it.",
            "ぜひ試してみてください。",
            "試してみたい方は、計測した値を記録しましょう。",
            "研究チームが計測した結果、差はありませんでした。",
            "「実際に試しました」という記事は多い。",
            "一度試してみたらどうでしょう。",
        ] {
            assert_eq!(claims(harmless, ""), 0, "{harmless}");
        }
    }

    #[test]
    fn a_brief_supports_the_deeds_and_figures_that_it_reports_and_no_others() {
        let brief = "I measured the build: 1,200 ms before, 300 ms after.";
        assert_eq!(claims("I measured 1200 ms.", brief), 0);
        assert_eq!(claims("計測したところ３００ msでした。", brief), 0);
        assert_eq!(claims("I measured 250 ms.", brief), 1);
        assert_eq!(claims("I interviewed the authors.", brief), 1);
        assert_eq!(claims("実際に試しました。", "新機能を試した。その紹介を書く。"), 0);
        assert_eq!(claims("I measured it.", "Don't say that we measured it."), 1);
        assert_eq!(claims("実際に試しました。", "試したとは書かないこと。"), 1);
    }
}
