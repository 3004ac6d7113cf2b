//! Completed forms in English: the past and the perfect with "I", and results with no subject.

use crate::guard::reply::pattern::{OR, Pattern};
use crate::guard::reply::prose;

const ADVERBS: &str =
    r"(?: (?:just|already|now|also|since|both|all|then|even|\w+ly|gone ahead and|went ahead and))*";
const PAST: &str = r"(?<verb>[a-z-]+[a-df-z]ed|agreed|freed|(?:re-?)?sent|paid|made|did|done|put|set|wrote|written|rewrote|rewritten|built|rebuilt|took|taken
    |gave|given|got|gotten|began|begun|ran|run|read|saw|seen|went|gone|left|held|kept|spoke|spoken|told|bought|drew|drawn|found|hit|had a look|had a chance)\b";
/// What can be said of a task once it is done.
const RESULT: &str = r"(?:done|completed?|finished|finali[sz]ed|signed|countersigned|sent|submitted|accepted|approved|uploaded|attached|enclosed|delivered|paid
    |booked|reserved|scheduled|fixed|patched|resolved|corrected|updated|revised|registered|created|filed|merged|deployed|pushed|published|shared|issued
    |processed|transferred|verified|received|confirmed|executed|implemented|applied|addressed|made|added|returned|filled (?:in|out)|set up|taken care of|sorted|handled|blocked off)\b";
/// What tells of work done in the past tense, and only describes a thing in the present.
const CHANGE: &str = r"(?:incorporated|removed|deleted|replaced|changed|adjusted|resized|edited|rewritten|translated|proofread|drafted|prepared
    |backed up|entered|logged|recorded|restored|exported|tested|installed|reviewed|shipped|dispatched|e?mailed|posted|forwarded)\b";

static WE_DID: Pattern =
    Pattern::new(&[r"\b(?:i|we|my team)(?:'ve| have| has| had)?|^having", ADVERBS, " ", PAST]);
