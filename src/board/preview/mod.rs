//! The page of `henshubu preview`: an article's three copies side by side.

mod copy;
mod note;

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS,
};
use axum::response::{IntoResponse, Response};
use minijinja::value::{Serde, Value};
use minijinja::{Environment, context};
use parking_lot::Mutex;

pub use self::copy::{copy_address, copy_file};
use super::access;
use crate::desk::Desk;
use crate::ops::preview::{Preview, View};
use crate::problem::Problem;
use crate::target::Target;

/// The page may run its own script and frame its own copies, and no more.
const PAGE_POLICY: &str =
    "default-src 'self'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'";

/// Serves a preview, to this machine only.
pub fn router(preview: Preview) -> Router {
    Router::new().fallback(answer).with_state(Arc::new(Mutex::new(preview)))
}

async fn answer(State(preview): State<Arc<Mutex<Preview>>>, request: Request) -> Response {
    if !access::names_an_address(request.headers()) {
        return (StatusCode::FORBIDDEN, "Open the preview at 127.0.0.1.").into_response();
    }
    let path = percent_encoding::percent_decode_str(request.uri().path()).decode_utf8_lossy();
    let path = path.trim_start_matches('/').to_owned();
    let answered = tokio::task::spawn_blocking(move || {
        let (view, followed) = {
            let mut preview = preview.lock();
            (preview.view(), preview.path().display().to_string())
        };
        route(&view, &followed, &path)
    });
    answered.await.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

fn route(view: &View, followed: &str, path: &str) -> Response {
    let View { version, desk, report, sample } = view;
    match (path, sample) {
        ("", _) => {
            let copies = Target::ALL.map(|target| (target, copy_address(target)));
            let values = context! {
                path => followed,
                version => version.to_string(),
                report => Value::from(Serde(report)),
                copies => Value::from(Serde(copies)),
            };
            file("index.html", fill(desk, "index.html", values), PAGE_POLICY)
        }
        ("reload.js", _) => file(path, desk.templates().bytes("preview/reload.js"), PAGE_POLICY),
        ("version", _) => file("version.txt", Ok(version.to_string()), PAGE_POLICY),
        (_, Some(sample)) => copy_file(desk, sample, path),
        (_, None) => (StatusCode::NOT_FOUND, "There is nothing to show yet.").into_response(),
    }
}

/// The content of a file with this name, or else the problem in plain words.
fn file(name: &str, content: Result<impl Into<Vec<u8>>, Problem>, policy: &str) -> Response {
    let content = match content {
        Ok(content) => content.into(),
        Err(problem) => {
            return (StatusCode::INTERNAL_SERVER_ERROR, problem.to_string()).into_response();
        }
    };
    let kind = mime_guess::from_path(name).first_or_octet_stream();
    let headers = [
        (CONTENT_TYPE, kind.as_ref()),
        (CONTENT_SECURITY_POLICY, policy),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (CACHE_CONTROL, "no-store"),
    ];
    (headers, content).into_response()
}

/// Renders one of the templates in `preview/`.
fn fill(desk: &Desk, name: &str, values: Value) -> Result<String, Problem> {
    let templates = desk.templates();
    let mut environment = Environment::new();
    environment.set_loader(move |name| Ok(templates.text(&format!("preview/{name}")).ok()));
    environment.add_filter("formula", |tex: &str, displayed: bool| {
        Value::from_safe_string(copy::formula(tex, displayed))
    });
    environment.get_template(name).and_then(|template| template.render(values)).map_err(|error| {
        Problem::new(
            error.to_string(),
            "Correct the template, or remove it to use the built-in one",
        )
        .in_file(format!("templates/preview/{name}"))
    })
}
