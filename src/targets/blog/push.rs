//! Publishing and withdrawing as an effect: many errands, one commit, one push.

use serde::{Deserialize, Serialize};

use super::allowance::Tally;
use super::content::{self, Content};
use super::draft::{Draft, Objection, Objections};
use super::entry::{self, Placed, Spot};
use super::table::Stored;
use super::traces::Traces;
use super::{Blog, Form};
use crate::cx::Cx;
use crate::once::{Effect, Errand, Seen};
use crate::package::revision::Revision;
use crate::problem::Problem;
use crate::services::git::{Advance, Branch, Changes, Snapshot};
use crate::stop::Stop;

/// How often a commit is built again because someone else pushed first.
const RACES: usize = 5;

/// What a receipt remembers of the blog.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Memo {
    /// Where the post is, or last was.
    pub spot: Option<Spot>,
    /// What would show that a generator's page is still that of the revision before.
    #[serde(default)]
    pub traces: Traces,
}

/// What is wanted for one article.
pub struct Wish<'a> {
    revision: &'a Revision,
    /// The post, or `None` to take it down.
    content: Option<Content>,
    /// What the last look objected to. The desk acts only once a person has accepted all of it.
    objections: Objections,
}

impl<'a> Wish<'a> {
    /// That the article of `revision` be on the blog with this content, or with none that it be gone.
    pub fn new(revision: &'a Revision, content: Option<Content>) -> Self {
        Self { revision, content, objections: Objections::new() }
    }
}

/// One article's errand.
pub type Job<'a, 'b> = Errand<'a, Wish<'b>, Memo>;

/// How an errand could be carried out on a draft.
struct Plan {
    old: Option<Placed>,
    spot: Option<Spot>,
    objections: Objections,
}

/// Pushes to a branch.
pub struct Push<'a, 'repo> {
    blog: &'a Blog<'a>,
    branch: &'repo Branch,
    /// The branch as fetched, or as the last push left it.
    base: Snapshot<'repo>,
}

impl<'b> Effect for Push<'b, '_> {
    type Item = Wish<'b>;
    type Memo = Memo;

    fn look(&mut self, job: &mut Job<'_, 'b>, cx: &Cx) -> Result<Seen, Stop> {
        let mut draft = Draft::on(self.blog, &self.base)?;
        if self.is_done(&mut draft, job)? {
            return Ok(Seen::Current);
        }
        let Plan { old, spot, mut objections } = self.plan(&mut draft, job, cx)?;
        draft.relist(old.as_ref(), job.item.content.as_ref().zip(spot.as_ref()))?;
        objections.extend(draft.list_objections()?);
        job.item.objections = objections;
        Ok(match (job.item.objections.is_empty(), old) {
            (false, _) => Seen::Foreign(self.finding(&job.item.objections, spot.as_ref())),
            (true, Some(_)) => Seen::Outdated,
            (true, None) => Seen::Absent,
        })
    }

    fn prepare(&mut self, job: &mut Job<'_, 'b>, cx: &Cx) -> Result<(), Stop> {
        let Some(content) = &job.item.content else { return Ok(()) };
        let (revision, base) = (job.item.revision, &self.base);
        if let Some(settings) = self.blog.settings {
            let tally = Tally::of(base)?;
            tally.wait_for_turn(settings.builds_per_month.get(), cx.now())?;
            if job.receipt.memo.spot.is_none() {
                self.blog.check_room(tally.files + 1 + content::pictures(revision).count())?;
            }
        }
        // What is wrong with one article must come out here, where it stops no other.
        if let Form::Bundles(bundles) = self.blog.form {
            bundles
                .index(content, &content.card.slug, content.card.date)
                .map_err(Stop::Handover)?;
            let memo = &mut job.receipt.memo;
            let page = memo.spot.as_ref().map(|it| self.blog.path(&it.slug, self.blog.page_name()));
            let old = page.map(|page| base.bytes(&page)).transpose()?.flatten().unwrap_or_default();
            memo.traces =
                Traces::of(&String::from_utf8_lossy(&old), revision, &revision.document()?);
        } else {
            self.blog.theme()?;
        }
        content::pictures(revision)
            .try_for_each(|picture| Ok(picture.read(job.package.folder()).map(drop)?))
    }

    fn act(&mut self, jobs: &mut [&mut Job<'_, 'b>], cx: &Cx) -> Result<(), Stop> {
        for _ in 0..RACES {
            let mut batch = jobs.len();
            // Together, posts can reach a list's page that none of them touches alone.
            let (changes, done) = loop {
                match self.stage(&mut jobs[..batch], cx)? {
                    Some(staged) => break staged,
                    None => batch /= 2,
                }
            };
            let advanced = self.branch.advance(&self.base, &changes, &message(&done), cx);
            self.base = self.branch.snapshot()?;
            if advanced? == Advance::Done {
                let passed_over = || Stop::Later("someone changed the blog meanwhile".into());
                return (done.len() == jobs.len()).then_some(()).ok_or_else(passed_over);
            }
        }
        Err(Stop::outage("others keep pushing to the blog first"))
    }
}

impl<'a, 'repo> Push<'a, 'repo> {
    /// Pushes to `branch` of `blog`.
    pub fn to(blog: &'a Blog<'a>, branch: &'repo Branch) -> Result<Self, Stop> {
        Ok(Self { blog, branch, base: branch.snapshot()? })
    }

