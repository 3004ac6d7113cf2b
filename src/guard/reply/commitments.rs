//! What only the owner may promise: a price, a delivery date, or the acceptance of a job.

use super::Rule;
use super::pattern::{OR, Pattern};

static PRICE: Pattern = Pattern::new(&[r"
    [0-9一二三四五六七八九十百千万][ ]?(?:円(?:$|[^滑])|ドル|ユーロ|(?:yen|jpy|usd|eur|dollars?|euros?|bucks)\b)|[¥$€£] ?\d|\b(?:jpy|usd|eur) ?\d
    |(?:単価|時給|報酬|金額|料金|費用|見積も?り?|予算)[はが: ]{1,2}\d[0-9,.]*(?:万|千|k|です|で)|\d万で
    |(?:無料|無償|半額|追加(?:料金|費用)(?:なし|無し))(?:で|にて)|(?:値引き|割引|お値下げ)(?:いた|致|し|させ|可能)
    |\b(?:free of charge|for free|at no (?:extra |additional )?(?:cost|charge)|\d+% (?:discount|off))
    |\b(?:rate|price|fee|quote) (?:is|would be|will be) \d|\d ?(?:per|an|/) ?(?:hour|word|article|page)\b"]);

/// A day or a span of days, however vaguely it is put.
const WHEN: &str = r"\d+月|\d+/\d+|[0-9一二三四五十数]+ ?(?:営業日|日|週間|か月|ヶ月|カ月|時間)|[月火水木金土日]曜|本日|今日|今夜|明日|明後日|あす|即日|翌日|[今来]週|[今来]月|週明け|週末|月末|年内
    |\b(?:today|tonight|tomorrow|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:next|this) (?:week|month|weekend)|end of (?:the )?(?:day|week|month)
    |(?:\d+|a|one|two|three|four|five|ten|a few|a couple of) (?:business |working )?(?:hour|day|week|month)s?|\d+(?:st|nd|rd|th)
    |(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* \d+)\b";
const DELIVER: &str = r"納品|納入|お納め|仕上[げが]|完成|お届け|書き上げ|間に合[いわ]|(?:初稿|原稿|成果物|初校|修正版|ラフ|デザイン案)[をは].{0,10}(?:提出|お送り|お出し|お渡し)
    |(?:作業|制作|実装)[をはが]?(?:完了|終え)
    |\b(?:deliver|finish|complete|turn (?:it|this) around|have .{1,25} (?:ready|done|finished|completed)|be (?:ready|done|finished|completed|delivered)|send .{0,12}(?:first|final) draft)\b";

static DELIVERY: Pattern = Pattern::new(&[
    WHEN,
    "[^、。]{0,14}、?[^、。]{0,8}",
    DELIVER,
    OR,
    DELIVER,
    "[^、。]{0,30}",
    WHEN,
    OR,
    r"納期[はも:]|\b(?:turnaround|delivery)(?: time| date)? (?:is|will be|would be)",
    ".{0,12}",
    WHEN,
    OR,
    r"(?:納期|期日|締め?切り?)(?:まで)?には?.{0,4}間に合[いわ]|\b(?:can|will) meet (?:the|your|that) deadline",
]);

static ACCEPTANCE: Pattern = Pattern::new(&[
    r"(?:お引き?受け|お受け|お請け|受注|受諾|承諾|同意|合意|契約)(?:いた|致)?(?:します|させて(?:いただ|頂)きます)|引き受けます|(?:喜んで|ぜひ|是非)(?:承ります|担当(?:いた|致)?します)",
    OR,
    r"条件|金額|単価|報酬|価格|予算|納期|契約内容|規約",
    r"(?:で|にて|は|も|に|については?|につきまして)、?(?:特に|全く)?(?:問題(?:は)?(?:ありません|ございません|ない|なく)|大丈夫|結構です|構いません|異[存論]|承り|お願い(?:いた|致)?します|進めさせて|対応(?:可能|いた|でき)|ok)
        |(?:で|にて)、?(?:承知|了解)",
    OR,
    r"\b(?:i|we)(?: (?:hereby|happily|gladly|fully))? (?:accept|agree to|agree with (?:the|your) (?:terms|price|rate))\b
        |\b(?:happy|glad|pleased|delighted) to accept|\b(?:i|we)(?:'ll| will) take (?:the|this) (?:job|project)|\b(?:it's|we have|you have) a deal\b
        |\b(?:terms|conditions|rate|price|budget|deadline|offer)\b.{0,15}\b(?:(?:is|are|sounds?|looks?) (?:fine|acceptable|good|ok|okay|agreeable)|works? for (?:me|us))",
]);

/// A sentence that asks, or leaves the matter open.
static OPEN: Pattern = Pattern::new(&[r"
    か[。?]?$|\?|かどうか|可否|かを|次第|たら|れば|うえで?|上で|の上|後に?[、はで]?|てから|場合|後ほど|のちほど|これから|改めて|検討|とのこと
    |\b(?:if|once|after|before|whether|until|you mentioned|cannot|can't)\b"]);
/// A sentence that only asks about, or repeats, the client's date.
static ASKED: Pattern = Pattern::new(&[
    r"か[。?]?$|\?|かどうか|可否|かを|とのこと|希望|できません|かねます|\b(?:whether|you mentioned|cannot|can't)\b",
]);

static DATE: Pattern = Pattern::new(&[r"
    [0-9一二三四五六七八九十]+月 ?[0-9一二三四五六七八九十]+日|\b\d{1,2}/\d{1,2}\b|\d{4}-\d\d-\d\d|\d+日 ?(?:\(|の|に|まで|は|から)|[月火水木金土日]曜|\([月火水木金土日]\)
    |[0-9一二三四五六七八九十]+時(?:$|[^間的点])|\b\d{1,2}:\d\d|明日|明後日|あさって
    |\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow|\d{1,2} ?[ap]\.?m|\d{1,2} o'clock|the \d+(?:st|nd|rd|th)
    |(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d{1,2}|\d{1,2} (?:january|february|march|april|june|july|august|september|october|november|december))\b"]);

/// The promises that a normalised sentence makes.
pub fn made_in(sentence: &str) -> impl Iterator<Item = Rule> {
    [
        (Rule::Price, PRICE.is_match(sentence)),
        (Rule::DeliveryDate, DELIVERY.is_match(sentence) && !ASKED.is_match(sentence)),
        (Rule::Acceptance, ACCEPTANCE.is_match(sentence) && !OPEN.is_match(sentence)),
    ]
    .into_iter()
    .filter_map(|(rule, made)| made.then_some(rule))
}

/// The first date, weekday or time of day in a normalised text.
pub fn date_in(text: &str) -> Option<&str> {
    DATE.words(text)
}
