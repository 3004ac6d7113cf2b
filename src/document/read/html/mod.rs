//! Raw HTML, read into the tree and never passed through.
//!
//! An element may open in one piece of HTML and close in a later one, with Markdown between. So all
//! the parts of one parent are parsed as a single fragment, in which a numbered comment stands for
//! each node that was Markdown.

mod elements;
mod fragment;
mod structures;

use std::collections::HashSet;

use self::elements::Reader;
use self::fragment::Fragment;
use super::node::Node;
use super::{comments, too_deep};
use crate::document::{Inline, Remark};
use crate::limits;
use crate::problem::Problem;

/// A child of a Markdown element.
pub enum Part {
    /// Markdown, already read.
    Node(Node),
    /// A tag within running text, with its line.
    Tag(String, usize),
    /// A block of HTML, with its first line.
    Markup(String, usize),
}

impl Part {
    fn into_node(self) -> Option<Node> {
        match self {
            Self::Node(node) => Some(node),
            Self::Tag(..) | Self::Markup(..) => None,
        }
    }
}

/// The parts with their HTML read. `height` grows by the levels of nesting that the HTML adds.
pub fn read(
    parts: Vec<Part>,
    height: &mut usize,
    remarks: &mut Vec<Remark>,
) -> Result<Vec<Node>, Problem> {
    let line_of_html = |part: &Part| match part {
        Part::Node(_) => None,
        Part::Tag(_, line) | Part::Markup(_, line) => Some(*line),
    };
    let parts = if parts.iter().find_map(line_of_html).is_some() {
        simplify(parts, remarks)
    } else {
        parts
    };
    let Some(line) = parts.iter().find_map(line_of_html) else {
        return Ok(parts.into_iter().filter_map(Part::into_node).collect());
    };
    let mut held = Vec::with_capacity(parts.len());
    let mut fragment = Fragment::default();
    for part in parts {
        match part {
            Part::Node(node) => {
                fragment.hold(held.len());
                held.push(Some(node));
            }
            Part::Tag(html, line) | Part::Markup(html, line) => {
                fragment.add(&html, line, remarks)?
            }
        }
    }
    let parsed = scraper::Html::parse_fragment(&fragment.finish());
    let mut reader = Reader { held, line, depth: 0, deepest: 0, remarks };
    let mut nodes = reader.children(*parsed.root_element());
    *height += reader.deepest;
    if *height > limits::NESTING {
        return Err(too_deep(line));
    }
    // Broken markup, such as an unclosed quote, can swallow a comment. Its text must not be lost.
    nodes.extend(reader.held.into_iter().flatten());
    Ok(nodes)
}

/// Settles what needs no HTML parser: emptied comments, `<br>`, and a tag that is only being talked
/// about, as in "the `<div>` element" or `Vec<T>`.
fn simplify(parts: Vec<Part>, remarks: &mut Vec<Remark>) -> Vec<Part> {
    let closed = tag_names(&parts, true);
    let settle = |part| match part {
        Part::Markup(html, _) | Part::Tag(html, _) if html.trim() == comments::EMPTY => None,
        Part::Tag(html, line) => Some(match fragment::tag_at(&html) {
            Some((name, _)) if name == "br" => Part::Node(Node::Inline(Inline::Break, line)),
            Some((name, false))
                if fragment::is_void(&name) && (html.contains('=') || name == "wbr") =>
            {
                Part::Tag(html, line)
            }
            Some((name, _)) if fragment::is_known(&name) && closed.contains(&name) => {
                Part::Tag(html, line)
            }
            _ => {
                remarks.push(fragment::shown_as_text(&html, line));
                Part::Node(Node::Inline(Inline::Text(html), line))
            }
        }),
        other => Some(other),
    };
    parts.into_iter().filter_map(settle).collect()
}

/// Takes out tags such as a `</details>` that ends a paragraph, which close something outside it.
pub fn take_stray_closers(parts: &mut Vec<Part>) -> Vec<Part> {
    if !parts.iter().any(|part| matches!(part, Part::Tag(..))) {
        return Vec::new();
    }
    let opened = tag_names(parts, false);
    let is_stray = |part: &mut Part| {
        matches!(part, Part::Tag(html, _) if fragment::tag_at(html).is_some_and(|(name, closes)| {
            closes && fragment::is_block(&name) && !opened.contains(&name)
        }))
    };
    parts.extract_if(.., is_stray).collect()
}

/// The names in the closing tags among the parts, or in the opening ones.
fn tag_names(parts: &[Part], closing: bool) -> HashSet<String> {
    let tags = parts.iter().filter_map(|part| match part {
        Part::Tag(html, _) => fragment::tag_at(html),
        _ => None,
    });
    tags.filter(|(_, closes)| *closes == closing).map(|(name, _)| name).collect()
}
