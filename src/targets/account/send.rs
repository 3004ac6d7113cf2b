//! The calls that carry an article to its post, and leaving the rest to the owner where the site
//! will not take it from the desk.

use std::collections::btree_map::Entry;

use super::effect::Posting;
use super::memo::{Handover, Memo, PostMemo, Staged};
use super::{Article, Draft, Remote, Sending, Site, Status, article};
use crate::cx::Cx;
use crate::package::progress::HaltKind;
use crate::package::receipt::ReceiptFile;
use crate::problem::Problem;
use crate::render;
use crate::services::session::Failure;
use crate::stop::Stop;

/// How often publishing may end in a server error before the owner is asked. A payload that a site
/// dislikes gets the same 500 as a passing fault.
const TRIES: usize = 3;
const CHALLENGE: &str = "asks for a challenge before it publishes, and the desk never answers one";

/// An article that is ready to be published into a post.
pub struct Parcel<S: Site> {
    post: Remote,
    filing: S::Filing,
    body: String,
    announce: bool,
}

impl<S: Site> Parcel<S> {
    fn sending<'a>(&'a self, article: &Article<'a>) -> Sending<'a, S::Filing> {
        let Self { post, filing, body, announce } = self;
        Sending { post, revision: article.post.revision, filing, body, announce: *announce }
    }
}

