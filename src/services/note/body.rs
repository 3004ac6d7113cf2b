//! The payloads that carry a note's text, with the fields that note wants derived from it.

use scraper::{ElementRef, Html};
use serde_json::{Value, json};

/// A title and a body in note's dialect.
#[derive(Debug, Clone, Copy)]
pub struct Text<'a> {
    /// The title.
    pub title: &'a str,
    /// The body.
    pub html: &'a str,
}

/// What only publishing can set.
#[derive(Debug, Clone, Copy)]
pub struct Release<'a> {
    /// Valid tags, without their `#`.
    pub tags: &'a [String],
    /// The keys of magazines.
    pub magazines: &'a [String],
    /// Whether followers are told.
    pub notify: bool,
}

impl Text<'_> {
    pub(super) fn as_draft(&self) -> Value {
        let measures = Measures::of(self.html);
        json!({
            "name": self.title,
            "body": self.html,
            "body_length": measures.length,
            "index": measures.has_contents,
            "is_lead_form": false,
        })
    }

    /// Every field that note's editor sends for a free note. An empty `separator` or `slug`, or a
    /// null form, has been seen to give a 500, and a null `eyecatch_image_key` clears the cover.
    pub(super) fn as_published(&self, key: &str, release: Release<'_>) -> Value {
        let measures = Measures::of(self.html);
        json!({
            "status": "published",
            "name": self.title,
            "free_body": self.html,
            "pay_body": "",
            "separator": null,
            "price": 0,
            "slug": format!("slug-{key}"),
            "body_length": measures.length,
            "hashtags": release.tags.iter().map(|tag| format!("#{tag}")).collect::<Vec<_>>(),
            "image_keys": measures.image_keys,
            "index": measures.has_contents,
            "magazine_keys": release.magazines,
            "magazine_ids": [],
            "send_notifications_flag": release.notify,
            "disable_comment": false,
            "limited": false,
            "is_refund": false,
            "exclude_from_creator_top": false,
            "exclude_ai_learning_reward": false,
            "author_ids": [],
            "circle_permissions": [],
            "discount_campaigns": [],
            "pro_coupon_keys": [],
            "lead_form": {"is_active": false, "consent_url": ""},
            "line_add_friend": {"is_active": false, "keyword": "", "add_friend_url": ""},
        })
    }
}

#[derive(Debug, PartialEq)]
struct Measures {
    /// The visible text's code points.
    length: usize,
    /// Each picture's file name without its extension, in order.
    image_keys: Vec<String>,
    has_contents: bool,
}

impl Measures {
    fn of(html: &str) -> Self {
        let fragment = Html::parse_fragment(html);
        let root = fragment.root_element();
        let named =
            |name| root.descendent_elements().filter(move |found| found.value().name() == name);
        let image_key = |img: ElementRef<'_>| {
            let file = img.attr("src")?.split('?').next()?.rsplit('/').next()?;
            Some(file.rsplit_once('.').map_or(file, |(stem, _)| stem).to_owned())
        };
        Self {
            length: root.text().flat_map(str::chars).count(),
            image_keys: named("img").filter_map(image_key).collect(),
            has_contents: named("table-of-contents").next().is_some(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_count_nothing_and_an_entity_or_an_emoji_counts_one() {
        let html = "<table-of-contents><br></table-of-contents><p>a&amp;<br>𠮷</p>\
            <figure><img src=\"https://assets.example/img/17-ab.png?w=1\"><figcaption>図</figcaption></figure>";
        let expected = Measures { length: 4, image_keys: vec!["17-ab".into()], has_contents: true };
        assert_eq!(Measures::of(html), expected);
    }
}
