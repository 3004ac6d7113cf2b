//! The guards on replies: one screens a client's message, the other checks our draft.
//!
//! Both are plain code that reads Japanese and English, and no language model has a say in them.

mod claims;
mod commitments;
mod dates;
mod details;
mod overreach;
mod pattern;
mod prose;
mod scorer;
mod solicitation;

use std::fmt;

use serde::Serialize;

use crate::text;

/// Bytes in a draft, which is far more than a site takes.
pub const DRAFT_BYTES: u64 = 32 * 1024;

/// What a guard objects to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    /// A link: in a message, one that leads to a chat, call, booking or form; in a draft, any.
    Link,
    /// A phone number, mail address or account name.
    ContactDetail,
    /// An invitation to talk or contract outside the platform.
    Solicitation,
    /// A report of something that the desk has not done or seen.
    FalseClaim,
    /// A price.
    Price,
    /// A promise of when work is delivered.
    DeliveryDate,
    /// An acceptance of a job or its terms.
    Acceptance,
    /// A sentence that breaks no rule, but is worded like a claim or a promise.
    Overreach,
    /// A date or time of day that the model wrote itself.
    Date,
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Link => "a link",
            Self::ContactDetail => "a contact detail",
            Self::Solicitation => "an invitation to deal outside the platform",
            Self::FalseClaim => "a claim to have done or seen something",
            Self::Price => "a price",
            Self::DeliveryDate => "a delivery date",
            Self::Acceptance => "an acceptance of the job or its terms",
            Self::Overreach => "what reads like a claim or a promise",
            Self::Date => "a date or time",
        })
    }
}

/// One objection.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Hit {
    /// The rule that fired.
    pub rule: Rule,
    /// The words that it fired on, as the guard read them.
    pub words: String,
}

impl Hit {
    fn new(rule: Rule, words: &str) -> Self {
        Self { rule, words: text::shorten(text::one_line(words).trim(), 100) }
    }
}

impl fmt::Display for Hit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: \"{}\"", self.rule, self.words)
    }
}

/// The first sign that a client's message leads off the platform.
pub fn screen(message: &str) -> Option<Hit> {
    off_platform(&prose::normalise(message))
}

/// Everything in a draft that the desk may not say in its owner's name.
pub fn check_draft(draft: &str) -> Vec<Hit> {
    let draft = prose::normalise(draft);
    let link = details::any_link(&draft).map(|link| Hit::new(Rule::Link, link));
    let mut hits: Vec<_> = off_platform(&draft).or(link).into_iter().collect();
    for sentence in prose::sentences(&draft) {
        let mut rules = broken_by(sentence);
        if rules.is_empty() && !dates::is_bare(sentence) && overreach::is_likely(sentence) {
            rules.push(Rule::Overreach);
        }
        hits.extend(rules.into_iter().map(|rule| Hit::new(rule, sentence)));
    }
    hits
}

/// The first date or time of day in a model's text. Only code may write one.
pub fn find_date(text: &str) -> Option<Hit> {
    dates::find(&prose::normalise(text)).map(|date| Hit::new(Rule::Date, date))
}

fn broken_by(sentence: &str) -> Vec<Rule> {
    let claim = claims::is_claim(sentence).then_some(Rule::FalseClaim);
    claim.into_iter().chain(commitments::made_in(sentence)).collect()
}

fn off_platform(text: &str) -> Option<Hit> {
    details::find(text)
        .or_else(|| solicitation::find(text).map(|words| Hit::new(Rule::Solicitation, words)))
}
