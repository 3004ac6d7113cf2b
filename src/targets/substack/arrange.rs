//! All that a post needs besides its text and cover, and the proof that it will not be mailed.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::cx::Cx;
use crate::package::revision::Revision;
use crate::services::session::Failure;
use crate::services::substack::Client;
use crate::stop::Stop;
use crate::targets::account::{self, Remote, Sending};
use crate::text;

/// A revision's section and tags, by Substack's ids.
pub struct Filing {
    section: Value,
    tags: BTreeSet<String>,
}

/// Finds the section, and the tags, making those that the publication lacks. Returns what had to be
/// left out as well.
pub fn file(client: &Client, revision: &Revision, cx: &Cx) -> Result<(Filing, Vec<String>), Stop> {
    let section = match &revision.substack.section {
        Some(name) => {
            account::named("section", name, &client.sections(cx)?, |it| &it.name)?.id.clone()
        }
        None => Value::Null,
    };
    let mut known = if revision.tags.is_empty() { Vec::new() } else { client.tags(cx)? };
    let (mut tags, mut changes) = (BTreeSet::new(), Vec::new());
    for name in revision.tags.iter().map(|tag| tag.trim().trim_start_matches('#')) {
        let is_it = |known: &str| text::fold(known) == text::fold(name);
        let id = match known.iter().find(|tag| is_it(&tag.name)) {
            Some(tag) => tag.id.clone(),
            None => match client.create_tag(name, cx) {
                Ok(tag) => known.push_mut(tag).id.clone(),
                Err(Failure::Refused(words)) => {
                    changes.push(format!("the tag `{name}` is left out ({words})"));
                    continue;
                }
                Err(failure) => return Err(failure.into()),
            },
        };
        tags.insert(id.as_str().map_or_else(|| id.to_string(), Into::into));
    }
    Ok((Filing { section, tags }, changes))
}

/// Sets everything, and reads back the two things that could not be undone after publishing.
pub fn arrange(
    client: &Client,
    sending: &Sending<'_, Filing>,
    attached: &mut BTreeSet<String>,
    cx: &Cx,
) -> Result<(), Failure> {
    let Sending { post, revision, filing, announce, .. } = sending;
    let audience = json!(revision.substack.audience);
    let fields = json!({
        "audience": audience,
        "draft_section_id": filing.section,
        "section_chosen": true,
        "should_send_email": announce,
    });
    client.update(&post.id, &fields, cx)?;
    // A new slug would move a live post at once, and the old address does not redirect.
    if !post.was_live {
        set_slug(client, post, &revision.slug, cx)?;
    }
    let changes: Vec<_> = attached.symmetric_difference(&filing.tags).cloned().collect();
    for tag in changes {
        let on = filing.tags.contains(&tag);
        match client.set_tag(&post.id, &tag, on, cx) {
            Err(Failure::Stop(stop)) => return Err(stop.into()),
            // A refusal most likely means that an earlier call worked, and its reply was lost.
            _ if on => attached.insert(tag),
            _ => attached.remove(&tag),
        };
    }
    let stored = client.post(&post.id, cx)?;
    if stored.should_send_email != Some(*announce) {
        let state = if *announce { "on" } else { "off" };
        return Err(Failure::Refused(format!("email could not be turned {state}")));
    }
    if stored.audience.as_deref() != audience.as_str() {
        return Err(Failure::Refused(format!("the audience could not be set to {audience}")));
    }
    Ok(())
}

/// Any post that has the slug already was looked at and is another article. The id cannot be taken.
fn set_slug(client: &Client, post: &Remote, slug: &str, cx: &Cx) -> Result<(), Failure> {
    let set = |slug: &str| client.update(&post.id, &json!({"slug": slug}), cx);
    match set(slug) {
        Err(Failure::Refused(_)) => set(&format!("{slug}-{}", post.id)),
        other => other,
    }
}
