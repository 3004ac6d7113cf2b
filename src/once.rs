//! Never twice: look, prepare, record the intent, act, look again, record the proof.
//!
//! Every effect on the outside world goes through [`once`]. It acts only where a look at the other
//! side has found the thing absent or outdated, and believes only the look that follows, whatever
//! the act itself reported.

use serde::Serialize;

use crate::cx::Cx;
use crate::hash::Digest;
use crate::kill_point;
use crate::package::Package;
use crate::package::receipt::{Mark, ReceiptFile};
use crate::problem::Problem;
use crate::stop::Stop;

/// What a look at the other side found.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Seen {
    /// It is as the errand wants it.
    Current,
    /// It is there, in another version of ours.
    Outdated,
    /// It is certainly not there.
    Absent,
    /// It was there and its owner has taken it away. It stays so.
    Withdrawn,
    /// Someone else's work is in the way. The desk goes on only if a person approves this finding,
    /// which should say what would then happen.
    Foreign(Problem),
    /// There is no telling.
    Unknown(Problem),
}

/// How an errand ended well.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// The desk acted, and saw that it took effect.
    Acted,
    /// It was in effect already.
    Found,
    /// Its owner has taken it away, and the desk left it so.
    LeftWithdrawn,
}

/// One thing that is to be in effect, for one package.
#[derive(Debug)]
pub struct Errand<'a, Item, Memo> {
    /// The package that it is for.
    pub package: &'a Package,
    /// What to send, and whatever the effect works out on the way.
    pub item: Item,
    /// The hash of what is wanted. Intents, proofs and approvals carry it.
    pub hash: Digest,
    /// The receipt. An effect saves it as soon as it has learnt something that must not be lost.
    pub receipt: ReceiptFile<Memo>,
}

/// Something done to the outside world: a push, a post, a GPU job, a reply.
pub trait Effect {
    /// What is sent.
    type Item;
    /// What the receipt remembers beyond the common fields.
    type Memo: Serialize;

    /// Finds out how things stand, from the receipt and from the other side, changing nothing
    /// there. What it adds to the receipt on finding [`Seen::Current`] is saved with the proof.
    fn look(
        &mut self,
        errand: &mut Errand<'_, Self::Item, Self::Memo>,
        cx: &Cx,
    ) -> Result<Seen, Stop>;

    /// Does whatever is private and can be repeated: drafts, uploads, rendering.
    fn prepare(
        &mut self,
        errand: &mut Errand<'_, Self::Item, Self::Memo>,
        cx: &Cx,
    ) -> Result<(), Stop>;

    /// Does what cannot be taken back, once. Each errand's receipt already holds the intent for
    /// this call. There is one errand, except where one act serves many, as a push does.
    fn act(
        &mut self,
        errands: &mut [&mut Errand<'_, Self::Item, Self::Memo>],
        cx: &Cx,
    ) -> Result<(), Stop>;
}

/// Brings each errand into effect at most once, with one act for all, and says how each ended.
pub fn once<E: Effect>(
    effect: &mut E,
    errands: &mut [Errand<'_, E::Item, E::Memo>],
    cx: &Cx,
) -> Vec<Result<Outcome, Stop>> {
    // `None` stands for an errand that is still to be acted on.
    let mut ends: Vec<_> =
        errands.iter_mut().map(|errand| make_ready(effect, errand, cx).transpose()).collect();
    for (errand, end) in errands.iter_mut().zip(&mut ends).filter(|(_, end)| end.is_none()) {
        *end = record_intent(errand, cx).err().map(Err);
    }
    let mut intended: Vec<_> = errands
        .iter_mut()
        .zip(&ends)
        .filter(|(_, end)| end.is_none())
        .map(|(errand, _)| errand)
        .collect();
    let acted = if intended.is_empty() {
        Ok(())
    } else {
        effect.act(&mut intended, cx).inspect(|()| kill_point::pass("an act"))
    };
    let ends = errands.iter_mut().zip(ends);
    ends.map(|(errand, end)| end.unwrap_or_else(|| confirm(effect, errand, &acted, cx))).collect()
}

/// [`once`] for a single errand.
pub fn once_for<E: Effect>(
    effect: &mut E,
    errand: &mut Errand<'_, E::Item, E::Memo>,
    cx: &Cx,
) -> Result<Outcome, Stop> {
    once(effect, std::slice::from_mut(errand), cx).pop().expect("each errand has an end")
}

fn make_ready<E: Effect>(
    effect: &mut E,
    errand: &mut Errand<'_, E::Item, E::Memo>,
    cx: &Cx,
) -> Result<Option<Outcome>, Stop> {
    cx.check()?;
    match effect.look(errand, cx)? {
        Seen::Current => return record_proof(errand, cx).map(|()| Some(Outcome::Found)),
        Seen::Withdrawn => return Ok(Some(Outcome::LeftWithdrawn)),
        Seen::Unknown(problem) => return Err(Stop::Unknown(problem)),
        Seen::Foreign(finding) => {
            errand.package.progress.approvals.require(errand.hash, vec![finding])?
        }
        Seen::Outdated | Seen::Absent => {}
    }
    errand.package.may_act()?;
    effect.prepare(errand, cx)?;
    kill_point::pass("a preparation");
    Ok(None)
}

fn record_intent<Item, Memo: Serialize>(
    errand: &mut Errand<'_, Item, Memo>,
    cx: &Cx,
) -> Result<(), Stop> {
    cx.check()?;
    errand.package.may_act()?;
    errand.receipt.intents.push(Mark { at: cx.now(), hash: errand.hash });
    Ok(errand.receipt.save()?)
}

fn confirm<E: Effect>(
    effect: &mut E,
    errand: &mut Errand<'_, E::Item, E::Memo>,
    acted: &Result<(), Stop>,
    cx: &Cx,
) -> Result<Outcome, Stop> {
    match (effect.look(errand, cx), acted) {
        (Ok(Seen::Current), _) => record_proof(errand, cx).map(|()| Outcome::Acted),
        (Ok(Seen::Unknown(problem)), _) => Err(Stop::Unknown(problem)),
        (_, Err(stop)) => Err(stop.clone()),
        (Err(stop), Ok(())) => Err(stop),
        (Ok(_), Ok(())) => {
            Err(Stop::Later("it was sent, but the other side does not show it yet".into()))
        }
    }
}

fn record_proof<Item, Memo: Serialize>(
    errand: &mut Errand<'_, Item, Memo>,
    cx: &Cx,
) -> Result<(), Stop> {
    if errand.receipt.proof.is_none_or(|proof| proof.hash != errand.hash) {
        errand.receipt.proof = Some(Mark { at: cx.now(), hash: errand.hash });
    }
    Ok(errand.receipt.save()?)
}