    /// Whether the blog is as `job` wants it. If so, the receipt learns where the post is.
    fn is_done(&self, draft: &mut Draft<'_, '_>, job: &mut Job<'_, '_>) -> Result<bool, Stop> {
        let entry = draft.posts.get(&entry::key(job.item.revision))?.cloned();
        let Some((hash, post)) = entry.and_then(|it| Some((it.hash, it.post?))) else {
            return Ok(job.item.content.is_none());
        };
        job.receipt.remote_id = Some(post.spot.slug.clone());
        job.receipt.url = Some(self.blog.address(&self.blog.url, &post.spot)?.into());
        job.receipt.memo.spot = Some(post.spot.clone());
        Ok(hash == job.hash && draft.has_page(&post)?)
    }

    fn plan(&self, draft: &mut Draft<'_, '_>, job: &Job<'_, '_>, cx: &Cx) -> Result<Plan, Stop> {
        let (revision, receipt) = (job.item.revision, &job.receipt);
        let entry = draft.posts.get(&entry::key(revision))?.cloned();
        let old = entry.as_ref().and_then(|entry| entry.post.clone());
        if job.item.content.is_none() {
            let objections = draft.post_objections(old.as_ref(), None)?;
            return Ok(Plan { old, spot: None, objections });
        }
        let had = old.as_ref().map(|old| &old.spot).or(receipt.memo.spot.as_ref());
        let wanted = had.map_or(&revision.slug, |had| &had.slug);
        let slug = if old.is_some() { wanted.clone() } else { draft.free_slug(wanted)? };
        let date = match self.blog.form {
            Form::Pages => revision.date,
            Form::Bundles(bundles) => {
                let zone = self.blog.desk.settings().zone();
                bundles.date(revision.date, had.map(|had| had.date), cx.now(), &zone)
            }
        };
        let known = |hash| receipt.intents.iter().chain(&receipt.proof).any(|it| it.hash == hash);
        let removed = match (&entry, &old) {
            (_, Some(old)) => !draft.has_page(old)?,
            (Some(_), None) => false,
            (None, None) => receipt.proof.is_some() && had.is_some(),
        };
        let folder = || self.blog.path(wanted, "");
        let mut objections = draft.post_objections(old.as_ref(), Some((revision, &slug)))?;
        objections.extend((slug != *wanted).then(|| Objection::Taken(folder())));
        objections.extend(entry.filter(|entry| !known(entry.hash)).map(|_| Objection::Ahead));
        objections.extend(removed.then(|| Objection::Removed(wanted.clone())));
        Ok(Plan { old, spot: Some(Spot { slug, date }), objections })
    }

    /// The changes for those `jobs` that meet no new objection, and a line on each. `None` if the
    /// lists meet one.
    fn stage(
        &self,
        jobs: &mut [&mut Job<'_, '_>],
        cx: &Cx,
    ) -> Result<Option<(Changes, Vec<String>)>, Stop> {
        let mut draft = Draft::on(self.blog, &self.base)?;
        let (mut accepted, mut done) = (Objections::new(), Vec::new());
        for job in jobs {
            cx.check()?;
            if self.is_done(&mut draft, job)? {
                continue;
            }
            let Plan { old, spot, objections } = self.plan(&mut draft, job, cx)?;
            if !objections.is_subset(&job.item.objections) {
                continue;
            }
            accepted.extend(job.item.objections.iter().cloned());
            if let Some((content, spot)) = job.item.content.as_ref().zip(spot) {
                done.push(format!(
                    "{} {}",
                    if old.is_some() { "Update" } else { "Publish" },
                    spot.slug
                ));
                draft.publish(
                    (job.item.revision, job.package.folder()),
                    content,
                    spot,
                    job.hash,
                )?;
            } else {
                done.extend(old.map(|old| format!("Withdraw {}", old.spot.slug)));
                draft.withdraw(job.item.revision, job.hash)?;
            }
        }
        if done.is_empty() {
            return Ok(Some((Changes::new(), done)));
        }
        if !draft.list_objections()?.is_subset(&accepted) {
            return Ok(None);
        }
        draft.furnish(&accepted)?;
        Ok(Some((draft.finish(cx)?, done)))
    }

    fn finding(&self, objections: &Objections, spot: Option<&Spot>) -> Problem {
        let mut outcomes: Vec<_> = objections
            .iter()
            .map(|objection| match (objection, spot) {
                (Objection::Taken(_), Some(spot)) => {
                    format!("use {} instead", self.blog.path(&spot.slug, ""))
                }
                (Objection::Ahead | Objection::Removed(_), _) => "publish this revision".into(),
                _ => "replace or delete what is there, which stays in git's history".into(),
            })
            .collect();
        outcomes.dedup();
        let objections: Vec<_> = objections.iter().map(Objection::to_string).collect();
        Problem::new(
            format!("in the blog's repository, {}", objections.join("; ")),
            format!("Nothing was changed there. `approved` would {}", outcomes.join(", and ")),
        )
    }
}

/// Hosts obey directives in a commit's message, so it names slugs and never titles.
fn message(done: &[String]) -> String {
    match done {
        [only] => format!("{only}\n"),
        _ => format!("Change {} posts\n\n{}\n", done.len(), done.join("\n")),
    }
}
