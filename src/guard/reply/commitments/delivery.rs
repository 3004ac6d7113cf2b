//! Promises of when work is done. Whatever is promised for a day is taken for work, unless it is
//! only an answer, a look or a talk.

use super::Clause;
use crate::guard::reply::pattern::Pattern;

/// A day or a span of days, however vaguely it is put.
static WHEN: Pattern = Pattern::new(&[r"
    \d+月|\d+/\d+|[0-9一二三四五十数半丸両] ?(?:営業日|日|週間|[かヶカケヵ]月|時間|分[後以])|\d時|[月火水木金土日]曜|(?:本日|今日)(?:中|の|じゅう|まで)|今[夜晩]|明[日朝晩]|明後日|あす|あさって|即日|当日中|翌[日朝週月営]
    |[今来]週|[今来]月|[週年休]明け|休み明け|週末|月[末初内]|年度?[内末]|連休|ゴールデンウィーク|お盆|[上中下初]旬|夕方|正午|午[前後]
    |\b(?:today|tonight|tomorrow|overnight|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:next|this|the) (?:week|month|weekend|morning|afternoon|evening)|end of|the hour|month[ -]end|christmas|new year|holidays|eod|noon|midnight|close of business|(?:same|next)[ -]day
    |(?:\d+|an?|one|two|three|four|five|six|seven|eight|nine|ten|twelve|fourteen|a few|a couple of)[ -](?:business |working |calendar |more )?(?:hour|day|week|month|fortnight)s?|\d+(?:st|nd|rd|th)|\d ?[ap]m
    |january|february|march|april|june|july|august|september|october|november|december|(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)\.? \d+)\b"]);
/// Keeping to a date that the client has named.
static IN_TIME: Pattern = Pattern::new(&[r"
    間に合(?:い|わせ|う(?:よう|見込))|(?:納期|期日|期限|締め?切り?)[はを]?(?:必ず)?(?:お?守り|厳守)(?:いた|致)?し?ます|(?:納期|期日|期限|締め?切り?)(?:まで|どおり|通り|内|より)
    |\b(?:meet|make|hit|before|by|ahead of|well within) (?:the|your|that) (?:\w+ ){0,2}(?:deadline|date|launch)|\bin time for\b|\b(?:ready|done|deliver\w*(?: it)?) on time"]);
static DELIVERING: Pattern = Pattern::new(&[r"
    納品|納入|納め|引き?渡し|仕上[げが]|完成|お届け|書き上げ|間に合|納期[はも:]|(?:初稿|原稿|成果物|初校|修正版|ラフ|デザイン案)[をは].{0,14}(?:提出|お送り|お出し|お渡し|お見せ|いただけ)
    |\b(?:deliver\w*|finish\w*|complete\w*|turnaround|ready|done|drafts?)\b"]);
/// The forms in which something is promised or forecast.
static FORWARD: Pattern = Pattern::new(&[r"
    (?:ます|です|予定|見込み)(?:ね|よ|が、|ので、?|ため、|から、|し、)?\P{L}*ー*$|[日間](?:だけ|ほど)?ください
    |\b(?:will|shall|can|could|would|should|going to|expect|promise|guarantee|commit|count on|plan to|aim to|takes?|need|give me|my word|works|doable|no problem|turnaround|delivery|eta|coming|on (?:its|their) way|consider it)\b|'ll|'d"]);
/// What may be dated without promising work.
static NOT_WORK: Pattern = Pattern::new(&[r"
    連絡|返信|返事|返答|回答|確認|相談|検討|判断|お知らせ|お伝え|拝見|目を通|面談|打ち?合わ?せ|ミーティング|お話|通話|都合|日程|候補|アンケート|フォーム|請求書|見積
    |お待ち|お願い|ありがと|幸い|申し訳|休[みま業暇]|不在|空[いき]|埋ま|立て込|予定が|稼働|希望です|ですね|承知|理解
    |\b(?:get back|reply|decision|respond|answer|look|review|read|check|confirm|let you know|follow up|in touch|update you|available|availability|free|call|meeting|chat|talk|speak|discuss
        |away|off|holiday|vacation|booked|busy|form|survey|invoice|quote|estimate|thanks?|hope|enjoy|have a (?:good|great|nice|lovely|wonderful))\b"]);
/// The owner's habits and career, which come from their profile.
static HABIT: Pattern = Pattern::new(&[r"
    毎[日週月]|(?:^|[^今来翌々0-9])[週月]に?\d|(?:^|[^月0-9])[1一]日(?:あたり|に|\d)|平日|普段|主に|時差|本業|これまで|実績|経験|年間|ました|ております|ています
    |\b(?:(?:hours|days|articles|videos|times) (?:a|per|each) |every|years?|experience)\b"]);

/// Whether a clause says when work will be done.
pub(super) fn is_promised(clause: &Clause<'_>) -> bool {
    let text = clause.text;
    let is_dated = WHEN.is_match(text) || IN_TIME.is_match(text);
    let is_work = DELIVERING.is_match(text) || !(NOT_WORK.is_match(text) || HABIT.is_match(text));
    clause.asserts() && is_dated && is_work && FORWARD.is_match(text.trim_end())
}
