//! note's copy: a flat run of the few blocks that its editor knows, each with an id.

mod cards;
mod lowering;

use std::collections::HashSet;

use sha2::{Digest, Sha256};

use super::html::Html;
use super::{Assets, EmbedRequest, Rendered};
use crate::document::{Block, BlockKind, Document, Figure, Inline, List, Style};

/// The width of note's column, in pixels.
const COLUMN: u32 = 620;
/// The size written for a picture that has not been uploaded.
const UNKNOWN_SIZE: (u32, u32) = (COLUMN, COLUMN * 9 / 16);
/// An article gets a table of contents from this many chapters and this many characters.
const LONG_ARTICLE: (usize, usize) = (3, 3000);

pub fn render(document: &Document, assets: &Assets) -> Rendered {
    let lowered = lowering::lower(document, assets);
    let text = document.plain_text();
    let is_chapter = |block: &Block| matches!(&block.kind, BlockKind::Heading(h) if h.level == 2);
    let has_toc = lowered.blocks.iter().filter(|block| is_chapter(block)).count() >= LONG_ARTICLE.0
        && text.chars().count() >= LONG_ARTICLE.1;
    let toc_place = lowered.blocks.iter().position(is_chapter).filter(|_| has_toc);

    let seed = Sha256::digest(&text).into();
    let mut body = Body { html: Html::default(), assets, seed, ids: 0 };
    for (index, block) in lowered.blocks.iter().enumerate() {
        if Some(index) == toc_place {
            body.open("table-of-contents").tag("><br></table-of-contents>");
        }
        body.block(block);
    }
    Rendered {
        body: body.html.finish(),
        changes: lowered.changes,
        embeds: embeds(document),
        ..Rendered::default()
    }
}

fn embeds(document: &Document) -> Vec<EmbedRequest> {
    let mut seen = HashSet::new();
    let request = |block: &'_ Block| match &block.kind {
        BlockKind::Card(url) => {
            Some(EmbedRequest { url: url.clone(), service: cards::service(url)? })
        }
        _ => None,
    };
    let requests = document.all_blocks().into_iter().filter_map(request);
    requests.filter(|request| seen.insert(request.url.clone())).collect()
}

struct Body<'a> {
    html: Html,
    assets: &'a Assets,
    /// Ids come from the text and a count, so that the same article is always the same bytes.
    seed: [u8; 32],
    ids: u64,
}

impl Body<'_> {
    /// Starts an element's tag with the next id, leaving it open for more attributes.
    fn open(&mut self, element: &'static str) -> &mut Html {
        self.ids += 1;
        let digest =
            Sha256::new().chain_update(self.seed).chain_update(self.ids.to_le_bytes()).finalize();
        let id = uuid::Builder::from_random_bytes(std::array::from_fn(|at| digest[at])).into_uuid();
        self.html.markup(format_args!("<{element} name=\"{id}\" id=\"{id}\""))
    }

    fn text_block(&mut self, element: &'static str, run: &[Inline]) {
        self.open(element).tag(">");
        self.inlines(run);
        self.html.tag("</").tag(element).tag(">");
    }

    fn block(&mut self, block: &Block) {
        match &block.kind {
            BlockKind::Paragraph(run) => self.text_block("p", run),
            BlockKind::Heading(heading) => {
                self.text_block(if heading.level == 2 { "h2" } else { "h3" }, &heading.text);
            }
            BlockKind::Quote(paragraphs) => {
                self.open("figure").tag("><blockquote>");
                self.open("p").tag(">");
                for (index, run) in paragraphs.iter().flat_map(Block::runs).enumerate() {
                    self.html.tag(if index > 0 { "<br><br>" } else { "" });
                    self.inlines(run);
                }
                self.html.tag("</p></blockquote><figcaption></figcaption></figure>");
            }
            BlockKind::List(list) => self.list(list),
            BlockKind::Code(code) => {
                self.open("pre").tag("><code>").text(&code.text).tag("</code></pre>");
            }
            BlockKind::Math(tex) => {
                self.open("p").tag(" style=\"text-align: center\">");
                self.html.text(&lowering::displayed_formula(tex)).tag("</p>");
            }
            BlockKind::Figure(figure) => self.figure(figure),
            BlockKind::Card(url) => {
                let embed = &self.assets.embeds[url];
                self.open("figure").attribute("data-src", url);
                self.html.attribute("embedded-service", &embed.service);
                self.html.attribute("embedded-content-key", &embed.key).tag("></figure>");
            }
            BlockKind::Rule => _ = self.open("hr").tag(">"),
            BlockKind::Callout(_) | BlockKind::Details(_) | BlockKind::Table(_) => {
                unreachable!("lowered for note")
            }
        }
    }

    fn list(&mut self, list: &List) {
        let element = if list.start.is_some() { "ol" } else { "ul" };
        let start = list.start.filter(|&start| start != 1).map(|start| start.to_string());
        self.open(element).optional("data-start", &start.unwrap_or_default()).tag(">");
        for item in &list.items {
            self.html.tag("<li>");
            item.blocks.iter().for_each(|block| self.block(block));
            self.html.tag("</li>");
        }
        self.html.tag("</").tag(element).tag(">");
    }

    fn figure(&mut self, Figure { picture, caption, .. }: &Figure) {
        let (width, height) = self.assets.size(picture, COLUMN).unwrap_or(UNKNOWN_SIZE);
        self.open("figure").tag("><img");
        self.html.attribute("src", self.assets.url(picture)).attribute("alt", &picture.alt);
        self.html.markup(format_args!(" width=\"{width}\" height=\"{height}\"><figcaption>"));
        self.inlines(caption);
        self.html.tag("</figcaption></figure>");
    }

    fn inlines(&mut self, run: &[Inline]) {
        for inline in run {
            match inline {
                Inline::Styled(Style::Strong, text) => self.wrap("<strong>", text, "</strong>"),
                Inline::Styled(Style::Strike, text) => self.wrap("<s>", text, "</s>"),
                Inline::Link(link) => {
                    self.html.tag("<a").attribute("href", &link.url);
                    self.wrap(">", &link.text, "</a>");
                }
                Inline::Break => _ = self.html.tag("<br>"),
                words => _ = self.html.text(&words.own_words()),
            }
        }
    }

    fn wrap(&mut self, open: &'static str, run: &[Inline], close: &'static str) {
        self.html.tag(open);
        self.inlines(run);
        self.html.tag(close);
    }
}
