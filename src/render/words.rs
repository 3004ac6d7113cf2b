//! The few words that a copy adds to the author's, in the article's language.

use crate::document::{Document, Tone};

/// Labels in one language.
pub struct Words {
    tones: [&'static str; 5],
    /// The summary of folded text that has none.
    pub details: &'static str,
    /// What the list of footnotes is called.
    pub footnotes: &'static str,
    /// What the link from a footnote to its mark is called.
    pub back: &'static str,
    /// What stands in the place of a picture that cannot be shown.
    pub picture: &'static str,
    /// What follows a label.
    pub colon: &'static str,
    /// What goes round an aside.
    pub brackets: (&'static str, &'static str),
}

impl Words {
    /// The labels for a document.
    pub fn of(document: &Document) -> &'static Self {
        match document.language() {
            "ja" => &Self {
                tones: ["メモ", "ヒント", "重要", "注意", "警告"],
                details: "詳細",
                footnotes: "脚注",
                back: "本文に戻る",
                picture: "画像",
                colon: "：",
                brackets: ("（", "）"),
            },
            _ => &Self {
                tones: ["Note", "Tip", "Important", "Warning", "Caution"],
                details: "Details",
                footnotes: "Footnotes",
                back: "Back to the text",
                picture: "Picture",
                colon: ": ",
                brackets: (" (", ")"),
            },
        }
    }

    /// The title of a callout that has none.
    pub fn tone(&self, tone: Tone) -> &'static str {
        self.tones[tone as usize]
    }
}
