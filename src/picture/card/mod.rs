//! The title card: a cover that needs no GPU, drawn from `templates/card.svg`.

mod glyphs;
mod lines;
mod palette;
#[cfg(test)]
mod tests;

use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;

use self::glyphs::Glyph;
use self::lines::Block;
use self::palette::Palette;
use super::fonts::Fonts;
use super::{COVER_SIZE, encode, svg};
use crate::hash::Digest;
use crate::problem::Problem;
use crate::{limits, text};

/// The template's name in `templates/`.
pub const TEMPLATE: &str = "card.svg";

/// The room for the genre and the byline, in ems of their own size.
const LABEL_EMS: f32 = 19.0;

/// What a card says.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Card<'a> {
    /// The article's title.
    pub title: &'a str,
    /// Its genre, which is shown and chooses the colours.
    pub genre: Option<&'a str>,
    /// A line at the foot, such as the blog's name.
    pub byline: Option<&'a str>,
}

/// A finished card. Its JSON is the record of how it was drawn, without the picture.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Drawn {
    /// The card, 1280 x 670.
    #[serde(skip)]
    pub png: Vec<u8>,
    /// The font family.
    pub font: &'static str,
    /// The size of the title in pixels.
    pub font_size: u16,
    /// The title as it was broken.
    pub lines: Vec<String>,
    /// The name of the colours.
    pub palette: &'static str,
    /// The hash of the template.
    pub template: Digest,
}

/// What the template is given.
#[derive(Serialize)]
struct Context<'a> {
    title: &'a Block,
    genre: Option<String>,
    byline: Option<String>,
    font: &'static str,
    colour: &'static Palette,
    /// From 0 to 255, fixed by the title, so that the cards in a list differ.
    seed: u8,
}

/// The font family that cards are drawn in.
pub fn font() -> Result<&'static str, Problem> {
    Fonts::installed().map(|fonts| fonts.family)
}

/// Draws a card. The same card, template and fonts give the same bytes.
pub fn draw(card: &Card<'_>, template: &str) -> Result<Drawn, Problem> {
    let font = font()?;
    let mut title = glyphs::of(&text::shorten(card.title, limits::TITLE_CHARS))?;
    if title.is_empty() {
        title = glyphs::of("＊ ＊ ＊")?;
    }
    let title = lines::set(&title);
    let colour = Palette::of(card.genre);
    let context = Context {
        title: &title,
        genre: card.genre.map(|genre| label(&genre.to_uppercase())).transpose()?,
        byline: card.byline.map(label).transpose()?,
        font,
        colour,
        seed: Digest::of(card.title).bytes()[0],
    };
    let pixels = fill_in(template, &context)
        .and_then(|source| svg::parse(&source))
        .and_then(|tree| svg::rasterise(&tree, COVER_SIZE))
        .map_err(|problem| Problem {
            remedy: "Correct the template, or remove it to use the built-in one".into(),
            ..problem.in_file(format!("templates/{TEMPLATE}"))
        })?;
    Ok(Drawn {
        png: encode::png(&pixels, None).bytes,
        font,
        font_size: title.size,
        lines: title.lines.into_iter().map(|line| line.text).collect(),
        palette: colour.name,
        template: Digest::of(template),
    })
}

fn fill_in(template: &str, context: &Context<'_>) -> Result<String, Problem> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    // The name turns escaping on, so a title stays text.
    environment
        .render_named_str("card.xml", template, Serde(context))
        .map_err(|error| Problem::new(error.to_string(), "").at_line(error.line()))
}

/// As much of a short text as there is room for.
fn label(label: &str) -> Result<String, Problem> {
    let glyphs = glyphs::of(&text::shorten(label, 100))?;
    let fitting = glyphs.iter().take_while(|glyph| glyph.start < LABEL_EMS).count();
    let cut = if fitting < glyphs.len() { "…" } else { "" };
    Ok(Glyph::text_of(&glyphs[..fitting]) + cut)
}
