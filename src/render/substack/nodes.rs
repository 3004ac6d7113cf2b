//! The nodes and marks that Substack's editor knows, as its JSON spells them.
//!
//! The server stores any JSON at all, and the editor crashes on what it does not know, so nothing
//! outside these types is ever written.

use std::borrow::Cow;

use serde::Serialize;

/// A node of a ProseMirror document.
#[derive(Serialize)]
pub struct Node<'a> {
    #[serde(flatten)]
    pub kind: Kind<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub content: Vec<Node<'a>>,
    #[serde(skip_serializing_if = "str::is_empty")]
    pub text: Cow<'a, str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Mark<'a>>,
}

/// A node's type, with its attributes.
#[derive(Serialize)]
#[serde(
    tag = "type",
    content = "attrs",
    rename_all = "snake_case",
    rename_all_fields = "camelCase"
)]
pub enum Kind<'a> {
    Paragraph,
    Heading {
        level: u8,
    },
    Text,
    HardBreak,
    BulletList,
    OrderedList {
        start: u64,
        order: u64,
    },
    ListItem,
    Blockquote,
    HorizontalRule,
    HighlightedCodeBlock {
        language: String,
    },
    #[serde(rename = "captionedImage")]
    CaptionedImage,
    Image2(Box<Image<'a>>),
    Caption,
    #[serde(rename = "footnoteAnchor")]
    FootnoteAnchor {
        number: usize,
    },
    Footnote {
        number: usize,
    },
    LatexBlock {
        persistent_expression: &'a str,
        dirty: bool,
    },
    Latex {
        expression: &'a str,
        persistent_expression: &'a str,
    },
}

impl<'a> Kind<'a> {
    /// The node of this kind that holds `content`.
    pub fn of(self, content: impl IntoIterator<Item = Node<'a>>) -> Node<'a> {
        Node {
            kind: self,
            content: content.into_iter().collect(),
            text: "".into(),
            marks: Vec::new(),
        }
    }
}

/// The attributes of a picture. The editor wants all of them, null where they are unknown.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Image<'a> {
    pub src: &'a str,
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub resize_width: Option<u32>,
    pub bytes: Option<u64>,
    #[serde(rename = "type")]
    pub mime: Option<&'a str>,
    pub alt: Option<&'a str>,
    pub title: Option<&'a str>,
    pub href: Option<&'a str>,
    pub image_size: &'static str,
    pub fullscreen: Option<bool>,
    pub src_no_watermark: Option<&'a str>,
    pub below_the_fold: bool,
    pub top_image: bool,
    pub internal_redirect: Option<&'a str>,
}

/// A mark on text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(tag = "type", content = "attrs", rename_all = "snake_case")]
pub enum Mark<'a> {
    Strong,
    Em,
    Code,
    Strikethrough,
    Superscript,
    Subscript,
    Link { href: &'a str },
}
