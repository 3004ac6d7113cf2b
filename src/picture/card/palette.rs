//! The colours of a card, which follow its genre.

use serde::Serialize;

use crate::hash::Digest;
use crate::text;

#[derive(Debug, Serialize)]
pub(super) struct Palette {
    pub name: &'static str,
    /// The ground.
    paper: &'static str,
    /// Patterns, close to the ground in tone.
    tint: &'static str,
    /// The title.
    ink: &'static str,
    accent: &'static str,
}

const fn palette(name: &'static str, [paper, tint, ink, accent]: [&'static str; 4]) -> Palette {
    Palette { name, paper, tint, ink, accent }
}

static INDIGO: Palette = palette("indigo", ["#14284b", "#223d6b", "#fbf8f0", "#f2b544"]);
static PENCIL: Palette = palette("pencil", ["#eceef0", "#d8dde2", "#23292f", "#3f6c94"]);
static VERMILION: Palette = palette("vermilion", ["#f7f1e3", "#e9dec5", "#221d19", "#c8402a"]);
static PLUM: Palette = palette("plum", ["#fdeef0", "#f7d5dd", "#3a1b36", "#cf3470"]);
/// For every other genre. The first is for an article with none.
static OTHERS: [Palette; 6] = [
    palette("pine", ["#123a36", "#1e514b", "#f8f6ec", "#f0c36a"]),
    palette("ink", ["#1c1d22", "#2e3038", "#f7f4ee", "#f07850"]),
    palette("grape", ["#33204d", "#48306a", "#faf6fd", "#f6a9c0"]),
    palette("madder", ["#5c1f25", "#762e34", "#fdf5ec", "#f4c27a"]),
    palette("tea", ["#eff2e2", "#dbe2c3", "#1f2a1b", "#527a2c"]),
    palette("sky", ["#e8f3f7", "#cde3ec", "#10293a", "#11709b"]),
];

impl Palette {
    pub fn of(genre: Option<&str>) -> &'static Self {
        match text::fold(genre.unwrap_or_default().trim()).as_str() {
            "" => &OTHERS[0],
            "photo" | "news" | "cinematic" => &INDIGO,
            "draft" => &PENCIL,
            "editorial" | "painting" | "concept" => &VERMILION,
            "anime" | "character" => &PLUM,
            other => &OTHERS[usize::from(Digest::of(other).bytes()[0]) % OTHERS.len()],
        }
    }
}
