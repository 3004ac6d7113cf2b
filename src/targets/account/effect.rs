//! A post as an effect under `once`: what the desk concludes from a look, and what it then does.

use std::collections::BTreeSet;

use super::memo::{Baseline, Memo};
use super::search::LookAlikes;
use super::send::Parcel;
use super::standing::{self, Standing};
use super::{Account, Article, Remote, Site, Status};
use crate::cx::Cx;
use crate::once::{Effect, Errand, Seen};
use crate::problem::Problem;
use crate::stop::Stop;
use crate::targets::Post;

/// An account whose login has been proved, for the length of one step.
pub struct Posting<'a, S: Site> {
    pub account: &'a Account<'a, S>,
    pub login: S::Login,
}

/// An article, and what has been worked out about it in this step.
pub struct Task<'a, S: Site> {
    pub article: Article<'a>,
    /// The post to write into, if the last look found one.
    post: Option<Remote>,
    /// The look-alikes that going on declares to be other articles.
    others: BTreeSet<String>,
    parcel: Option<Parcel<S>>,
    acknowledged: bool,
}

impl<'a, S: Site> Task<'a, S> {
    pub fn new(article: Article<'a>) -> Self {
        Self { article, post: None, others: BTreeSet::new(), parcel: None, acknowledged: false }
    }
}

type Job<'e, 'a, S> = Errand<'e, Task<'a, S>, Memo>;

impl<'a, S: Site> Effect for Posting<'a, S> {
    type Item = Task<'a, S>;
    type Memo = Memo;

    fn look(&mut self, errand: &mut Job<'_, 'a, S>, cx: &Cx) -> Result<Seen, Stop> {
        let named = errand.receipt.remote_id.as_ref();
        errand.item.post =
            named.map_or(Ok(None), |id| self.account.site.get(&self.login, id, cx))?;
        let seen = match errand.item.post.clone() {
            Some(post) => Self::judge(errand, &post)?,
            None if named.is_some() && !standing::may_remake(&errand.receipt) => Seen::Withdrawn,
            None => Seen::Absent,
        };
        if seen != Seen::Absent {
            return Ok(seen);
        }
        let found =
            self.account.look_alikes(&self.login, &errand.item.article, &errand.receipt, cx)?;
        Self::weigh(errand, found)
    }

    fn prepare(&mut self, errand: &mut Job<'_, 'a, S>, cx: &Cx) -> Result<(), Stop> {
        let Errand { item: task, receipt, .. } = errand;
        let (site, article) = (&self.account.site, &task.article);
        if let Some(post) = &task.post {
            self.keep_waiting_for_owner(article, post, &receipt.memo.post, cx)?;
        }
        if task.post.as_ref().is_none_or(|post| post.status != Status::Live) {
            self.account.await_turn(article.post, cx)?;
        }
        let filing = site.file(article.post.revision, article.post.package, cx)?;
        receipt.memo.quiet |= !task.others.is_empty();
        receipt.memo.others.append(&mut task.others);
        let post = match task.post.take() {
            Some(post) => post,
            None => self.create(article, receipt, cx)?,
        };
        if receipt.remote_id.as_ref() != Some(&post.id) {
            // A draft that was found with text in it may have been live, and a person has said yes.
            receipt.point_to(Some(post.id.clone()));
            receipt.memo.quiet |= !post.version.is_empty();
            receipt.memo.may_return |= !post.version.is_empty();
        }
        // Whatever is there now is the desk's own, or a person has agreed to lose it.
        let memo = &mut receipt.memo.post;
        memo.replaceable
            .extend([&post.version].into_iter().chain(&post.pending).map(|it| it.whole));
        memo.baseline = (post.status == Status::Live).then(|| Baseline::of(&post));
        task.parcel = Some(self.pack(article, post, filing, receipt, cx)?);
        Ok(())
    }

    fn act(&mut self, errands: &mut [&mut Job<'_, 'a, S>], cx: &Cx) -> Result<(), Stop> {
        errands.iter_mut().try_for_each(|Errand { item: task, receipt, .. }| {
            let parcel = task.parcel.take().expect("an act follows its preparation");
            self.release(&task.article, parcel, receipt, cx)?;
            task.acknowledged = true;
            Ok(())
        })
    }
}

