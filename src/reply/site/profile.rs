//! A site's addresses, selectors and labels: `templates/replies/<site>.yaml`.

use serde::{Deserialize, Serialize};
use url::Url;

use crate::desk::settings::production::Address;
use crate::desk::settings::replies::Replies;
use crate::desk::templates::Templates;
use crate::hash::Digest;
use crate::problem::Problem;
use crate::services::mail::Mail;
use crate::{text, yaml};

/// Where things are on a site.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    base_url: Address,
    #[serde(deserialize_with = "jiff::fmt::serde::tz::required::deserialize")]
    pub(super) timezone: jiff::tz::TimeZone,
    paths: Paths,
    pub(super) selectors: Selectors,
    pub(super) labels: Labels,
    mail: Notifications,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Paths {
    login: String,
    inbox: String,
    inbox_page: String,
    message: String,
    threads: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Selectors {
    inbox: String,
    row_link: String,
    row: String,
    thread: String,
    bubble: String,
    own: String,
    notice: String,
    sender: String,
    body: String,
    time: String,
    r#box: String,
    button: String,
    never: String,
    status: String,
    challenge: String,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Labels {
    pub send: String,
    status: String,
    approved: String,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Notifications {
    sender: String,
    subject: String,
}

impl Profile {
    /// The profile that the settings name, at the address that they give.
    pub fn load(templates: &Templates, settings: &Replies) -> Result<Self, Problem> {
        let mut profile = Self::named(templates, &settings.site)?;
        if let Some(base_url) = &settings.base_url {
            profile.base_url = base_url.clone();
        }
        Ok(profile)
    }

    /// The profile of `site`.
    pub fn named(templates: &Templates, site: &str) -> Result<Self, Problem> {
        let name = format!("replies/{site}.yaml");
        Self::parse(&templates.text(&name)?).map_err(|it| it.in_file(format!("templates/{name}")))
    }

    fn parse(source: &str) -> Result<Self, Problem> {
        let profile: Self = yaml::read(source)?;
        // An empty label would fit a button with no words, or a status that says nothing.
        let Labels { send, status, approved } = &profile.labels;
        if [send, status, approved].iter().any(|label| label.trim().is_empty()) {
            let problem = Problem::new("a label is empty", "Copy each from the site's page");
            return Err(problem.at_line(yaml::line_of(source, "labels")));
        }
        Ok(profile)
    }

    /// The hash of all that tells the messages of `owner` from a client's.
    pub fn recognition(&self, owner: &str) -> Digest {
        let Selectors { thread, bubble, own, notice, sender, .. } = &self.selectors;
        Digest::of_json(&(owner, self.login(), [thread, bubble, own, notice, sender]))
    }

    /// Where the owner logs in.
    pub fn login(&self) -> Url {
        self.at(&self.paths.login)
    }

    /// A page of the message list, counted from 1.
    pub fn inbox(&self, page: usize) -> Url {
        match page {
            1 => self.at(&self.paths.inbox),
            _ => self.at(&format!("{}{page}", self.paths.inbox_page)),
        }
    }

    /// The address that notifications come from.
    pub fn mail_sender(&self) -> &str {
        &self.mail.sender
    }

    /// The messages that a mail points to, if it is a notification.
    pub fn messages_in(&self, mail: &Mail) -> Vec<Url> {
        let mut finder = linkify::LinkFinder::new();
        finder.url_can_be_iri(false);
        let is_notification = text::fold(&mail.subject).contains(&text::fold(&self.mail.subject));
        let links = finder.links(&mail.body).filter(|_| is_notification);
        links.filter_map(|link| self.message(link.as_str())).collect()
    }

    /// The address of the message that a link points to. Only its number is taken from the link,
    /// so that neither a forged mail nor a row can lead the browser anywhere else.
    pub fn message(&self, link: &str) -> Option<Url> {
        let number = self.number_in(&Url::parse(link).ok()?, &self.paths.message)?;
        Some(self.at(&format!("{}{number}", self.paths.message)))
    }

    /// The number and the plain address of the thread that the browser has landed on.
    pub(super) fn thread(&self, landed: &Url) -> Option<(u64, Url)> {
        self.paths.threads.iter().find_map(|prefix| {
            let number = self.number_in(landed, prefix)?;
            Some((number, self.at(&format!("{prefix}{number}"))))
        })
    }

    /// Whether the browser has been sent to log in, or off the site.
    pub(super) fn is_turned_away(&self, landed: &Url) -> bool {
        landed.origin() != self.login().origin() || landed.path().starts_with(&self.paths.login)
    }

    /// Whether the page's text outside the bubbles gives a status, and none but "approved".
    pub(super) fn says_approved(&self, outside_bubbles: &str) -> bool {
        let (text, approved) = (text::fold(outside_bubbles), text::fold(&self.labels.approved));
        let is_approved = |rest: &str| {
            let value = rest.trim_start_matches(|c: char| c == ':' || c.is_whitespace());
            value.split(['(', '\n']).next().is_some_and(|value| value.trim() == approved)
        };
        let label = text::fold(&self.labels.status);
        text.contains(&label) && text.split(&label).skip(1).all(is_approved)
    }

    fn number_in(&self, url: &Url, prefix: &str) -> Option<u64> {
        let digits = url.path().strip_prefix(prefix)?.trim_end_matches('/');
        digits.parse().ok().filter(|_| url.host() == self.login().host())
    }

    fn at(&self, path: &str) -> Url {
        let (path, query) = path.split_once('?').map_or((path, None), |(a, b)| (a, Some(b)));
        let mut url = self.base_url.route(path.trim_start_matches('/'));
        url.set_query(query);
        url
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn profile() -> Profile {
        Profile::named(&Templates::default(), "crowdworks").unwrap()
    }

    #[test]
    fn only_the_whole_word_approves() {
        let says =
            |status| profile().says_approved(&format!("サービス外連絡申請ステータス{status}"));
        assert!(says("： 承認（申請者：佐藤 さん）") && says(":承認") && says("\n承認\n返信"));
        for status in ["： 承認待ち", "： 承認 待ち", "： 未承認", "： 否認（承認）", "："]
        {
            assert!(!says(status), "{status}");
        }
        assert!(!says("： 否認（申請者：サービス外連絡申請ステータス：承認"));
        assert!(!profile().says_approved("承認"));
    }

    #[test]
    fn an_empty_label_is_refused() {
        let source = Templates::default().text("replies/crowdworks.yaml").unwrap();
        let problem = Profile::parse(&source.replace("メッセージを投稿する", "")).unwrap_err();
        assert_eq!(problem.what, "a label is empty");
    }

    #[test]
    fn a_mail_gives_only_message_numbers_on_the_exact_host() {
        let body = "https://crowdworks.jp/messages/12?ref=mailをご覧ください\n\
            https://crowdworks.jp.example.com/messages/13 https://crowdworks.jp@example.com/messages/14\n\
            https://crowdworks.jp/messages/15/delete https://crowdworks.jp/proposal_conditions/16/agree";
        let links = |subject: &str| {
            profile().messages_in(&Mail { subject: subject.into(), body: body.into() })
        };
        assert_eq!(
            links("【クラウドワークス】新着"),
            ["https://crowdworks.jp/messages/12".parse().unwrap()]
        );
        assert_eq!(links("広告"), []);
    }
}
