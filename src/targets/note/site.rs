//! note's side of the protocol that it shares with Substack.

use std::collections::BTreeSet;

use secrecy::SecretString;
use serde::Serialize;
use url::Url;

use super::{reading, tags};
use crate::cx::Cx;
use crate::desk::secrets::Secret;
use crate::desk::settings::sites;
use crate::hash::Digest;
use crate::package::Package;
use crate::package::revision::Revision;
use crate::problem::Problem;
use crate::readable::{self, Expected};
use crate::render::{Embed, EmbedRequest};
use crate::services::note::model::{Item, Magazine, Names, Note, Page};
use crate::services::note::{Client, EDITOR, Release, Text};
use crate::services::session::{self, Failure, Session, Upload};
use crate::stop::Stop;
use crate::target::Target;
use crate::targets::account::{
    self, Draft, ListPage, Listed, Remote, Sending, Site, Status, Version,
};
use crate::text;

/// How far the public list is read for a duplicate.
const PUBLIC_PAGES: usize = 5;

pub struct NoteSite<'a> {
    settings: &'a sites::Note,
    client: Client,
}

/// What only publishing can set.
pub struct Filing {
    tags: Vec<String>,
    magazines: Vec<Magazine>,
}

impl<'a> NoteSite<'a> {
    /// The account in `settings`, reached with `cookie` or else the stored login.
    pub fn new(settings: &'a sites::Note, cookie: Option<SecretString>) -> Self {
        let session = Session::new(Self::TARGET, cookie, Secret::NoteSession, settings.pace.0);
        Self { settings, client: Client { base: settings.base_url(), session } }
    }

    fn remote(&self, note: Note, status: Status) -> Remote {
        let Names { id: number, key } = note.names.clone();
        let read = |title: &Option<String>, body: &Option<String>| {
            let title = title.as_ref().or(note.name.as_ref()).map_or("", String::as_str);
            reading::version(title, body.as_deref().unwrap_or_default())
        };
        let saved = note.note_draft.as_ref().map(|draft| read(&draft.name, &draft.body));
        let (version, pending) = match saved {
            Some(saved) if status != Status::Live => (saved, None),
            saved => (read(&note.name, &note.body), saved.filter(|_| note.has_draft == Some(true))),
        };
        let tags: BTreeSet<_> = note.tags().map(text::fold).collect();
        let magazines: BTreeSet<_> = note.belonging_magazine_keys.iter().flatten().collect();
        let cover = note.eyecatch.as_deref().and_then(|url| url.split('?').next());
        let usual =
            || session::below(&self.client.base, &format!("{}/n/{key}", self.settings.account));
        let mut editor = Url::parse(EDITOR).expect("a valid address");
        editor.set_path(&format!("notes/{key}/edit/"));
        editor.set_query((status == Status::Live).then_some("draft_reedit=true"));
        Remote {
            was_live: status == Status::Live || note.publish_at.is_some(),
            restricted: note.price.unwrap_or_default() > 0 || note.is_limited == Some(true),
            url: note.note_url.as_deref().and_then(account::web_address).unwrap_or_else(usual),
            trimmings: Digest::of_json(&(&tags, magazines, cover, note.price)),
            tags: Some(tags),
            id: key,
            number,
            status,
            editor,
            version,
            pending,
        }
    }
}

