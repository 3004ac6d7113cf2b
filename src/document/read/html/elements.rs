//! What each HTML element becomes.

use ego_tree::NodeRef;
use scraper::node::Element;

use super::fragment::{self, Marker};
use crate::document::read::address;
use crate::document::read::node::{self, Node};
use crate::document::{BlockKind, Code, Heading, Inline, Link, Picture, Remark, Style, text_of};
use crate::limits;

/// A node of a parsed fragment.
pub type Dom<'a> = NodeRef<'a, scraper::Node>;

/// The state of a walk through one fragment.
pub struct Reader<'a> {
    /// The Markdown nodes that have not yet been put back.
    pub held: Vec<Option<Node>>,
    pub line: usize,
    pub depth: usize,
    pub deepest: usize,
    pub remarks: &'a mut Vec<Remark>,
}

impl Reader<'_> {
    pub fn children(&mut self, parent: Dom) -> Vec<Node> {
        self.all(parent.children())
    }

    pub fn all<'a>(&mut self, siblings: impl IntoIterator<Item = Dom<'a>>) -> Vec<Node> {
        let mut nodes = Vec::new();
        for dom in siblings {
            match dom.value() {
                scraper::Node::Text(text) => self.text(text, &mut nodes),
                scraper::Node::Comment(comment) => nodes.extend(self.marker(comment)),
                scraper::Node::Element(element) => {
                    self.depth += 1;
                    self.deepest = self.deepest.max(self.depth);
                    if self.depth <= limits::NESTING {
                        nodes.extend(self.element(dom, element));
                    }
                    self.depth -= 1;
                }
                _ => {}
            }
        }
        nodes
    }

    fn marker(&mut self, comment: &str) -> Option<Node> {
        match Marker::read(comment)? {
            Marker::Held(index) => return self.held.get_mut(index)?.take(),
            Marker::Line(line) => self.line = line,
        }
        None
    }

    fn text(&mut self, text: &str, nodes: &mut Vec<Node>) {
        let lines: Vec<_> = text.split('\n').collect();
        for (index, mut words) in lines.iter().copied().enumerate() {
            if index > 0 {
                self.line += 1;
                nodes.push(Node::Inline(Inline::Wrap { space: true }, self.line));
                words = words.trim_ascii_start();
            }
            if index + 1 < lines.len() {
                words = words.trim_ascii_end();
            }
            nodes.push(Node::Inline(Inline::text(words), self.line));
        }
    }

    fn element(&mut self, dom: Dom, element: &Element) -> Vec<Node> {
        let line = self.line;
        let attribute = |name| element.attr(name).unwrap_or_default().trim().to_owned();
        let block = |kind: BlockKind| vec![Node::Block(kind.at(line))];
        let inline = |inline| vec![Node::Inline(inline, line)];
        if is_hidden(element) {
            self.children(dom);
            self.remarks.push(Remark::new(line, "hidden HTML is left out"));
            return Vec::new();
        }
        match element.name() {
            "br" => inline(Inline::Break),
            "hr" => block(BlockKind::Rule),
            "img" => {
                let (src, alt, title) = (attribute("src"), attribute("alt"), attribute("title"));
                let width = node::width(&attribute("width"));
                inline(node::picture(Picture { src, alt, title, width, line }, self.remarks))
            }
            "a" if element.attr("href").is_some() => {
                let text = node::into_run(self.children(dom));
                let link = Link { url: attribute("href"), title: attribute("title"), text, line };
                node::link(link, self.remarks).into_iter().flat_map(inline).collect()
            }
            "b" | "strong" | "mark" => self.styled(Style::Strong, dom),
            "i" | "em" => self.styled(Style::Emphasis, dom),
            "s" | "del" | "strike" => self.styled(Style::Strike, dom),
            "sup" => self.styled(Style::Superscript, dom),
            "sub" => self.styled(Style::Subscript, dom),
            "code" | "kbd" | "samp" | "tt" => inline(Inline::Code(self.words(dom))),
            "ruby" => self.ruby(dom),
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                let level = element.name().as_bytes()[1] - b'0';
                let text = node::into_trimmed_run(self.children(dom));
                block(BlockKind::Heading(Heading { level, id: element.id().map(Into::into), text }))
            }
            "pre" => block(BlockKind::Code(self.preformatted(dom))),
            "blockquote" => block(BlockKind::Quote(node::into_blocks(self.children(dom)))),
            "ul" | "ol" => block(self.list(dom, element)),
            "details" | "aside" => block(self.container(dom, element)),
            "table" => self.table(dom).into_iter().map(Node::Block).collect(),
            "figure" => self.figure(dom).into_iter().map(Node::Block).collect(),
            "embed" | "video" | "audio" => self.embedded(dom),
            name if fragment::is_block(name) => {
                node::into_blocks(self.children(dom)).into_iter().map(Node::Block).collect()
            }
            _ => self.children(dom),
        }
    }

    fn styled(&mut self, style: Style, dom: Dom) -> Vec<Node> {
        let (line, nodes) = (self.line, self.children(dom));
        // A tag that was left open must not turn the chapters after it into one paragraph.
        if nodes.iter().any(|node| matches!(node, Node::Block(_))) {
            return nodes;
        }
        node::styled(style, nodes).map(|styled| Node::Inline(styled, line)).into_iter().collect()
    }

    pub fn words(&mut self, dom: Dom) -> String {
        text_of(&node::into_run(self.children(dom)))
    }

    fn preformatted(&mut self, dom: Dom) -> Code {
        let mut text = String::new();
        for inner in dom.descendants() {
            match inner.value() {
                scraper::Node::Text(code) => text.push_str(code),
                scraper::Node::Element(element) if element.name() == "br" => text.push('\n'),
                scraper::Node::Comment(comment) => {
                    text.push_str(&text_of(&node::into_run(
                        self.marker(comment).into_iter().collect(),
                    )));
                }
                _ => {}
            }
        }
        let mut classes =
            dom.descendants().filter_map(|it| it.value().as_element()).flat_map(Element::classes);
        let language = classes.find_map(|class| class.strip_prefix("language-")).map(Into::into);
        Code { language, text: text.trim_matches('\n').into(), ..Code::default() }
    }

    /// A frame or a player, as a card for what it would show.
    fn embedded(&mut self, dom: Dom) -> Vec<Node> {
        let src = dom.descendants().find_map(|inner| inner.value().as_element()?.attr("src"));
        let src = src.unwrap_or_default().trim();
        let url = if src.starts_with("//") { format!("https:{src}") } else { src.into() };
        let mut nodes = Vec::new();
        if address::is_web(&url) {
            self.remarks.push(Remark::new(self.line, "a frame or player is shown as a link to it"));
            nodes.push(Node::Block(BlockKind::Card(url).at(self.line)));
        } else {
            self.remarks.push(Remark::new(
                self.line,
                "a frame or player with no http(s) address is left out",
            ));
        }
        nodes.extend(self.children(dom));
        nodes
    }
}

pub fn is_hidden(element: &Element) -> bool {
    let style = element.attr("style").unwrap_or_default().replace(' ', "").to_ascii_lowercase();
    element.attr("hidden").is_some()
        || style.contains("display:none")
        || style.contains("visibility:hidden")
}
