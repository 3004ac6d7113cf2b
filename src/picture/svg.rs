//! SVG to pixels. A drawing cannot make the desk read a file, and never loses a part in silence.

use image::RgbaImage;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::roxmltree::{Document, Node, ParsingOptions};
use resvg::usvg::{ImageHrefResolver, Options, Resolvers, Tree};

use super::WEB_WIDTH;
use super::decode::{check_size, damaged};
use super::fonts::Fonts;
use crate::problem::Problem;
use crate::text;

/// Whether a file begins like SVG.
pub(super) fn is_svg(file: &[u8]) -> bool {
    let (head, ..) = encoding_rs::UTF_8.decode(&file[..file.len().min(4096)]);
    head.trim_start().starts_with('<') && head.contains("<svg") && !head.contains("<html")
}

/// An author's drawing, at twice its own size for sharp screens, as far as the web's width allows.
pub(super) fn rasterise_drawing(file: &[u8]) -> Result<RgbaImage, Problem> {
    let tree = parse(&text::decode(file)?)?;
    let scale = (WEB_WIDTH as f32 / tree.size().width()).min(2.0);
    let scaled = |length: f32| ((length * scale).round() as u32).max(1);
    rasterise(&tree, (scaled(tree.size().width()), scaled(tree.size().height())))
}

pub(super) fn parse(source: &str) -> Result<Tree, Problem> {
    let xml = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(source.trim_start(), xml).map_err(damaged)?;
    if let Some(part) = document.descendants().find_map(undrawable) {
        return Err(Problem::new(format!("this SVG has {part}"), "Export it as PNG"));
    }
    let mut options = Options::default();
    let mut resolvers = Resolvers {
        image_href: ImageHrefResolver {
            resolve_string: Box::new(|_, _, _| None),
            ..ImageHrefResolver::default()
        },
        ..Resolvers::default()
    };
    if document.descendants().any(|node| node.has_tag_name("text")) {
        let fonts = Fonts::installed()?;
        options.font_family = fonts.family.to_owned();
        resolvers.font = &fonts.resolver;
    }
    Tree::from_xmltree(&document, &options, &resolvers).map_err(damaged)
}

pub(super) fn rasterise(tree: &Tree, (width, height): (u32, u32)) -> Result<RgbaImage, Problem> {
    check_size((width, height))?;
    let mut pixmap = Pixmap::new(width, height).ok_or_else(|| damaged("it is too wide"))?;
    let size = tree.size();
    let scale = Transform::from_scale(width as f32 / size.width(), height as f32 / size.height());
    resvg::render(tree, scale, &mut pixmap.as_mut());
    let opaque = pixmap.pixels().iter().all(|pixel| pixel.is_opaque());
    let pixels = if opaque { pixmap.take() } else { pixmap.take_demultiplied() };
    Ok(RgbaImage::from_raw(width, height, pixels).expect("the buffer matches its own size"))
}

/// What a node is, if the renderer would leave it out.
fn undrawable(node: Node<'_, '_>) -> Option<&'static str> {
    let links_out = || {
        let mut links = node.attributes().filter(|attribute| attribute.name() == "href");
        links.any(|link| !link.value().trim_start().starts_with("data:"))
    };
    let has_words = || {
        let mut texts = node.descendants().filter(Node::is_text).filter_map(|node| node.text());
        texts.any(|text| !text.trim().is_empty())
    };
    let has_fallback = || node.parent().is_some_and(|parent| parent.has_tag_name("switch"));
    match node.tag_name().name() {
        "image" if links_out() => Some("a picture that is linked and not embedded"),
        "foreignObject" if has_words() && !has_fallback() => {
            Some("labels in HTML, which only a browser can draw")
        }
        _ => None,
    }
}
