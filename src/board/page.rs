//! What every page of the board has in common.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::header::ACCEPT_LANGUAGE;
use axum::http::request::Parts;
use axum::response::{Html, IntoResponse, Response};
use jiff::Timestamp;
use minijinja::value::{Serde, Value, merge_maps};
use minijinja::{Environment, context};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use crate::clock::Clock;
use crate::desk::index::Entry;
use crate::desk::{Desk, secrets};

const IN_SEGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// A request for a page: of which desk, and in which language.
pub struct Visit {
    pub desk: Desk,
    japanese: bool,
}

impl<S: Sync> FromRequestParts<S> for Visit {
    type Rejection = StatusCode;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, StatusCode> {
        let desk = parts.extensions.get().cloned().ok_or(StatusCode::INTERNAL_SERVER_ERROR)?;
        let accepted = parts.headers.get(ACCEPT_LANGUAGE).and_then(|value| value.to_str().ok());
        Ok(Self { desk, japanese: prefers_japanese(accepted.unwrap_or_default()) })
    }
}

impl Visit {
    /// The entry of the package `id`. Only what the index knows is ever joined to a path.
    pub fn package(&self, id: &str) -> Result<Arc<Entry>, StatusCode> {
        self.desk.index().get(id).ok_or(StatusCode::NOT_FOUND)
    }

    /// Fills one of the templates in `board/`.
    pub fn render(&self, template: &str, view: &impl Serialize) -> Response {
        let (templates, zone) = (self.desk.templates(), self.desk.settings().zone());
        let (japanese, today) = (self.japanese, zone.to_datetime(Clock::system().now()).date());
        let mut environment = Environment::new();
        environment.set_loader(move |name| Ok(templates.text(&format!("board/{name}")).ok()));
        environment.add_function("t", move |en: String, ja: String| if japanese { ja } else { en });
        environment.add_filter("address", |id: &str| address(id));
        environment.add_filter("redact", |text: &str| secrets::redact(text));
        environment.add_filter("clock", move |at: Serde<Timestamp>, time: Option<String>| {
            let (at, time) = (zone.to_datetime(at.0), time.unwrap_or_else(|| "%R".into()));
            let day = if at.date() == today { "" } else { "%F " };
            at.strftime(&format!("{day}{time}")).to_string()
        });
        let name = self.desk.root().file_name().unwrap_or_default().to_string_lossy();
        let values = merge_maps([context! { desk => name }, Value::from(Serde(view))]);
        match environment.get_template(template).and_then(|template| template.render(values)) {
            Ok(page) => Html(page).into_response(),
            Err(error) => {
                let why = format!("templates/board/{template}: {error}");
                (StatusCode::INTERNAL_SERVER_ERROR, why).into_response()
            }
        }
    }
}

/// The address of a package's page.
pub fn address(id: &str) -> String {
    format!("/board/packages/{}/", utf8_percent_encode(id, IN_SEGMENT))
}

/// Browsers list their languages with the most wanted first.
fn prefers_japanese(accepted: &str) -> bool {
    let mut languages = accepted.split(',').filter_map(|range| range.trim().get(..2));
    languages.find(|language| matches!(*language, "ja" | "en")) == Some("ja")
}
