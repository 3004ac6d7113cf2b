//! Ways through the tree.

use std::borrow::Cow;

use super::{Block, BlockKind, Callout, Details, Document, Figure, Heading, Inline, Link};

impl Document {
    /// Every block at any depth in reading order, each before those inside it, and footnotes last.
    pub fn all_blocks(&self) -> Vec<&Block> {
        descend(self.blocks.iter().chain(self.footnotes.iter().flatten()))
    }
}

/// The given blocks, each followed by all that is inside it.
pub(super) fn descend<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> Vec<&'a Block> {
    fn visit<'a>(block: &'a Block, all: &mut Vec<&'a Block>) {
        all.push(block);
        block.bodies().into_iter().flatten().for_each(|inner| visit(inner, all));
    }
    let mut all = Vec::new();
    blocks.into_iter().for_each(|block| visit(block, &mut all));
    all
}

/// Matches the kinds of block that hold one sequence of blocks, however it is borrowed.
macro_rules! with_body {
    ($body:ident) => {
        BlockKind::Quote($body)
            | BlockKind::Callout(Callout { body: $body, .. })
            | BlockKind::Details(Details { body: $body, .. })
    };
}

/// Matches the kinds of block that hold one run of text, however it is borrowed.
macro_rules! with_run {
    ($run:ident) => {
        BlockKind::Paragraph($run)
            | BlockKind::Heading(Heading { text: $run, .. })
            | BlockKind::Callout(Callout { title: $run, .. })
            | BlockKind::Details(Details { summary: $run, .. })
            | BlockKind::Figure(Figure { caption: $run, .. })
    };
}

impl Block {
    /// The sequences of blocks directly inside this one: a quote's body, or each item of a list.
    pub fn bodies(&self) -> Vec<&Vec<Block>> {
        match &self.kind {
            with_body!(body) => vec![body],
            BlockKind::List(list) => list.items.iter().map(|item| &item.blocks).collect(),
            _ => Vec::new(),
        }
    }

    /// [`Self::bodies`], to change.
    pub fn bodies_mut(&mut self) -> Vec<&mut Vec<Block>> {
        match &mut self.kind {
            with_body!(body) => vec![body],
            BlockKind::List(list) => list.items.iter_mut().map(|item| &mut item.blocks).collect(),
            _ => Vec::new(),
        }
    }

    /// This block's own running text: a paragraph's, a title, a caption, or each cell of a table.
    pub fn runs(&self) -> Vec<&Vec<Inline>> {
        match &self.kind {
            with_run!(run) => vec![run],
            BlockKind::Table(table) => {
                table.head.iter().chain(table.rows.iter().flatten()).collect()
            }
            _ => Vec::new(),
        }
    }