impl Site for NoteSite<'_> {
    const TARGET: Target = Target::Note;
    const SHELVES: usize = 1;
    type Login = ();
    type Filing = Filing;

    fn destination(&self) -> String {
        self.settings.destination()
    }

    fn announces(&self, _: &Revision) -> bool {
        true
    }

    fn options(revision: &Revision) -> impl Serialize {
        &revision.note
    }

    fn restricts(_: &Revision) -> bool {
        false
    }

    fn version(text: Draft<'_>) -> Version {
        reading::version(text.title, text.body)
    }

    fn page(url: Url, revision: &Revision) -> Expected {
        Expected { cover: true, ..Expected::new(url, readable::Site::note(), &revision.title) }
    }

    fn name_in(url: &Url) -> Option<String> {
        account::segment_after(url, &["n", "notes"])
    }

    fn prove_login(&self, cx: &Cx) -> Result<(), Stop> {
        let (user, account) = (self.client.current_user(cx)?.urlname, &self.settings.account);
        if account.is(&user) {
            return Ok(());
        }
        Err(self
            .client
            .session
            .logged_out(&format!("the login is that of {user}, not of {account}")))
    }

    fn list(&self, _shelf: usize, page: usize, cx: &Cx) -> Result<ListPage, Stop> {
        Ok(list_page(self.client.list(page + 1, cx)?))
    }

    fn newest_public(&self, cx: &Cx) -> Result<Vec<Listed>, Stop> {
        let (account, mut posts) = (self.settings.account.to_string(), Vec::new());
        for number in 1..=PUBLIC_PAGES {
            let page = list_page(self.client.public_list(&account, number, cx)?);
            posts.extend(page.posts);
            if page.is_last {
                break;
            }
        }
        Ok(posts)
    }

    fn get(&self, (): &(), key: &str, cx: &Cx) -> Result<Option<Remote>, Stop> {
        let is_ours =
            |note: &Note| note.user.as_ref().is_none_or(|it| self.settings.account.is(&it.urlname));
        let Some(note) = session::found(self.client.note(key, cx))?.filter(is_ours) else {
            return Ok(None);
        };
        let status = match note.status.as_str() {
            "draft" | "" => Status::Draft,
            "reserved" => Status::Scheduled,
            "published" => Status::Live,
            "deleted" => return Ok(None),
            other => {
                return Err(Stop::Unknown(Problem::new(
                    format!("the note {key} is `{other}`, which the desk does not know"),
                    "Publish or delete it on note, then write `state: retry`",
                )));
            }
        };
        Ok(Some(self.remote(note, status)))
    }

    fn wants_challenge(&self, cx: &Cx) -> Result<bool, Stop> {
        Ok(self.client.wants_challenge(cx)?)
    }

    fn file(&self, revision: &Revision, package: &Package, cx: &Cx) -> Result<Filing, Stop> {
        let wanted = &revision.note.magazines;
        let own = if wanted.is_empty() { Vec::new() } else { self.client.magazines(cx)? };
        let find = |name: &String| match own.iter().find(|magazine| magazine.key == *name) {
            Some(magazine) => Ok(magazine.clone()),
            None => account::named("magazine", name, &own, |magazine| &magazine.name).cloned(),
        };
        let magazines = wanted.iter().map(find).collect::<Result<_, _>>()?;
        let tags = tags::make_valid(&revision.tags);
        if !tags.changes.is_empty() {
            package.log(format!("note: {}", tags.changes.join("; ")));
        }
        Ok(Filing { tags: tags.valid, magazines })
    }

    fn left_to_add(filing: &Filing) -> Option<String> {
        let tags = filing.tags.iter().map(|tag| format!("#{tag}"));
        let magazines = filing.magazines.iter().map(|it| format!("the magazine {}", it.name));
        Some(tags.chain(magazines).collect::<Vec<_>>().join(", ")).filter(|all| !all.is_empty())
    }

    fn create(&self, (): &(), title: &str, cx: &Cx) -> Result<String, Stop> {
        Ok(self.client.create(title, cx)?.key)
    }

    fn upload(&self, picture: Upload<'_>, cx: &Cx) -> Result<String, Failure> {
        self.client.upload(picture, cx)
    }

    fn card(&self, post: &Remote, wanted: &EmbedRequest, cx: &Cx) -> Result<Option<Embed>, Stop> {
        let key = self.client.embed(&post.id, &wanted.url, wanted.service, cx)?;
        Ok(key.map(|key| Embed { service: wanted.service.to_owned(), key }))
    }

    fn set_cover(&self, post: &Remote, cover: Upload<'_>, cx: &Cx) -> Result<(), Failure> {
        self.client.set_cover(post.number, cover, cx)
    }

    fn fill(&self, post: &Remote, text: Draft<'_>, cx: &Cx) -> Result<(), Failure> {
        self.client.save_draft(post.number, Text { title: text.title, html: text.body }, cx)
    }

    fn publish(&self, sending: &Sending<'_, Filing>, cx: &Cx) -> Result<(), Failure> {
        let Sending { post, revision, filing, body, announce } = sending;
        let magazines: Vec<_> = filing.magazines.iter().map(|it| it.key.clone()).collect();
        self.client.publish(
            &Names { id: post.number, key: post.id.clone() },
            Text { title: &revision.title, html: body },
            Release { tags: &filing.tags, magazines: &magazines, notify: *announce },
            cx,
        )
    }

    fn unpublish(&self, post: &Remote, cx: &Cx) -> Result<(), Failure> {
        self.client.unpublish(&post.id, cx)
    }

    fn delete_draft(&self, post: &Remote, cx: &Cx) -> Result<(), Stop> {
        Ok(self.client.delete_draft(post.number, cx)?)
    }
}

fn list_page(page: Page) -> ListPage {
    let listed = |item: Item| {
        let title =
            item.name.filter(|name| !name.is_empty()).or(item.note_draft.and_then(|it| it.name));
        Listed { id: item.key, title: title.unwrap_or_default(), slug: None }
    };
    ListPage {
        is_last: page.notes.is_empty() || page.is_last_page == Some(true),
        total: page.total_count,
        posts: page.notes.into_iter().map(listed).collect(),
    }
}
