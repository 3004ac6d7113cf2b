//! Substack's side of the protocol that it shares with note.

use std::collections::BTreeSet;

use secrecy::SecretString;
use serde::Serialize;
use serde_json::json;
use url::Url;

use super::arrange::{self, Filing};
use super::reading;
use crate::cx::Cx;
use crate::desk::secrets::Secret;
use crate::desk::settings::sites;
use crate::hash::Digest;
use crate::package::Package;
use crate::package::manifest::Audience;
use crate::package::revision::Revision;
use crate::readable::{self, Expected};
use crate::services::session::{self, Failure, Session, Upload};
use crate::services::substack::model::{Item, Post, Shelf};
use crate::services::substack::{Client, PAGE_SIZE};
use crate::stop::Stop;
use crate::target::Target;
use crate::targets::account::{
    self, Draft, ListPage, Listed, Remote, Sending, Site, Status, Version,
};

/// A post only moves towards the end of this list by itself, so none slips between two readings.
const SHELVES: [Shelf; 3] = [Shelf::Drafts, Shelf::Scheduled, Shelf::Published];

pub struct SubstackSite<'a> {
    settings: &'a sites::Substack,
    client: Client,
}

/// What the profile says.
pub struct Login {
    byline: u64,
    /// Where readers find the publication.
    home: Url,
}

impl<'a> SubstackSite<'a> {
    /// The publication in `settings`, reached with `cookie` or else the stored login.
    pub fn new(settings: &'a sites::Substack, cookie: Option<SecretString>) -> Self {
        let session = Session::new(Self::TARGET, cookie, Secret::SubstackSid, settings.pace.0);
        let client = Client { base: settings.base_url(), account: settings.account_url(), session };
        Self { settings, client }
    }

    fn remote(&self, login: &Login, post: Post) -> Remote {
        let read = |parts: [&Option<String>; 3]| {
            let [title, subtitle, body] = parts.map(|part| part.as_deref().unwrap_or_default());
            reading::version(title, subtitle, body)
        };
        let saved = read([&post.draft_title, &post.draft_subtitle, &post.draft_body]);
        let (status, version, pending) = if post.is_published {
            let live = read([&post.title, &post.subtitle, &post.body]);
            let pending = (saved.whole != live.whole).then_some(saved);
            (Status::Live, live, pending)
        } else if post.schedules.is_some_and(|times| !times.is_empty()) {
            (Status::Scheduled, saved, None)
        } else {
            (Status::Draft, saved, None)
        };
        Remote {
            id: post.id.to_string(),
            number: post.id,
            was_live: post.is_published || post.post_date.is_some() || post.email_sent_at.is_some(),
            restricted: post.audience.as_ref().is_some_and(|audience| audience != "everyone"),
            url: session::below(&login.home, &format!("p/{}", post.slug.unwrap_or_default())),
            editor: session::below(&self.client.base, &format!("publish/post/{}", post.id)),
            trimmings: Digest::of_json(&(post.cover_image, post.audience, post.section_id)),
            tags: None,
            status,
            version,
            pending,
        }
    }
}

