//! Breaking a title into lines, and choosing its size.
//!
//! Every gap between two glyphs has a cost of breaking there. For each size, the cheapest even
//! lines are found; the size that is largest for the least cost wins.

use std::ops::Range;
use std::sync::LazyLock;

use serde::Serialize;

use super::glyphs::Glyph;

/// The box that the title is set in, in pixels.
const WIDTH: f32 = 1072.0;
const HEIGHT: f32 = 350.0;
/// The smallest holds the longest title allowed.
const SIZES: [u16; 16] = [124, 112, 102, 92, 84, 78, 72, 66, 60, 54, 48, 42, 36, 32, 28, 24];
const LEADING: f32 = 1.36;

const OPENING: &str = "（「『【〈《〔［｛";
const NEVER_LAST: &str = "([{“‘#＃$￥";
const NEVER_FIRST: &str =
    "ぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮヵヶーゝゞヽヾ々・…‥〜～%％)]}”’";
/// Never first either, and the best place for a line to end.
const PAUSES: &str = "、。，．：；！？）」』】〉》〕］｝｜―—–,.:;!?";

static PHRASES: LazyLock<budouy::Parser> =
    LazyLock::new(budouy::model::load_default_japanese_parser);

/// A title as it is set.
#[derive(Debug, Serialize)]
pub(super) struct Block {
    pub size: u16,
    pub lines: Vec<Line>,
}

/// A line, placed from the middle of the box's left edge.
#[derive(Debug, Serialize)]
pub(super) struct Line {
    pub text: String,
    pub x: i32,
    /// Its baseline.
    pub y: i32,
}

pub(super) fn set(glyphs: &[Glyph]) -> Block {
    let costs = break_costs(glyphs);
    let (size, ranges) = SIZES
        .into_iter()
        .map(|size| (size, wrap(glyphs, &costs, WIDTH / f32::from(size))))
        .map(|(size, ranges)| (demerits(glyphs, &costs, size, &ranges), size, ranges))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, size, ranges)| (size, ranges))
        .expect("there are sizes");
    let em = f32::from(size);
    let middle = (ranges.len() as f32 - 1.0) / 2.0;
    let line = |(index, range): (usize, Range<usize>)| {
        let text = Glyph::text_of(&glyphs[range]).trim().to_owned();
        // A full-width opening bracket is half blank, and would look indented.
        let hang = if text.starts_with(|c| OPENING.contains(c)) { -0.5 } else { 0.0 };
        let baseline = (index as f32 - middle) * LEADING + 0.37;
        Line { text, x: (hang * em) as i32, y: (baseline * em) as i32 }
    };
    Block { size, lines: ranges.into_iter().enumerate().map(line).collect() }
}

/// The cost of beginning a line with each glyph.
fn break_costs(glyphs: &[Glyph]) -> Vec<f32> {
    let phrases = PHRASES.parse_boundaries(&Glyph::text_of(glyphs));
    let mut costs = vec![0.0];
    let (mut offset, mut pause) = (0, false);
    for pair in glyphs.windows(2) {
        offset += pair[0].text.chars().count();
        let before = pair[0].text.chars().last().unwrap_or_default();
        let after = pair[1].text.chars().next().unwrap_or_default();
        pause = PAUSES.contains(before) || (pause && before.is_whitespace());
        let forbidden = after.is_whitespace()
            || (PAUSES.contains(after) && !(after == '.' && before == ' '))
            || NEVER_FIRST.contains(after)
            || NEVER_LAST.contains(before)
            || OPENING.contains(before);
        let in_word = before.is_ascii_graphic() && after.is_ascii_graphic();
        costs.push(match before {
            _ if forbidden => 100.0,
            '-' | '/' | '_' if in_word => 0.8,
            _ if in_word => 6.0,
            _ if pause => 0.0,
            _ if before.is_whitespace() || OPENING.contains(after) => 0.2,
            _ if phrases.contains(&offset) && !(is_kanji(before) && is_kanji(after)) => 0.25,
            _ if phrases.contains(&offset) => 0.9,
            _ => 2.0,
        });
    }
    costs
}

/// The phrase model sometimes cuts a word of two kanji in half.
fn is_kanji(c: char) -> bool {
    ('\u{4E00}'..='\u{9FFF}').contains(&c)
}

/// The cheapest lines of at most `room` ems. Squaring what each leaves over evens them out.
fn wrap(glyphs: &[Glyph], costs: &[f32], room: f32) -> Vec<Range<usize>> {
    // For each number of glyphs: the least cost of setting them, and where the last line starts.
    let mut best = vec![(0.0, 0)];
    for end in 1..=glyphs.len() {
        let cheapest = (0..end)
            .rev()
            .map(|start| (start, 1.0 - width(&glyphs[start..end]) / room))
            .take_while(|&(start, spare)| spare >= 0.0 || start + 1 == end)
            .map(|(start, spare)| (best[start].0 + costs[start] + 1.0 + spare * spare, start))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        best.extend(cheapest);
    }
    let ends = std::iter::successors(Some(glyphs.len()), |&end| Some(best[end].1));
    let mut lines: Vec<_> = ends.take_while(|&end| end > 0).map(|end| best[end].1..end).collect();
    lines.reverse();
    lines
}

/// How poor a setting is: too tall, small, ragged or badly broken.
fn demerits(glyphs: &[Glyph], costs: &[f32], size: u16, lines: &[Range<usize>]) -> f32 {
    let (em, count) = (f32::from(size), lines.len() as f32);
    let overflow = (((count - 1.0) * LEADING + 1.0) * em - HEIGHT).max(0.0);
    let widths = || lines.iter().map(|line| width(&glyphs[line.clone()]));
    let ragged = 1.0 - widths().fold(f32::MAX, f32::min) / widths().fold(f32::EPSILON, f32::max);
    let breaks: f32 = lines.iter().map(|line| costs[line.start] + 0.2).sum();
    overflow * 1e4 + 150.0 / em + ragged * ragged + breaks
}

fn width(line: &[Glyph]) -> f32 {
    match line {
        [first, .., last] if last.text.trim().is_empty() => last.start - first.start,
        [first, .., last] => last.end - first.start,
        [only] => only.end - only.start,
        [] => 0.0,
    }
}