impl<S: Site> Posting<'_, S> {
    /// Makes the draft, and stores its id before anything else happens.
    pub(super) fn create(
        &self,
        article: &Article<'_>,
        receipt: &mut ReceiptFile<Memo>,
        cx: &Cx,
    ) -> Result<Remote, Stop> {
        let site = &self.account.site;
        receipt.point_to(None);
        receipt.memo.creating = true;
        receipt.save()?;
        let id = site.create(&self.login, &article.post.revision.title, cx)?;
        receipt.point_to(Some(id.clone()));
        receipt.save()?;
        let draft = site.get(&self.login, &id, cx)?;
        draft.ok_or_else(|| Stop::Later("the new draft cannot be read yet".into()))
    }

    /// Does all that readers cannot see: pictures, cards and, for a draft, its whole content.
    pub(super) fn pack(
        &self,
        article: &Article<'_>,
        post: Remote,
        filing: S::Filing,
        receipt: &mut ReceiptFile<Memo>,
        cx: &Cx,
    ) -> Result<Parcel<S>, Stop> {
        let (site, revision) = (&self.account.site, article.post.revision);
        let mut refusals = self.upload_pictures(article, receipt, cx)?;
        for wanted in &article.cards {
            if !receipt.memo.post.cards.contains_key(&wanted.url)
                && let Some(card) = site.card(&post, wanted, cx)?
            {
                receipt.memo.post.cards.insert(wanted.url.clone(), card);
                receipt.save()?;
            }
        }
        let uploads = &receipt.memo.uploads;
        let mut assets =
            article::assets(article.post, |picture| uploads.get(&picture.sha256).cloned());
        assets.embeds = receipt.memo.post.cards.clone();
        let body = render::render(&article.document, S::TARGET, &assets).body;

        let text = S::version(Draft::of(revision, &body)).whole;
        let memo = &mut receipt.memo.post;
        memo.replaceable.insert(text);
        (memo.staged, memo.handover) = (Some(Staged { hash: article.hash, text }), None);
        receipt.save()?;

        let is_news = !(receipt.may_have_acted() || receipt.memo.quiet || post.was_live);
        let parcel = Parcel { post, filing, body, announce: is_news && site.announces(revision) };
        let challenged = site.wants_challenge(cx)?;
        if parcel.post.status != Status::Live || challenged || !refusals.is_empty() {
            refusals.extend(self.write(article, &parcel, receipt, cx)?);
        }
        if challenged || !refusals.is_empty() {
            return Err(Self::hand_over(article, &parcel, &refusals, receipt)?);
        }
        Ok(parcel)
    }

    /// Does what readers see. The receipt holds the intent already.
    pub(super) fn release(
        &self,
        article: &Article<'_>,
        parcel: Parcel<S>,
        receipt: &mut ReceiptFile<Memo>,
        cx: &Cx,
    ) -> Result<(), Stop> {
        let (site, revision) = (&self.account.site, article.post.revision);
        let mut refusals = Vec::new();
        if parcel.post.status == Status::Live {
            refusals = self.write(article, &parcel, receipt, cx)?;
        } else {
            self.account.ledger()?.enter(&parcel.post.id, revision, cx)?;
            if site.announces(revision) && !parcel.announce {
                let why = "readers may have been told before";
                article.post.package.log(format!("{}: nobody is notified, since {why}", S::TARGET));
            }
        }
        let tries = receipt.intents.iter().filter(|intent| intent.hash == article.hash).count();
        if refusals.is_empty() {
            let published = match site.publish(&parcel.sending(article), cx) {
                Err(Failure::Stop(Stop::Later(why))) if tries >= TRIES => {
                    Err(Failure::Refused(why))
                }
                other => other,
            };
            unless_refused(published, "to publish it", &mut refusals)?;
        }
        if refusals.is_empty() {
            Ok(())
        } else {
            Err(Self::hand_over(article, &parcel, &refusals, receipt)?)
        }
    }

    /// Stops again with an earlier handover, unless the desk has reason to try once more and the
    /// owner has not begun on the draft.
    pub(super) fn keep_waiting_for_owner(
        &self,
        article: &Article<'_>,
        post: &Remote,
        memo: &PostMemo,
        cx: &Cx,
    ) -> Result<(), Stop> {
        let Some(handover) = memo.handover_of(article.hash) else { return Ok(()) };
        // A person's `retry` clears the halt; the engine's own looks leave it.
        let mut halts = article.post.package.progress.halts.values();
        let is_a_look =
            halts.any(|it| it.kind == HaltKind::Handover && it.problem.contains(&post.id));
        let is_touched = !memo.may_replace(post.pending.as_ref().unwrap_or(&post.version));
        let site = &self.account.site;
        if is_touched || (is_a_look && (!handover.for_challenge || site.wants_challenge(cx)?)) {
            return Err(Stop::Handover(handover.problem.clone()));
        }
        Ok(())
    }

    /// Stores the pictures that are not stored yet, and returns the refusals.
    fn upload_pictures(
        &self,
        article: &Article<'_>,
        receipt: &mut ReceiptFile<Memo>,
        cx: &Cx,
    ) -> Result<Vec<String>, Stop> {
        let mut refusals = Vec::new();
        for (src, picture) in &article.post.revision.pictures {
            let Entry::Vacant(slot) = receipt.memo.uploads.entry(picture.sha256) else { continue };
            let stored = self.account.site.upload(article.upload_of(picture)?, cx);
            if let Some(url) = unless_refused(stored, &format!("the picture {src}"), &mut refusals)?
            {
                slot.insert(url);
                receipt.save()?;
            }
        }
        Ok(refusals)
    }

    /// Puts text, cover and the rest into the post, and returns the refusals.
    fn write(
        &self,
        article: &Article<'_>,
        parcel: &Parcel<S>,
        receipt: &mut ReceiptFile<Memo>,
        cx: &Cx,
    ) -> Result<Vec<String>, Stop> {
        let (site, revision, mut refusals) =
            (&self.account.site, article.post.revision, Vec::new());
        site.fill(&parcel.post, Draft::of(revision, &parcel.body), cx)?;
        if receipt.memo.post.cover != Some(revision.cover.sha256) {
            let cover = article.upload_of(&revision.cover)?;
            // From here until the reply, there is no telling which cover the post has.
            if receipt.memo.post.cover.take().is_some() {
                receipt.save()?;
            }
            let set = site.set_cover(&parcel.post, cover, cx);
            let what = format!("the cover out/pictures/{}", revision.cover.file);
            receipt.memo.post.cover =
                unless_refused(set, &what, &mut refusals)?.map(|()| revision.cover.sha256);
        }
        let arranged = site.arrange(&parcel.sending(article), &mut receipt.memo.post.tags, cx);
        receipt.save()?;
        unless_refused(arranged, "its settings", &mut refusals)?;
        Ok(refusals)
    }

    /// Records that the owner is asked to finish the post, for these refusals or else for a challenge.
    fn hand_over(
        article: &Article<'_>,
        parcel: &Parcel<S>,
        refusals: &[String],
        receipt: &mut ReceiptFile<Memo>,
    ) -> std::io::Result<Stop> {
        let for_challenge = refusals.is_empty();
        let what = if for_challenge { CHALLENGE.to_owned() } else { refusals.join(" and ") };
        let add = S::left_to_add(&parcel.filing).map_or_default(|rest| format!(", add {rest}"));
        let problem = Problem::new(
            format!("{} {what}", S::TARGET),
            format!(
                "The draft is ready: open {} and finish it{add}, then publish it there. \
                 Do not resend; the desk goes on by itself once it sees it published",
                parcel.post.editor
            ),
        );
        receipt.memo.post.handover =
            Some(Handover { hash: article.hash, for_challenge, problem: problem.clone() });
        receipt.save().map(|()| Stop::Handover(problem))
    }
}

/// The result of a call, or `None` after adding its refusal of `what` to `refusals`.
fn unless_refused<T>(
    result: Result<T, Failure>,
    what: &str,
    refusals: &mut Vec<String>,
) -> Result<Option<T>, Stop> {
    match result {
        Err(Failure::Refused(words)) => {
            refusals.push(format!("refused {what} ({words})"));
            Ok(None)
        }
        other => Ok(Some(other?)),
    }
}
