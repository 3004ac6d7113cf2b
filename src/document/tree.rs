//! The nodes of a document. Lines are counted from the top of the file.

/// A paragraph, or something that stands between paragraphs.
#[derive(Debug, Clone, PartialEq)]
pub struct Block {
    /// The line on which it starts.
    pub line: usize,
    /// What it is.
    pub kind: BlockKind,
}

/// The kinds of block.
#[derive(Debug, Clone, PartialEq)]
pub enum BlockKind {
    /// Running text.
    Paragraph(Vec<Inline>),
    /// A heading.
    Heading(Heading),
    /// A quotation.
    Quote(Vec<Block>),
    /// A boxed note or warning.
    Callout(Callout),
    /// Text that is folded away until the reader opens it.
    Details(Details),
    /// A list, with bullets or numbers.
    List(List),
    /// A block of code.
    Code(Code),
    /// A displayed formula, in TeX.
    Math(String),
    /// A table.
    Table(Table),
    /// A picture that stands alone.
    Figure(Figure),
    /// An http(s) address that stands alone, or that was to be embedded.
    Card(String),
    /// A horizontal rule.
    Rule,
}

impl BlockKind {
    /// The block of this kind that starts on `line`.
    pub fn at(self, line: usize) -> Block {
        Block { line, kind: self }
    }
}

/// A heading.
#[derive(Debug, Clone, PartialEq)]
pub struct Heading {
    /// From 1 to 6.
    pub level: u8,
    /// The id that the author gave it.
    pub id: Option<String>,
    /// Its words.
    pub text: Vec<Inline>,
}

/// A boxed note or warning.
#[derive(Debug, Clone, PartialEq)]
pub struct Callout {
    /// How urgent it is.
    pub tone: Tone,
    /// The author's title for it; often empty.
    pub title: Vec<Inline>,
    /// What it says.
    pub body: Vec<Block>,
}

/// How urgent a callout is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    /// An aside.
    Note,
    /// Advice.
    Tip,
    /// Not to be missed.
    Important,
    /// A risk.
    Warning,
    /// A danger.
    Caution,
}

impl Tone {
    /// The tone that GitHub, Obsidian, Zenn, Qiita or Docusaurus means by a lower-case word.
    pub(super) fn named(word: &str) -> Option<Self> {
        Some(match word {
            "note" | "info" | "message" => Self::Note,
            "tip" | "hint" | "success" => Self::Tip,
            "important" => Self::Important,
            "warning" | "warn" | "attention" => Self::Warning,
            "caution" | "alert" | "danger" | "error" => Self::Caution,
            _ => return None,
        })
    }
}

/// Text that is folded away until the reader opens it.
#[derive(Debug, Clone, PartialEq)]
pub struct Details {
    /// What shows while it is folded; may be empty.
    pub summary: Vec<Inline>,
    /// What is folded away.
    pub body: Vec<Block>,
}

/// A list.
#[derive(Debug, Clone, PartialEq)]
pub struct List {
    /// The first number, if it is numbered.
    pub start: Option<u64>,
    /// Whether its items follow each other with no space between.
    pub tight: bool,
    /// Its items.
    pub items: Vec<Item>,
}

/// One item of a list.
#[derive(Debug, Clone, PartialEq)]
pub struct Item {
    /// Whether its box is ticked, if it has one.
    pub done: Option<bool>,
    /// What it says.
    pub blocks: Vec<Block>,
}

/// A block of code.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Code {
    /// The language, as written.
    pub language: Option<String>,
    /// The name of the file that it shows.
    pub file: Option<String>,
    /// The code, with no newline after its last line.
    pub text: String,
    /// Whether its fence was never closed, so that it took in all that followed.
    pub unclosed: bool,
    /// Whether only its indentation made it code, which the author may not have meant.
    pub indented: bool,
}

/// A table. Rows may differ in length.
#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    /// The alignment of each column that has one.
    pub align: Vec<Option<Align>>,
    /// The heading of each column; empty if there is no such row.
    pub head: Vec<Cell>,
    /// The other rows.
    pub rows: Vec<Vec<Cell>>,
}

/// What one cell of a table says.
pub type Cell = Vec<Inline>;

/// Where a column's text sits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Align {
    /// On the left.
    Left,
    /// In the middle.
    Center,
    /// On the right.
    Right,
}

/// A picture that stands alone.
#[derive(Debug, Clone, PartialEq)]
pub struct Figure {
    /// The picture.
    pub picture: Picture,
    /// Where a click on it leads.
    pub link: Option<String>,
    /// The words under it; often empty.
    pub caption: Vec<Inline>,
}

/// A picture.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Picture {
    /// The path or address, as written.
    pub src: String,
    /// The words for those who cannot see it.
    pub alt: String,
    /// Its tooltip; often empty.
    pub title: String,
    /// The width in pixels that the author asked for.
    pub width: Option<u32>,
    /// The line that refers to it.
    pub line: usize,
}

/// A piece of running text.
#[derive(Debug, Clone, PartialEq)]
pub enum Inline {
    /// Words. A Markdown marker in them is one that the author did not escape.
    Text(String),
    /// A marker such as `*` that the author escaped, and so means to show.
    Escaped(char),
    /// Code.
    Code(String),
    /// A formula, in TeX.
    Math(String),
    /// Text in bold, italics and the like.
    Styled(Style, Vec<Inline>),
    /// A link.
    Link(Link),
    /// A picture among words.
    Picture(Picture),
    /// Words with their reading above them.
    Ruby {
        /// The words.
        base: String,
        /// How they are read.
        reading: String,
    },
    /// The mark of the footnote with this number.
    Footnote(usize),
    /// The end of a line in the source, where the paragraph goes on.
    Wrap {
        /// Whether it shows as a space. Within Japanese text it shows as nothing.
        space: bool,
    },
    /// A line break that the reader sees.
    Break,
}

impl Inline {
    /// Plain words.
    pub fn text(words: impl Into<String>) -> Self {
        Self::Text(words.into())
    }
}

/// The ways in which text stands out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Bold.
    Strong,
    /// Italic.
    Emphasis,
    /// Struck out.
    Strike,
    /// Raised.
    Superscript,
    /// Lowered.
    Subscript,
}

/// A link.
#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    /// An http(s) or mailto address, a fragment or a relative path.
    pub url: String,
    /// Its tooltip; often empty.
    pub title: String,
    /// Its words.
    pub text: Vec<Inline>,
    /// The line on which it starts.
    pub line: usize,
}

impl Link {
    /// A link whose words are its address.
    pub fn bare(url: &str, line: usize) -> Self {
        Self { url: url.into(), title: String::new(), text: vec![Inline::text(url)], line }
    }

    /// Whether its words are its address.
    pub fn is_bare(&self) -> bool {
        matches!(self.text.as_slice(), [Inline::Text(text)] if *text == self.url)
    }
}
