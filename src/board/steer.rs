//! The buttons. Each makes the edit that the command of the same name makes.

use axum::Form;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::detail::{self, Seen};
use super::page::{self, Visit};
use crate::ops::steer;
use crate::package::state::Command;

/// What a button sends.
#[derive(Debug, Deserialize)]
pub struct Order {
    command: String,
    /// The `rev` that its page showed.
    rev: String,
}

/// `GET /board/packages/{id}/withdraw`: asks whether that is meant.
pub async fn confirm(visit: Visit, Path(id): Path<String>) -> Result<Response, StatusCode> {
    Ok(visit.render("withdraw.html", &Seen::now(&visit, &id)?))
}

/// `POST /board/packages/{id}/steer`.
pub async fn command(
    visit: Visit,
    Path(id): Path<String>,
    Form(order): Form<Order>,
) -> Result<Response, StatusCode> {
    visit.package(&id)?;
    let command = Command::named(&order.command);
    if !matches!(command, Command::Retry | Command::Approve | Command::Hold | Command::Withdraw) {
        return Err(StatusCode::UNPROCESSABLE_ENTITY);
    }
    Ok(match steer::write(&visit.desk, &id, &command, Some(&order.rev)) {
        Ok(()) => Redirect::to(&page::address(&id)).into_response(),
        Err(problem) => {
            let page = detail::show(&visit, &id, Some(&problem.to_string()))?;
            (StatusCode::CONFLICT, page).into_response()
        }
    })
}
