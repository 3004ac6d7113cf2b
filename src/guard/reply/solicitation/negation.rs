//! Which words a negation bears on. A sum of weights cannot tell "LINE, not here" from "here, not
//! LINE" unless the negated word is a different word to it.

use super::vocabulary::{Class, Word};

/// Moves each channel, detour or mention of the platform that its clause negates to a class apart.
///
/// A Japanese negation follows what it negates, and an English one comes first.
pub fn apply(words: &mut [Word]) {
    negate(words.iter_mut().rev(), |negation| !negation.is_ascii());
    negate(words.iter_mut(), str::is_ascii);
}

fn negate<'a, 'b: 'a>(words: impl Iterator<Item = &'a mut Word<'b>>, counts: fn(&str) -> bool) {
    let mut is_negated = false;
    for word in words {
        let negated = match word.class.map_or(word.units[0], |class| class.family) {
            "NO" => {
                is_negated = counts(word.units[0]);
                continue;
            }
            "BREAK" | "UNLESS" | "," => {
                is_negated = false;
                continue;
            }
            "CHANNEL" => "NO-CHANNEL",
            "AROUND" => "NO-AROUND",
            "HOME" => "NO-HOME",
            _ => continue,
        };
        if is_negated {
            word.class = word.class.map(|class| Class { name: negated, family: negated, ..class });
        }
    }
}