impl<'a, S: Site> Posting<'a, S> {
    /// Judges the post that the receipt names.
    fn judge(errand: &mut Job<'_, 'a, S>, post: &Remote) -> Result<Seen, Stop> {
        let (site, revision) = (S::TARGET, errand.item.article.post.revision);
        let opens_up = post.restricted && !S::restricts(revision);
        let opening = if opens_up { ", and would open the post to everyone" } else { "" };
        let receipt = &mut errand.receipt;
        // The post has just been found, or its receipt has come back older than the publication.
        let memo = &receipt.memo.post;
        if post.status == Status::Live && memo.baseline.is_none() && memo.staged.is_none() {
            if errand.item.article.is_in::<S>(post) {
                receipt.accept(post, false);
                return Ok(Seen::Current);
            }
            let (url, version) = (&post.url, post.version.whole.short(6));
            return Ok(Seen::Foreign(Problem::new(
                format!(
                    "its post {url} (version {version}) differs in text, links, subtitle or audience"
                ),
                format!("`approved` updates it in place without notifying anyone{opening}"),
            )));
        }
        Ok(match standing::of(post, receipt, errand.hash, errand.item.acknowledged) {
            Standing::Proved => {
                (receipt.url, receipt.memo.may_return) = (Some(post.url.to_string()), false);
                // The baseline stays, so that the next update asks before it overwrites an edit.
                let memo = &mut receipt.memo.post;
                if memo.owners_version.is_some() || !memo.may_replace(&post.version) {
                    memo.owners_version = Some(post.version.clone());
                }
                Seen::Current
            }
            Standing::Arrived { by_owner } => {
                receipt.accept(post, by_owner);
                Self::remark_on(errand.item.article.post, post, by_owner);
                Seen::Current
            }
            Standing::Edited(edit) => Seen::Foreign(Problem::new(
                format!(
                    "{} has been edited on {site} (version {}){opening}",
                    post.editor,
                    edit.short(6)
                ),
                "Copy what you want to keep into article.md and write `state: retry`; \
                 `approved` overwrites the edit",
            )),
            Standing::Outdated if opens_up => Seen::Foreign(Problem::new(
                format!(
                    "only some readers can see {}, and the update would open it to everyone",
                    post.url
                ),
                "Edit it on the site instead, or write `approved` to open it",
            )),
            Standing::Outdated => Seen::Outdated,
            Standing::Unpublished => Seen::Absent,
            Standing::TakenDown => Seen::Withdrawn,
            Standing::Scheduled => {
                return Err(Stop::Handover(Problem::new(
                    format!("it has been scheduled on {site} ({})", post.editor),
                    "The desk goes on by itself once it is published",
                )));
            }
        })
    }

    /// Notes in the history how a post that has just gone live differs from what was meant.
    fn remark_on(article: Post<'_>, post: &Remote, by_owner: bool) {
        let (log, site) = (|what| article.package.log(what), S::TARGET);
        if by_owner {
            log(format!("{site}: finished by hand; that version is now the baseline"));
        }
        let tags = article.revision.tags.len();
        if let Some(kept) = post.tags.as_ref().map(BTreeSet::len).filter(|kept| *kept < tags) {
            log(format!("{site}: the post shows {kept} of the {tags} tags"));
        }
    }

    /// Decides what the account's other posts mean for an article that has no live post on record.
    fn weigh(errand: &mut Job<'_, 'a, S>, mut found: LookAlikes) -> Result<Seen, Stop> {
        let Errand { item: task, receipt, package, .. } = errand;
        let doubt = |what, others: &[_], then: &str| {
            Account::<S>::doubt(task.article.post, what, others, then)
        };
        let none =
            format!("If it has none, run `henshubu adopt {} {} --none`", package.id(), S::TARGET);
        Ok(match (found.twins.as_slice(), found.sleepers.as_slice()) {
            ([twin], _) => {
                receipt.point_to(Some(twin.id.clone()));
                (receipt.url, receipt.memo.quiet) = (Some(twin.url.to_string()), true);
                receipt.memo.others.extend(found.ids().into_iter().filter(|id| *id != twin.id));
                receipt.save()?;
                package.log(format!(
                    "{}: adopted {}, which has this title and text",
                    S::TARGET,
                    twin.url
                ));
                task.post = Some(twin.clone());
                Self::judge(errand, twin)?
            }
            ([_, _, ..], _) => {
                let then = "Or delete all but one, and write `state: retry`";
                Seen::Unknown(doubt("several posts have this title and text", &found.twins, then))
            }
            _ if !found.rivals.is_empty() || !found.unread.is_empty() => {
                task.others = found.ids();
                let what = "the account has a post with this title and other text, or the reverse";
                let then = "`approved` publishes this as another post, without notifying anyone";
                Seen::Foreign(doubt(what, &found.rivals, then))
            }
            (_, [_, ..]) if task.post.is_none() => {
                let what =
                    "the account has this article as a draft, which you may have unpublished";
                let then = "`approved` publishes that draft, without notifying anyone";
                found.sleepers.truncate(1);
                task.post = found.sleepers.first().cloned();
                Seen::Foreign(doubt(what, &found.sleepers, then))
            }
            _ if found.was_published && !receipt.memo.may_return => Seen::Unknown(Problem::new(
                "it was published here before, its receipt is lost, and the post cannot be found",
                format!(
                    "Run `henshubu adopt {} {} URL` with its address. {none}",
                    package.id(),
                    S::TARGET
                ),
            )),
            _ => {
                if task.post.is_none() && receipt.memo.creating {
                    task.post = found.blanks.into_iter().next();
                }
                Seen::Absent
            }
        })
    }
}
