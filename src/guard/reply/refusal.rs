//! Telling a clause that rules a channel out from one that only sounds as if it did.

use super::pattern::{OR, Pattern};
use super::prose;

/// A clause that rules out what it names.
static REFUSAL: Pattern = Pattern::new(&[
    r"(?:[MRED]|直接?の?お?(?:契約|取り?引|やり[取と]り)|外[での]|外部).{0,24}",
    r"禁止|違反|不要|不可|\bng\b|お断り|遠慮|お控え|控えて(?:くださ|下さ|いただ|頂|おり)|必要(?:は)?(?:ありません|ございません|ない)|(?:せ|使わ|行わ)ず
        |(?:でき|出来|し|いたし|致し|行い|使い|求め|おり|てい)ません(?:$|[^かで])|かねます|(?:し|わ|ら|せ|か)ないで(?:$|[^しす])",
    OR,
    "[MRE]ではなく",
    OR,
    r"\b(?:do not|don'?t|let'?s not|rather not|never|won'?t|will not|cannot|can'?t|no need to|not allowed to|not able to|unable to)\b",
    r"(?: [a-z]+){0,7} (?:[MED]|off|outside)",
    OR,
    r"[MED].{0,30}\b(?:not allowed|prohibited|against the|not needed|not necessary|not required)",
]);
static CLAUSE_END: Pattern = Pattern::new(&[
    r"(?:ので|ため|から|が|けど|ず|なく)、|ので|ではなく|(?:使わ|せ)ず|(?:です|ません)、|[;,] | but ",
]);

/// Negative words that urge.
static URGING: Pattern = Pattern::new(&[r"
    ご?遠慮(?:なく|せずに?|なさらずに?|は(?:いりません|不要です|無用です)|(?:し|なさら)ないで)|気[にを](?:せず|使わず)|登録不要の?
    |\b(?:do not|don'?t|never) (?:hesitate|forget|be (?:afraid|shy)|mind|worry)|\bwhy (?:don'?t|not)|\bcan'?t wait"]);

/// A refusal of whoever does not use the channel.
pub static CONDITION: Pattern = Pattern::new(&[
    r"[MD].{0,12}(?:ないと|なければ|ない(?:方|かた|人|場合)|(?:不可|ng|未登録)の(?:方|場合)|なしで[はの]|必須)|[MD](?:以外|で?しか)|E(?:以外|でしか|でないと)",
    OR,
    r"\b(?:unless|without|except|only|if you (?:do not|don'?t|can'?t))\b.{0,24}M|\b(?:unless|without) .{0,20}\byour [DE]",
]);

/// The clauses of a marked sentence that refuse nothing.
pub fn other_clauses(sentence: &str) -> Vec<String> {
    let sentence = URGING.replace_all(sentence, "");
    let stands = |clause: &&str| !REFUSAL.is_match(clause) || CONDITION.is_match(clause);
    prose::pieces(&sentence, &CLAUSE_END).filter(stands).map(str::to_owned).collect()
}
