//! Pure functions from text to findings. No model is asked, and none can overrule them.

pub mod article;
pub mod experience;
pub mod reply;

/// Compiles one of the patterns written in these modules.
fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("a valid pattern")
}

/// Words in quotation marks, which the writer reports and does not say.
const QUOTATION: &str = r#"「[^」]*」|『[^』]*』|“[^”]*”|"[^"]*""#;