    /// [`Self::runs`], to change.
    pub fn runs_mut(&mut self) -> Vec<&mut Vec<Inline>> {
        match &mut self.kind {
            with_run!(run) => vec![run],
            BlockKind::Table(table) => {
                table.head.iter_mut().chain(table.rows.iter_mut().flatten()).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Inline {
    /// The words that this piece holds itself, not those of its children.
    pub fn own_words(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text)
            | Self::Code(text)
            | Self::Math(text)
            | Self::Ruby { base: text, .. } => text.into(),
            Self::Escaped(marker) => marker.to_string().into(),
            Self::Wrap { space: true } => " ".into(),
            Self::Break => "\n".into(),
            _ => "".into(),
        }
    }

    /// Whether it ends a line of the source.
    pub fn ends_line(&self) -> bool {
        matches!(self, Self::Wrap { .. } | Self::Break)
    }

    /// The text inside a style or a link.
    pub fn children(&self) -> &[Inline] {
        match self {
            Self::Styled(_, text) | Self::Link(Link { text, .. }) => text,
            _ => &[],
        }
    }

    /// [`Self::children`], to change.
    pub fn children_mut(&mut self) -> Option<&mut Vec<Inline>> {
        match self {
            Self::Styled(_, text) | Self::Link(Link { text, .. }) => Some(text),
            _ => None,
        }
    }
}

/// Every piece of a run in reading order, each before those inside it.
pub fn flatten(run: &[Inline]) -> impl Iterator<Item = &Inline> {
    let (mut current, mut outer) = (run.iter(), Vec::new());
    std::iter::from_fn(move || {
        loop {
            let Some(inline) = current.next() else {
                current = outer.pop()?;
                continue;
            };
            if !inline.children().is_empty() {
                outer.push(std::mem::replace(&mut current, inline.children().iter()));
            }
            return Some(inline);
        }
    })
}

/// The words of a run, without pictures, readings and footnote marks.
pub fn text_of(run: &[Inline]) -> String {
    flatten(run).map(Inline::own_words).collect()
}

/// Blocks as one run with a line for each, for places that hold nothing but running text.
pub fn run_together(blocks: Vec<Block>) -> Vec<Inline> {
    fn add_lines(mut block: Block, lines: &mut Vec<Vec<Inline>>) {
        match &mut block.kind {
            BlockKind::Code(code) => {
                let all = code.file.iter().map(String::as_str).chain(code.text.lines());
                let written = all.filter(|line| !line.trim().is_empty());
                lines.extend(written.map(|line| vec![Inline::Code(line.into())]));
            }
            BlockKind::Math(tex) => lines.push(vec![Inline::Math(std::mem::take(tex))]),
            BlockKind::Card(url) => lines.push(vec![Inline::Link(Link::bare(url, block.line))]),
            BlockKind::Figure(figure) => lines.push(vec![figure.as_inline()]),
            _ => {}
        }
        lines.extend(block.runs_mut().into_iter().map(std::mem::take));
        let inner = block.bodies_mut().into_iter().flat_map(std::mem::take);
        inner.for_each(|inner| add_lines(inner, lines));
    }
    let mut lines = Vec::new();
    blocks.into_iter().for_each(|block| add_lines(block, &mut lines));
    lines.retain(|line| !line.is_empty());
    lines.join(&Inline::Break)
}

impl Figure {
    /// The figure for a run that is one picture, perhaps in a link, and nothing else.
    pub fn of(run: &[Inline]) -> Option<Self> {
        let is_blank = |inline: &&Inline| match inline {
            Inline::Text(words) => words.trim().is_empty(),
            other => matches!(other, Inline::Wrap { .. }),
        };
        let mut pieces = run.iter().filter(|inline| !is_blank(inline));
        match (pieces.next()?, pieces.next()) {
            (Inline::Picture(picture), None) => {
                Some(Self { picture: picture.clone(), link: None, caption: Vec::new() })
            }
            (Inline::Link(link), None) => {
                Some(Self { link: Some(link.url.clone()), ..Self::of(&link.text)? })
            }
            _ => None,
        }
    }

    /// The picture, in its link if it has one, as running text.
    pub fn as_inline(&self) -> Inline {
        let picture = Inline::Picture(self.picture.clone());
        match &self.link {
            Some(url) => {
                Inline::Link(Link { text: vec![picture], ..Link::bare(url, self.picture.line) })
            }
            None => picture,
        }
    }
}

/// Calls `change` on every run among the blocks, at any depth, with its block's line.
pub fn for_each_run(blocks: &mut [Block], change: &mut impl FnMut(&mut Vec<Inline>, usize)) {
    for block in blocks {
        let line = block.line;
        block.runs_mut().into_iter().for_each(|run| change(run, line));
        block.bodies_mut().into_iter().for_each(|body| for_each_run(body, change));
    }
}

/// Calls `change` on every piece of a run, each before those inside it.
pub fn for_each_inline(run: &mut [Inline], change: &mut impl FnMut(&mut Inline)) {
    for inline in run {
        change(inline);
        if let Some(children) = inline.children_mut() {
            for_each_inline(children, change);
        }
    }
}

/// Takes spaces and line ends off both ends of a run.
pub fn trim(run: &mut Vec<Inline>) {
    while run.pop_if(|last| is_blank(last)).is_some() {}
    let blanks = run.iter().take_while(|inline| is_blank(inline)).count();
    run.drain(..blanks);
    if let Some(Inline::Text(last)) = run.last_mut() {
        last.truncate(last.trim_end_matches(' ').len());
    }
    if let Some(Inline::Text(first)) = run.first_mut() {
        first.drain(..first.len() - first.trim_start_matches(' ').len());
    }
}

pub(super) fn is_blank(inline: &Inline) -> bool {
    match inline {
        Inline::Text(words) => words.trim_start_matches(' ').is_empty(),
        other => other.ends_line(),
    }
}

/// Replaces each node for which `step` returns replacements. Where it returns none, which is the
/// common case, nothing is moved or allocated.
pub fn replace_some<T>(nodes: &mut Vec<T>, mut step: impl FnMut(&mut T) -> Option<Vec<T>>) {
    let first = nodes.iter_mut().enumerate().find_map(|(at, node)| Some((at, step(node)?)));
    let Some((at, replacements)) = first else { return };
    let rest = nodes.split_off(at + 1);
    nodes.pop();
    nodes.extend(replacements);
    for mut node in rest {
        match step(&mut node) {
            Some(replacements) => nodes.extend(replacements),
            None => nodes.push(node),
        }
    }
}
