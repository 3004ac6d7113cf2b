//! The outcome of a page check.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::problem::Problem;

/// What a check found at one address.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    /// Whether there are no defects.
    pub readable: bool,
    /// What stands in a reader's way.
    pub defects: Vec<Defect>,
    /// What the browser saw, if one was used.
    #[serde(skip)]
    pub screenshots: Option<Screenshots>,
}

impl Report {
    pub(super) fn new(defects: Vec<Defect>, screenshots: Option<Screenshots>) -> Self {
        Self { readable: defects.is_empty(), defects, screenshots }
    }

    /// Adds a defect that the page itself does not show, such as a duplicate post.
    pub fn add(&mut self, defect: Defect) {
        self.readable = false;
        self.defects.push(defect);
    }
}

/// The page as JPEG, at each width.
#[derive(Clone, PartialEq, Eq)]
pub struct Screenshots {
    /// At 1280 pixels.
    pub desktop: Vec<u8>,
    /// At 390 pixels.
    pub mobile: Vec<u8>,
}

impl fmt::Debug for Screenshots {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "JPEGs of {} and {} bytes", self.desktop.len(), self.mobile.len())
    }
}

/// One thing that is wrong with a page.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Defect {
    /// What sort of thing.
    pub kind: Kind,
    /// Where it was seen. What is found without a browser counts as seen on the desktop.
    pub viewport: Viewport,
    /// The particulars. A page that has not changed gives the same words each time.
    pub detail: String,
}

impl Defect {
    /// The defect as a finding for the owner.
    pub fn problem(&self) -> Problem {
        Problem::new(self.to_string(), self.kind.remedy())
    }
}

impl fmt::Display for Defect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}): {}", self.kind.name(), self.viewport.name(), self.detail)
    }
}

/// The sorts of defect.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// The address leads to an error, a list, or another article.
    WrongPage,
    /// Some of the text is absent, hidden or cut off.
    Truncated,
    /// A picture is absent or cannot be shown.
    MissingImage,
    /// The cover is shown twice.
    DoubleCover,
    /// Text lies under other text or under a box.
    Overlap,
    /// The page is wider than the screen.
    HorizontalScroll,
    /// Markdown that should have become formatting is shown as it was typed.
    RawMarkdown,
    /// The account has the article more than once.
    DuplicatePost,
}

impl Kind {
    /// The name that reports use.
    pub fn name(self) -> &'static str {
        match self {
            Self::WrongPage => "wrong_page",
            Self::Truncated => "truncated",
            Self::MissingImage => "missing_image",
            Self::DoubleCover => "double_cover",
            Self::Overlap => "overlap",
            Self::HorizontalScroll => "horizontal_scroll",
            Self::RawMarkdown => "raw_markdown",
            Self::DuplicatePost => "duplicate_post",
        }
    }

    fn remedy(self) -> &'static str {
        match self {
            Self::WrongPage => "Check the site's address, and that its build succeeded",
            Self::Truncated => "Compare the screenshots with the article",
            Self::MissingImage => "Check that the site serves every picture",
            Self::DoubleCover => "Take the cover out of the body, or out of the theme",
            Self::Overlap | Self::HorizontalScroll => "Look at the screenshots, and mend the theme",
            Self::RawMarkdown => "Write that passage in a form that the site understands",
            Self::DuplicatePost => "Delete the extra post on the site",
        }
    }
}

/// The screens that a page is read on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Viewport {
    /// 1280 pixels wide.
    Desktop,
    /// A phone, 390 pixels wide.
    Mobile,
}

impl Viewport {
    /// The name that reports and screenshots use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Desktop => "desktop",
            Self::Mobile => "mobile",
        }
    }
}
