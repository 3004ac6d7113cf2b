//! What the pages embed. Of a package only pictures that the desk has encoded itself are served,
//! never a file as its author sent it.

use axum::extract::Path;
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};

use super::page::Visit;
use super::preview;
use crate::article::illustrate::Slot;
use crate::package::names::{CHECKS, GENERATED};
use crate::package::revision::Revision;
use crate::targets::blog::{Heading, Sample};
use crate::{files, limits};

/// The pages put a mark in each picture's address that changes when the picture may have.
const KEEP: &str = "private, max-age=86400";

type Found = Result<Response, StatusCode>;

/// `GET /board/static/{name}`.
pub async fn furniture(visit: Visit, Path(name): Path<String>) -> Found {
    let (templates, name) = (visit.desk.templates(), format!("board/static/{name}"));
    let is_known = templates.list("board/static").contains(&name);
    let bytes = is_known.then(|| templates.bytes(&name).ok()).flatten();
    Ok(typed(&name, bytes.ok_or(StatusCode::NOT_FOUND)?.into_owned(), "no-cache"))
}

/// `GET /board/packages/{id}/cover`: the released cover, else the drawn one, else a blank.
pub async fn cover(visit: Visit, Path(id): Path<String>) -> Found {
    let folder = visit.desk.package(&visit.package(&id)?.id);
    let released = || {
        let cover = Revision::read(&folder).ok()??.cover;
        Some(typed(&cover.file, cover.read(&folder).ok()?, KEEP))
    };
    let drawn = || {
        let png = files::read_beneath(&folder, Slot::Cover.png(), limits::FILE_BYTES).ok()?;
        Some(typed("cover.png", png, KEEP))
    };
    match released().or_else(drawn) {
        Some(cover) => Ok(cover),
        None => furniture(visit, Path("blank.svg".into())).await,
    }
}

/// `GET /board/packages/{id}/pictures/{path}`: a generated picture or a screenshot.
pub async fn picture(visit: Visit, Path((id, path)): Path<(String, String)>) -> Found {
    let folder = visit.desk.package(&visit.package(&id)?.id);
    let place = path.split_once('/').zip(path.rsplit('.').next());
    let is_picture = matches!(place, Some(((GENERATED, _), "png") | ((CHECKS, _), "jpg")));
    let read = || files::read_beneath(&folder, &path, limits::FILE_BYTES).ok();
    Ok(typed(&path, is_picture.then(read).flatten().ok_or(StatusCode::NOT_FOUND)?, KEEP))
}

/// `GET /board/packages/{id}/view/{path}`: a copy of the released revision, or a file of one.
pub async fn copy(visit: Visit, Path((id, path)): Path<(String, String)>) -> Found {
    let folder = visit.desk.package(&visit.package(&id)?.id);
    let revision = Revision::read(&folder).ok().flatten().ok_or(StatusCode::NOT_FOUND)?;
    let pictures = revision.pictures.values().chain([&revision.cover]);
    let wanted = pictures.filter(|picture| path.ends_with(&picture.file));
    let sample = Sample {
        heading: Heading::of(&revision),
        document: revision.document().map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?,
        files: wanted.filter_map(|it| Some((it.file.clone(), it.read(&folder).ok()?))).collect(),
        pictures: revision.pictures,
    };
    Ok(preview::copy_file(&visit.desk, &sample, &path))
}

fn typed(name: &str, bytes: Vec<u8>, caching: &str) -> Response {
    let kind = mime_guess::from_path(name).first_or_octet_stream();
    ([(CONTENT_TYPE, kind.as_ref()), (CACHE_CONTROL, caching)], bytes).into_response()
}
