//! How the post that a receipt names stands to the article in hand. Pure.

use super::memo::{Memo, PostMemo};
use super::{Remote, Status};
use crate::hash::Digest;
use crate::package::receipt::Receipt;

/// What the desk makes of its own post.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// This article was seen live before, and the post still is.
    Proved,
    /// What was being sent has gone live; by the owner's hand, perhaps with changes.
    Arrived { by_owner: bool },
    /// It is live in an earlier version, which the desk may overwrite.
    Outdated,
    /// It is a draft that the desk may fill and publish.
    Unpublished,
    /// Going on would overwrite the owner's work, of which this is the hash.
    Edited(Digest),
    /// Its owner has set a time for it.
    Scheduled,
    /// Its owner has unpublished it.
    TakenDown,
}

/// Judges `post`. `acknowledged` says that the site has just answered a publishing call with success.
pub fn of(post: &Remote, receipt: &Receipt<Memo>, hash: Digest, acknowledged: bool) -> Standing {
    let memo = &receipt.memo.post;
    let is_handed_over = memo.handover_of(hash).is_some();
    match post.status {
        Status::Scheduled => Standing::Scheduled,
        Status::Draft if was_live(post, receipt) && !receipt.memo.may_return => Standing::TakenDown,
        Status::Draft if is_handed_over || memo.may_replace(&post.version) => Standing::Unpublished,
        Status::Draft => Standing::Edited(post.version.whole),
        Status::Live
            if memo.staged.is_none() && receipt.proof.is_some_and(|it| it.hash == hash) =>
        {
            Standing::Proved
        }
        Status::Live if has_arrived(post, memo, hash, acknowledged) => {
            let is_as_sent = memo.staged.is_some_and(|staged| staged.text == post.version.whole);
            let is_unsent = receipt.intents.iter().all(|intent| intent.hash != hash);
            Standing::Arrived {
                by_owner: !acknowledged && (is_handed_over || (is_unsent && !is_as_sent)),
            }
        }
        Status::Live => {
            owners_edit(post, memo, is_handed_over).map_or(Standing::Outdated, Standing::Edited)
        }
    }
}

/// Whether a post that is gone may be made again. It may if nobody can have seen or judged it.
pub fn may_remake(receipt: &Receipt<Memo>) -> bool {
    let memo = &receipt.memo;
    memo.may_return
        || !(receipt.may_have_acted()
            || memo.post.baseline.is_some()
            || memo.post.handover.is_some())
}

fn was_live(post: &Remote, receipt: &Receipt<Memo>) -> bool {
    post.was_live || receipt.proof.is_some() || receipt.memo.post.baseline.is_some()
}

fn has_arrived(post: &Remote, memo: &PostMemo, hash: Digest, acknowledged: bool) -> bool {
    let Some(staged) = memo.staged.filter(|staged| staged.hash == hash) else { return false };
    let (text, handover) = (post.version.whole, memo.handover_of(hash));
    match memo.baseline {
        // The text cannot show whether an update of tags or cover alone went through.
        Some(baseline) if baseline.text == text => {
            let is_finished = handover.is_some_and(|handover| {
                post.pending.is_none()
                    && (handover.for_challenge || post.trimmings != baseline.trimmings)
            });
            text == staged.text && (acknowledged || is_finished)
        }
        _ if text == staged.text => true,
        _ if memo.replaceable.contains(&text) => false,
        // The site or the owner has changed the text on its way out.
        baseline => baseline.is_none() || acknowledged || handover.is_some(),
    }
}

fn owners_edit(post: &Remote, memo: &PostMemo, is_handed_over: bool) -> Option<Digest> {
    let pending = post.pending.iter().filter(|_| !is_handed_over);
    let edited = [&post.version].into_iter().chain(pending).any(|text| !memo.may_replace(text));
    // While something is staged, the desk itself may have changed the trimmings.
    let retrimmed = memo.staged.is_none()
        && memo.baseline.is_some_and(|baseline| baseline.trimmings != post.trimmings);
    let pending = post.pending.as_ref().map(|text| text.whole);
    (edited || retrimmed).then(|| Digest::of_json(&(post.version.whole, pending, post.trimmings)))
}
