//! The agents' interface: the Model Context Protocol on standard input and output. An agent can
//! drop and look, as it could with rsync. Approving and steering stay with people.

mod article;
mod tools;
mod waiting;

use std::io;
use std::sync::Arc;

use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{CallToolResult, ContentBlock};
use rmcp::{ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use serde::Serialize;

use self::article::Article;
use self::tools::{Inquiry, Session, Wait};
use crate::desk::{Desk, secrets};
use crate::stop::Stop;

/// Serves one client until it closes standard input.
pub fn serve(desk: Desk) -> io::Result<()> {
    let session = Arc::new(Session::new(desk));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let served = runtime.block_on(async {
        let running = Tools(session.clone()).serve(rmcp::transport::stdio()).await;
        running.map_err(io::Error::other)?.waiting().await.map_err(io::Error::other)
    });
    session.end();
    runtime.shutdown_background();
    served.map(drop)
}

#[derive(Clone)]
struct Tools(Arc<Session>);

#[tool_router]
impl Tools {
    /// Hand an article to the desk, which illustrates it and publishes it under its owner's name.
    /// Returns its `id` at once; call `wait` for the URLs. The same article twice is published once.
    #[tool(annotations(destructive_hint = false, idempotent_hint = true, open_world_hint = true))]
    async fn submit(&self, Parameters(article): Parameters<Article>) -> CallToolResult {
        self.answer(move |session| session.submit(&article)).await
    }

    /// Try an article without sending anything: why it would fail (`problems`), stop for review
    /// (`findings`) or be held as a draft (`held`), and what each target cannot show (`changes`).
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn check(&self, Parameters(article): Parameters<Article>) -> CallToolResult {
        self.answer(move |session| session.check(&article)).await
    }

    /// How one article stands, or the latest ones: state, problem and URLs.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn status(&self, Parameters(inquiry): Parameters<Inquiry>) -> CallToolResult {
        self.answer(move |session| session.status(inquiry)).await
    }

    /// Wait until an article is done or has stopped, and return its URLs or its problem. While
    /// `moving` is true, call again. `needs_review` is for the owner: do not submit it again.
    #[tool(annotations(destructive_hint = false, idempotent_hint = true, open_world_hint = true))]
    async fn wait(&self, Parameters(wait): Parameters<Wait>) -> CallToolResult {
        self.answer(move |session| session.wait(&wait)).await
    }

    /// The values that a manifest's `genre` can take. It chooses the look of the pictures.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn list_genres(&self) -> CallToolResult {
        self.answer(Session::genres).await
    }
}

#[tool_handler(
    name = "henshubu",
    instructions = "An editorial desk. `check` an article, `submit` it, then `wait` for its URLs. \
                    To correct one, submit it again with `replaces: <id>` in its manifest."
)]
impl ServerHandler for Tools {}

impl Tools {
    /// Runs a blocking call. A failure is a result for the model to read, not a protocol error.
    async fn answer<T: Serialize>(
        &self,
        call: impl FnOnce(&Session) -> Result<T, Stop> + Send + 'static,
    ) -> CallToolResult {
        let session = self.0.clone();
        let call = move || call(&session).map(|answer| serde_json::json!(answer));
        let answer = tokio::task::spawn_blocking(call).await;
        match answer.unwrap_or_else(|error| Err(Stop::invalid(error.to_string(), "Report it"))) {
            Ok(answer) => CallToolResult::structured(answer),
            Err(stop) => {
                let why = secrets::redact(&stop.to_string());
                CallToolResult::error(vec![ContentBlock::text(why)])
            }
        }
    }
}
