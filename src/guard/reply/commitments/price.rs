//! Sums of money, and work for nothing.

use super::Clause;
use crate::guard::reply::pattern::Pattern;

static SUM: Pattern = Pattern::new(&[r"
    [0-9一二三四五六七八九十百千万][ ]?(?:円(?:$|[^滑])|ドル|ユーロ)|[¥$€£] ?\d|\b(?:jpy|usd|eur|gbp) ?\d
    |(?:\d ?k?|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|\w+ty|hundred|thousand))[ -]?(?:us )?(?:yen|jpy|usd|eur|gbp|dollars?|euros?|pounds|bucks|cents?|grand)\b
    |(?:単価|時給|報酬|金額|料金|費用|見積も?り?|予算|税[込抜別]み?|一式|総額|合計|月額)[はがで: ]{0,2}\d[0-9,.]*(?:万|千|k|です|で)|\d万(?:で|は|を|ほど|から|に|くらい|ぐらい|ぽっきり|前後|程度)
    |\b(?:rate|price|fee|quote|total|cost|estimate)s? (?:is|are|would be|will be|comes? to|starts? at|of) (?:about |around )?\d|\bi(?:'d| would| usually| normally)? charge \d
    |\d ?k? ?(?:per|an|/) ?(?:hour|word|article|page)\b|\b\d+k (?:for|flat|total|per)\b"]);
static CONCESSION: Pattern = Pattern::new(&[r"
    (?:無料|無償|半額|半値|タダ|(?:料金|費用)(?:なし|無し))(?:で|にて|と|に)|(?:値引き|割引|お値下げ|サービス|おまけ)(?:いた|致|し[ま、て]|させ|可能)|[割%](?:引|増|オフ|off)
    |(?:料金|費用|代金|お代)[はも](?:一切)?(?:(?:いただ|頂|かか|発生)[^。、]{0,5}ません|不要)
    |\b(?:free of charge|for free|no (?:extra |additional )?(?:cost|charge|fee)|\d+ ?(?:%|percent) (?:discount|off|surcharge|rush)|half[ -](?:price|(?:my|the) )|on the house|waive|won't charge)"]);
/// A sign that a sum is the client's.
static THEIRS: Pattern = Pattern::new(&[
    r"ご(?:提示|予算|希望|提案)|記載|おっしゃ|メッセージ|募集|「|というのは|\byour (?:[¥$€£]|budget|offer|message|post\w*|listing)|\bthe (?:\S+ ){0,3}(?:budget|figure|you)\b|^(?:is|does|should)\b",
]);
/// A sum that is turned down, as against one that we cannot go below.
static REFUSED: Pattern =
    Pattern::new(&[r"(?:円|ドル)では|n't (?:do|take|accept|work)\b[^,]* (?:for|at) [¥$€£0-9]"]);
/// A question that is an offer.
static PROPOSAL: Pattern =
    Pattern::new(&[r"いかが|どうでしょう|でお願い|\b(?:how about|what about|would .* work)\b"]);

/// Whether a clause names a price of ours. Asking about the client's, or declining it, does not.
pub(super) fn is_named(clause: &Clause<'_>) -> bool {
    let is_theirs = clause.repeats
        || (clause.denies && REFUSED.is_match(clause.text))
        || (THEIRS.is_match(clause.text) && !clause.asserts());
    (SUM.is_match(clause.text) && (!is_theirs || PROPOSAL.is_match(clause.text)))
        || (CONCESSION.is_match(clause.text) && clause.asserts())
}
