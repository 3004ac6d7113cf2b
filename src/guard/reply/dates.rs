//! Dates and times of day, which only code may write into a reply.

use super::pattern::Pattern;

static DATE: Pattern = Pattern::new(&[r"
    [0-9一二三四五六七八九十]+月 ?[0-9一二三四五六七八九十]+日|\b\d{1,2}/\d{1,2}\b|\d{4}-\d\d-\d\d|\d+日 ?(?:\(|の|に|まで|は|から)|[月火水木金土日]曜|\([月火水木金土日]\)
    |[0-9一二三四五六七八九十]+時(?:$|[^間的点])|\b\d{1,2}:\d\d|明日|明後日|あさって
    |\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow|\d{1,2} ?[ap]\.?m|\d{1,2} o'clock|the \d+(?:st|nd|rd|th)
    |(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d{1,2}|\d{1,2} (?:january|february|march|april|june|july|august|september|october|november|december))\b"]);

/// The first date, weekday or time of day in a normalised text.
pub fn find(text: &str) -> Option<&str> {
    DATE.words(text)
}

/// Whether a normalised sentence is a time and no more, as each line of an offer is.
pub fn is_bare(sentence: &str) -> bool {
    static CLOCK: Pattern = Pattern::new(&[r"\d:\d\d"]);
    static WORD: Pattern = Pattern::new(&[r"\p{Hiragana}|[a-z]{5}"]);
    CLOCK.is_match(sentence) && !WORD.is_match(sentence)
}