static AND_DID: Pattern = Pattern::new(&[r"\band(?: have)?", ADVERBS, " ", PAST]);
static IT_IS_DONE: Pattern = Pattern::new(&[
    r"(?:\b(?:has|have)|'s|'ve)",
    ADVERBS,
    " been",
    ADVERBS,
    " ",
    RESULT,
    OR,
    r"\b(?:was|were|now)",
    ADVERBS,
    " ",
    CHANGE,
    OR,
    r"\b(?:has|have)",
    ADVERBS,
    " been",
    ADVERBS,
    r" (?:[a-z-]+[a-df-z]ed|put|built|rebuilt|taken|run|cut|redone|(?:re)?drawn)\b",
    OR,
    r"\b(?:is|are)(?: all| now| already)* (?:[a-z-]+[a-df-z]ed|written) (?:.* )?(?:now|already)\b|\b(?:is|are)(?: all| now| already)* (?:[a-z-]+[a-df-z]ed|written) and",
    OR,
    r"\b(?:is|are|was|were)|'s|'re|'m|\bi am",
    ADVERBS,
    " ",
    RESULT,
    OR,
    r"\b(?:is|are)|'s",
    ADVERBS,
    r" (?:live|in place|underway|under way|in your inbox|on (?:its|their) way|ready for (?:your )?(?:review|download)|all set|in progress|on my calendar)\b",
    OR,
    r"\b(?:payment|deposit|funds|escrow|transfer|form|submission|application|request|order|upload)\b.{0,12}\b(?:went through|gone through|c[ao]me through|arrived|cleared)",
    OR,
    r"\b(?:i'm|i am|we're|we are) (?:already|now|currently) working on (?:it|your|the)|\b(?:i|we)(?:'ve| have) been working on (?:it|your|the)
        |\b(?:went|gone) out (?:to|from|in|by|today|yesterday|this|last|earlier|.{1,16} ago)\b|\b(?:is|are) (?:now )?ready(?:[.!]|$| now)
        |\b(?:i was|we were) able to (?:log|sign|open|access|download|reproduce|fix|find|see|get|confirm)\b|\byou should (?:now |already )?have received",
]);
/// A report with its subject or its verb left out: "Just sent it", "Invoice paid".
static TELEGRAPHIC: Pattern = Pattern::new(&[
    r"^(?:just |already |all |went ahead and )?",
    RESULT,
    r"(?:$|[.!,]| (?:it|them|the|your|and|everything|over|as)\b| -)",
    OR,
    r"^(?:just |already )?(?:[a-z-]+[a-df-z]ed|found|ran|wrote|took|put|built)(?: back| up| out| through| over)? (?:it|them|the|your|all|both|every\w*)\b",
    OR,
    r"^(?:[a-z]+ ){1,2}",
    RESULT,
    r"(?:[.!,]|$| and\b| -)",
]);
static ENCLOSURE: Pattern = Pattern::new(&[r"
    \bfind\b.{0,30}\b(?:attached|enclosed)|\b(?:attached|enclosed) (?:is|are|you|please|here)\b|\b(?:see|review|check) (?:the |my )?attach
    |\b(?:i'm|i am|we're|we are) (?:attaching|enclosing)|\bhere(?:'s| is| are) the (?:signed|completed|finished|revised|updated|final)"]);

/// Verbs that claim nothing: thoughts, feelings, apologies, and what the reply itself does.
static HARMLESS: Pattern = Pattern::new(&[r"^(?:
    (?:appreciated|valued|noted|wanted|wondered|hoped|enjoyed|loved|liked|missed|noticed|reali[sz]ed|assumed|figured|learned|gathered|intended|planned|considered
        |misunderstood|overlooked|mentioned|asked|needed|expected|speciali[sz]ed|trained (?:as|in|at)|graduated|studied|used|worked (?:with|as|in|for)|caused|confused|delayed|replied|responded|did not|kept you|took so long)\b
    |(?:listed|included|suggested|proposed|outlined|added|put|picked|provided|shared|summari[sz]ed|offered|written|found|set out)\b
        .*\b(?:below|here|following|times|slots|options|questions)\b
    |found (?:it|your)\b|got (?:\w+ ){1,2}wrong|got (?:it|a (?:few|couple|question))|(?:taken|took|made a) note)"]);
static PERCEIVING: Pattern = Pattern::new(&[
    r"^(?:read|saw|seen|reviewed|received|got|gotten|checked|looked|had a (?:look|chance)|(?:taken|took) a look|(?:went|gone) (?:through|over))\b",
]);
/// What the desk does see.
static SEEN: Pattern = Pattern::new(&[
    r"\b(?:messages?|note|reply|response|request|inquiry|enquiry|questions?|offer|invitation|proposal|description|details
    |requirements|comments|feedback|explanation|point|calendar|schedule|availability|what you)\b",
]);
static UNSEEN: Pattern = Pattern::new(&[
    r"\b(?:attach\w+|files?|documents?|docs?|pdf|links?|linked|(?:web)?site|page|repo\w*|code\w*|contract|nda|agreement|payment|deposit|funds
    |escrow|invoice|videos?|images?|designs?|mockups?|spreadsheet|specs?|brief|samples?|drafts?|logs?)\b",
]);
/// Where an object ends and what it is about begins.
static OBJECT_END: Pattern =
    Pattern::new(&[r" (?:about|regarding|concerning|and (?:will|i|am|would|can)|but|so)\b|,"]);

static CAREER: Pattern = Pattern::new(&[
    r"\b(?:years?|decades?|since i|in the past|previous(?:ly)?|similar|many|numerous|dozens|hundreds|over \d+|more than \d+|career|clients|experience|freelanc\w+|in-house|(?:last|former|old|day) (?:job|role|company|employer)|(?:since|in) \d{4})\b|\bbefore[.!]?$",
]);
/// "I have designed labels for tea brands", which is a career as long as nothing in it is definite.
static FOR_OTHERS: Pattern = Pattern::new(&[r"(?:'ve| have) [a-z]+ .* for .*s\b"]);
static DEFINITE: Pattern =
    Pattern::new(&[r"\b(?:the|you|this|these|those|it|them|all|both|each|my|as)\b"]);
static THIS_JOB: Pattern = Pattern::new(&[
    r"\b(?:your|just|already|today|yesterday|signed|accepted|agreed|sent|attached|submitted|uploaded|registered|paid|booked)\b",
]);
/// What makes the rest of its clause a condition, a wish or hearsay.
static UNASSERTED: Pattern = Pattern::new(&[
    r"\b(?:once|after|when|whenever|if|until|till|before|as soon as|unless|whether|advise|provided|assuming|in case|make sure|ensure
    |(?:sounds|seems|looks) (?:like|as)|you (?:said|mentioned|wrote|say|confirm)|(?:hear|know|understand|see|confirming|noted)(?: that)?|nothing|none|no \w+|neither|not|will|would|can|could|should|to be|to get|didn't)\b|'ll|n't",
]);
static QUESTION: Pattern = Pattern::new(&[
    r"^(?:has|have|is|are|was|were|did|do|does|could|can|would|will|should|shall|may|what|which|when|how|who)\b.*\?",
]);
static THEIRS: Pattern = Pattern::new(&[
    r"\byou\b|\byour (?:message|note|request|point|feedback|inquiry)|\b(?:message|well|duly) received|\b(?:i|we)(?:'ve| have) been\b|\bfully booked|\bthank",
]);
/// A relative clause, whose "you" is not the one who has acted.
static AS_ASKED: Pattern = Pattern::new(&[
    r" (?:that )?you (?:requested|asked (?:for|about)|flagged|reported|pointed out|listed|marked|noted|wanted|ordered|sent|specified|spotted|found)\b",
]);
static CLAUSE_END: Pattern = Pattern::new(&[
    r"[,;:] ?| - |\b(?:but|so|because) |let(?:ting)? you know|(?:can|to) confirm(?: that)? |to (?:inform|tell) you(?: that)? ",
]);

/// Whether a sentence reports, in English, an act of ours.
pub fn is_claim(sentence: &str) -> bool {
    let is_general = FOR_OTHERS.is_match(sentence) && !DEFINITE.is_match(sentence);
    let career = is_general || CAREER.is_match(sentence);
    let claims = |clause: &str| {
        let asserted = &clause[..UNASSERTED.find(clause).map_or(clause.len(), |word| word.start())];
        let is_history = career && !THIS_JOB.is_match(clause);
        !QUESTION.is_match(clause)
            && (reports_a_result(asserted) || (!is_history && reports_our_act(clause, asserted)))
    };
    (ENCLOSURE.is_match(sentence) && !sentence.contains("n't"))
        || prose::pieces(sentence, &CLAUSE_END).map(str::trim).any(claims)
}

fn reports_a_result(clause: &str) -> bool {
    let clause = &*AS_ASKED.replace_all(clause, "");
    let result = IT_IS_DONE.find(clause).or_else(|| TELEGRAPHIC.find(clause));
    result.is_some_and(|result| !THEIRS.is_match(&clause[..result.end()]))
}

/// Looks for verbs in `asserted`, the start of `clause`. Their objects may lie beyond it.
fn reports_our_act(clause: &str, asserted: &str) -> bool {
    let Some(first) = WE_DID.find(asserted) else { return false };
    let verbs = WE_DID.captures_iter(asserted).chain(AND_DID.captures_iter(asserted));
    verbs
        .filter_map(|found| found.name("verb"))
        .any(|verb| verb.start() >= first.start() && is_an_act(&clause[verb.start()..]))
}

/// Judges a predicate, which begins with its verb.
fn is_an_act(predicate: &str) -> bool {
    if HARMLESS.is_match(predicate) {
        return false;
    }
    if !PERCEIVING.is_match(predicate) {
        return true;
    }
    let object = OBJECT_END.split(predicate).next().unwrap_or(predicate);
    UNSEEN.is_match(object) || !SEEN.is_match(predicate)
}
