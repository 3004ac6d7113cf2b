//! One copy of an article as a whole page, in the look of its site.
//!
//! The bodies are the very bytes that each target is sent. The blog's page is its real theme; the
//! pages round the other two are likenesses.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use math_core::MathDisplay;
use minijinja::context;
use minijinja::value::{Serde, Value};

use super::{file, fill, note};
use crate::desk::Desk;
use crate::ops::check::assumed_assets;
use crate::problem::Problem;
use crate::render::{self, Assets};
use crate::target::Target;
use crate::targets::blog::{self, Heading, Sample};

/// A copy runs no script and loads nothing from elsewhere, whatever the theme or the text asks for.
const POLICY: &str = "default-src 'self'; script-src 'none'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' data:; form-action 'none'; frame-ancestors 'self'";
/// Where the templates keep the files that the blog serves from its root.
const THEME: &str = "site/static";

/// Where [`copy_file`] has a target's copy. The blog's theme expects it two folders down.
pub fn copy_address(target: Target) -> String {
    format!("copies/{target}/")
}

/// What is at `path` among the copies: a page, a picture beside one, or a file of the blog's theme.
pub fn copy_file(desk: &Desk, sample: &Sample, path: &str) -> Response {
    let copy = |target| Some((target, path.strip_prefix(&copy_address(target))?));
    let found = match Target::ALL.into_iter().find_map(copy) {
        Some((target, "")) => Some(file("index.html", copy_page(desk, sample, target), POLICY)),
        Some((_, name)) => sample.files.get(name).map(|it| file(name, Ok(it.as_slice()), POLICY)),
        None => {
            let (templates, name) = (desk.templates(), format!("{THEME}/{path}"));
            templates
                .list(THEME)
                .contains(&name)
                .then(|| file(path, templates.bytes(&name), POLICY))
        }
    };
    found.unwrap_or_else(|| StatusCode::NOT_FOUND.into_response())
}

/// A target's copy as a page, which expects its pictures beside it.
fn copy_page(desk: &Desk, sample: &Sample, target: Target) -> Result<String, Problem> {
    let Sample { heading, document, pictures, .. } = sample;
    let rendered = || {
        let pictures = pictures.iter().map(|(src, picture)| (src.clone(), blog::beside(picture)));
        let assets = Assets { pictures: pictures.collect(), ..assumed_assets(desk, document) };
        render::render(document, target, &assets).body
    };
    let body = match target {
        Target::Blog => return blog::sample_page(desk, heading.clone(), document, pictures),
        Target::Note => Value::from_safe_string(note::as_shown(&rendered())),
        Target::Substack => {
            let nodes: serde_json::Value = serde_json::from_str(&rendered()).map_err(|error| {
                Problem::new(format!("it cannot be previewed ({error})"), "Flatten its lists")
            })?;
            Serde(nodes).into()
        }
    };
    let Heading { title, description, date, tags, cover, .. } = heading.clone();
    let (date, language) = (date.date().to_string(), document.language());
    let values = context! { title, description, date, tags, cover, language, body };
    fill(desk, &format!("{target}.html"), values)
}

/// A formula as HTML, since both sites draw TeX themselves.
pub(super) fn formula(tex: &str, displayed: bool) -> String {
    let display = if displayed { MathDisplay::Block } else { MathDisplay::Inline };
    render::mathml(tex, display).unwrap_or_else(|_| html_escape::encode_text(tex).into_owned())
}
