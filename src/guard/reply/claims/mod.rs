//! Reports of things done. The desk reads a thread and a calendar and does nothing else, so every
//! completed act of ours is a false claim unless it is one of the few that writing a reply involves.

mod english;
mod japanese;

/// Whether a normalised sentence reports something that the desk has not done or seen.
pub fn is_claim(sentence: &str) -> bool {
    japanese::is_claim(sentence) || english::is_claim(sentence)
}
