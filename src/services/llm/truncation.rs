//! Noticing that a server has dropped part of a prompt. Ollama does so without a word, and what it
//! drops is the start, where the instructions are.
//!
//! Tokenizers differ too much for an estimate to settle it. So an estimate only raises a doubt, and
//! an experiment decides: a server that is at its limit counts no more for a longer prompt.

use super::Prompt;
use crate::stop::Stop;

/// The words that the experiment adds, each of which is a token at least.
const PADDING: u64 = 64;

/// Whether the server, which `counted` so many tokens, read less than all of `prompt`.
/// `recount` asks it for its count of another prompt.
pub(super) fn happened(
    prompt: &Prompt,
    counted: Option<u64>,
    recount: impl FnOnce(&Prompt) -> Result<Option<u64>, Stop>,
) -> Result<bool, Stop> {
    let Some(counted) = counted.filter(|&counted| is_doubtful(prompt, counted)) else {
        return Ok(false);
    };
    let user = format!("{}{}", prompt.user, " ok".repeat(PADDING as usize));
    let again = recount(&Prompt { user, ..prompt.clone() })?;
    Ok(again.is_none_or(|again| again < counted + PADDING / 2))
}

fn is_doubtful(prompt: &Prompt, counted: u64) -> bool {
    // In fifths of a token: few tokenizers get more than five letters or 1.7 kanji into one.
    let fifths = |c: char| if c.is_ascii() { 1 } else { 3 };
    let least = prompt.system.chars().chain(prompt.user.chars()).map(fifths).sum::<u64>() / 5;
    // Contexts come in round sizes, and a server keeps a few tokens of one for itself.
    let fills_a_context =
        counted >= 500 && ((counted + 8) % 512 <= 16 || counted.is_multiple_of(1000));
    counted > 0 && (counted < least || fills_a_context)
}
