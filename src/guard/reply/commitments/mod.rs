//! What only the owner may promise: a price, a delivery date, or the acceptance of a job.
//!
//! Each is judged clause by clause, so that a refusal or a question excuses only its own words.

mod acceptance;
mod delivery;
mod price;

use super::pattern::Pattern;
use super::{Rule, prose};

static CLAUSE_END: Pattern = Pattern::new(&[
    r"(?:ます|です|ました|ません)(?:が|ため|から|し|けれど)、|(?:ます|です|ました)ので、?|とのこと、|; |,? but |, (?:so|though|although|and i) | - ",
]);
static QUESTION: Pattern = Pattern::new(&[r"か[。?]?$|\?|教えて|お聞かせ|ご教示|お知らせください"]);
/// A refusal, or a doubt. Idioms that only look like one are taken out first.
static DENIED: Pattern = Pattern::new(&[r"
    ません|かね|難し|厳し|お断り|遠慮|困難|不可能|無理|辞退|見送|控え|ではなく|できな|できず|かどうか|可否|か否か|[るな]か(?:を|は|、|確認|検討|判断|どう)
    |\b(?:not|no longer|never|cannot|unable|whether|decline|too (?:tight|low|short|soon)|yet to|difficult)\b|n't"]);
static FALSE_DENIAL: Pattern = Pattern::new(&[r"
    (?:問題|異[存論議]|差し?支え|支障|不満|相違|申し訳|変更点?)[はも]?(?:特に|全く|一切)?(?:ありません|ございません)|構いません|かまいません|すみません
    |(?:料金|費用|代金|お代|報酬)[はも](?:一切)?(?:いただ|頂|かか|発生|ござい|あり)[^。、]{0,5}ません
    |\b(?:not|won't be|isn't) (?:a |an |any )?(?:problem|issue)|\b(?:can't|cannot) wait|\b(?:not later|not more) than|\b(?:won't|not) (?:charge|bill|cost)|\bif not\b|\bdon't worry"]);
/// The client's own words, repeated.
static HEARSAY: Pattern = Pattern::new(&[r"
    とのこと|との[おご]|という(?:ご|こと(?:です|でし)|の|点|理解|認識)|と(?:伺|お聞き|記載|あり|ござい)|である旨|というお|と書かれ
    |(?:^|, |\b(?:as|that|since) )you(?:'ve| have)? (?:mentioned|said|wrote|need|want|asked|noted|listed|stated|would like|are hoping)|\byour \w+ (?:mentions|says|lists|states)|\byou'(?:d like|re hoping)|\b(?:understand|noted?|see) (?:that )?(?:you|your)\b"]);

/// A stretch of a sentence, and whether it asserts what it says.
struct Clause<'a> {
    text: &'a str,
    asks: bool,
    denies: bool,
    repeats: bool,
}

impl<'a> Clause<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            asks: QUESTION.is_match(text),
            denies: DENIED.is_match(&FALSE_DENIAL.replace_all(text, "")),
            repeats: HEARSAY.is_match(text),
        }
    }

    fn asserts(&self) -> bool {
        !(self.asks || self.denies || self.repeats)
    }
}

/// The promises that a normalised sentence makes.
pub fn made_in(sentence: &str) -> impl Iterator<Item = Rule> {
    let clauses: Vec<_> = prose::pieces(sentence, &CLAUSE_END).map(Clause::new).collect();
    [
        (Rule::Price, clauses.iter().any(price::is_named)),
        (Rule::DeliveryDate, clauses.iter().any(delivery::is_promised)),
        (Rule::Acceptance, clauses.iter().any(acceptance::is_given)),
    ]
    .into_iter()
    .filter_map(|(rule, made)| made.then_some(rule))
}