impl Site for SubstackSite<'_> {
    const TARGET: Target = Target::Substack;
    const SHELVES: usize = SHELVES.len();
    type Login = Login;
    type Filing = Filing;

    fn destination(&self) -> String {
        self.settings.destination()
    }

    fn announces(&self, revision: &Revision) -> bool {
        self.settings.send_email && revision.substack.send_email != Some(false)
    }

    fn options(revision: &Revision) -> impl Serialize {
        (&revision.substack.section, revision.substack.audience)
    }

    fn restricts(revision: &Revision) -> bool {
        revision.substack.audience != Audience::Everyone
    }

    fn version(text: Draft<'_>) -> Version {
        reading::version(text.title, text.subtitle, text.body)
    }

    /// The cover is only the picture of link previews and lists.
    fn page(url: Url, revision: &Revision) -> Expected {
        let page = Expected::new(url, readable::Site::substack(), &revision.title);
        Expected { paywalled: Self::restricts(revision), ..page }
    }

    fn name_in(url: &Url) -> Option<String> {
        account::segment_after(url, &["p", "post"])
    }

    fn prove_login(&self, cx: &Cx) -> Result<Login, Stop> {
        let (profile, wanted) = (self.client.profile(cx)?, &self.settings.publication);
        let mut own = profile.publication_users.into_iter().filter_map(|role| role.publication);
        let Some(publication) = own.find(|publication| wanted.is(&publication.subdomain)) else {
            let name = profile.name.unwrap_or_default();
            let why = format!("the login is that of {name}, who has no publication {wanted}");
            return Err(self.client.session.logged_out(&why));
        };
        let domain =
            publication.custom_domain.filter(|_| publication.custom_domain_optional != Some(true));
        let home = domain.and_then(|domain| account::web_address(&format!("https://{domain}")));
        Ok(Login { byline: profile.id, home: home.unwrap_or_else(|| self.client.base.clone()) })
    }

    fn list(&self, shelf: usize, page: usize, cx: &Cx) -> Result<ListPage, Stop> {
        let offset = page * PAGE_SIZE;
        let page = self.client.list(SHELVES[shelf], offset, cx)?;
        let total = page.total.filter(|_| page.is_capped != Some(true));
        Ok(ListPage {
            is_last: page.posts.is_empty()
                || total.is_some_and(|all| offset + page.posts.len() >= all),
            posts: page.posts.into_iter().map(listed).collect(),
            total,
        })
    }

    fn newest_public(&self, cx: &Cx) -> Result<Vec<Listed>, Stop> {
        Ok(self.client.newest(cx)?.into_iter().map(listed).collect())
    }

    fn get(&self, login: &Login, id: &str, cx: &Cx) -> Result<Option<Remote>, Stop> {
        if id.parse::<u64>().is_err() {
            return Ok(None);
        }
        let Some(mut post) = session::found(self.client.post(id, cx))? else { return Ok(None) };
        if !post.is_published && post.schedules.is_none() {
            post.schedules = Some(self.client.schedules(id, cx)?);
        }
        Ok(Some(self.remote(login, post)))
    }

    fn file(&self, revision: &Revision, package: &Package, cx: &Cx) -> Result<Filing, Stop> {
        let (filing, changes) = arrange::file(&self.client, revision, cx)?;
        changes.iter().for_each(|change| package.log(format!("substack: {change}")));
        Ok(filing)
    }

    fn create(&self, login: &Login, title: &str, cx: &Cx) -> Result<String, Stop> {
        Ok(self.client.create(title, login.byline, cx)?.to_string())
    }

    fn upload(&self, picture: Upload<'_>, cx: &Cx) -> Result<String, Failure> {
        self.client.upload(picture, cx)
    }

    fn set_cover(&self, post: &Remote, cover: Upload<'_>, cx: &Cx) -> Result<(), Failure> {
        self.client.update(&post.id, &json!({"cover_image": self.upload(cover, cx)?}), cx)
    }

    /// Email goes off with the same call, so that a draft that is left half made cannot be mailed.
    fn fill(&self, post: &Remote, text: Draft<'_>, cx: &Cx) -> Result<(), Failure> {
        let fields = json!({
            "draft_title": text.title,
            "draft_subtitle": text.subtitle,
            "draft_body": text.body,
            "should_send_email": false,
        });
        self.client.update(&post.id, &fields, cx)
    }

    fn arrange(
        &self,
        sending: &Sending<'_, Filing>,
        tags: &mut BTreeSet<String>,
        cx: &Cx,
    ) -> Result<(), Failure> {
        arrange::arrange(&self.client, sending, tags, cx)
    }

    fn publish(&self, sending: &Sending<'_, Filing>, cx: &Cx) -> Result<(), Failure> {
        self.client.publish(&sending.post.id, sending.announce, cx)
    }

    fn unpublish(&self, _: &Remote, _: &Cx) -> Result<(), Failure> {
        Err(Failure::Refused("the only known call would delete it, with its comments".into()))
    }

    fn delete_draft(&self, post: &Remote, cx: &Cx) -> Result<(), Stop> {
        Ok(self.client.delete(&post.id, cx)?)
    }
}

fn listed(item: Item) -> Listed {
    let title = item.title.filter(|title| !title.is_empty()).or(item.draft_title);
    Listed { id: item.id.to_string(), title: title.unwrap_or_default(), slug: item.slug }
}
