//! A crowdsourcing site with CrowdWorks' addresses and markup, as far as others have described them.
//! It tests the desk's logic, and says nothing about the live site.

mod pages;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use axum::extract::{Path, Query, State};
use axum::http::header::{COOKIE, SET_COOKIE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Form, Router};
use jiff::{SignedDuration, Timestamp};
use parking_lot::{Mutex, MutexGuard};

use super::server::Server;

pub const OWNER: &str = "山田 太郎";
/// The cookie that is logged in.
pub const SESSION: &str = "_cw_session_id=rehearsal-crowdworks-session";
const ROWS_A_PAGE: usize = 20;

#[derive(Debug, Clone)]
pub struct Message {
    pub number: u64,
    pub sender: String,
    pub at: Timestamp,
    /// Its body's HTML.
    pub html: String,
}

/// A way in which a thread's page differs from the usual.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quirk {
    TwoBoxes,
    TwoSendButtons,
    /// Only the contract's button is there, and it has the label for sending.
    ContractButtonInDisguise,
    /// The send button has a `formaction` that agrees to the contract.
    SendButtonAgrees,
    /// The job's title, which the client writes, reads as an approval and stands above the bubbles.
    TitleApproves,
    /// No class marks the owner's bubbles.
    OwnUnmarked,
    /// A message appears as soon as the reply box is typed in.
    MessageWhileTyping,
    /// A reply is accepted and never shown.
    SwallowsReplies,
    /// Replies are sent by script, and drawn without a new page.
    SendsByScript,
}

#[derive(Debug, Default)]
pub struct Thread {
    pub messages: Vec<Message>,
    /// The status of an application for outside contact.
    pub status: Option<&'static str>,
    pub quirk: Option<Quirk>,
    /// How many of the oldest messages are folded away.
    pub folded: usize,
    /// Whether the message list leaves it out.
    pub unlisted: bool,
    /// What has been sent through the reply form.
    pub posted: Vec<String>,
}

#[derive(Debug, Default)]
pub struct World {
    pub threads: BTreeMap<u64, Thread>,
    /// Whether a browser needs the cookie that logging in gives.
    pub logged_out: bool,
    /// Whether the owner is there, to fill the login form in.
    pub owner_is_present: bool,
    /// How far the site's clock is ahead.
    pub ahead: SignedDuration,
    /// The labels of whatever has been pressed, apart from the reply form's own button.
    pub stray_presses: Vec<String>,
    messages: u64,
}

impl World {
    /// Adds a message, and returns its number.
    pub fn say_html(&mut self, thread: u64, sender: &str, html: &str) -> u64 {
        self.messages += 1;
        let (number, at) = (9000 + self.messages, Timestamp::now() + self.ahead);
        let message = Message { number, sender: sender.into(), at, html: html.into() };
        self.thread(thread).messages.push(message);
        number
    }

    pub fn say(&mut self, thread: u64, sender: &str, text: &str) -> u64 {
        self.say_html(thread, sender, &html_escape::encode_text(text).replace('\n', "<br>"))
    }

    pub fn thread(&mut self, number: u64) -> &mut Thread {
        self.threads.entry(number).or_default()
    }

    fn turns_away(&self, headers: &HeaderMap) -> bool {
        self.logged_out && headers.get(COOKIE).is_none_or(|cookie| cookie != SESSION)
    }
}

type Shared = Arc<Mutex<World>>;

pub struct Crowdworks {
    pub server: Server,
    world: Shared,
}

impl Crowdworks {
    pub fn start() -> Self {
        let world = Shared::default();
        let router = Router::new()
            .route("/login", get(login).post(logged_in))
            .route("/messages", get(inbox))
            .route("/messages/received", get(inbox))
            .route("/messages/{number}", get(message))
            .route("/proposals/{number}", get(thread).post(reply))
            .route("/proposal_conditions/{number}/agree", post(stray_press))
            .route("/pressed", post(stray_press));
        Self { server: Server::start(router.with_state(world.clone())), world }
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock()
    }

    /// What has been sent through a thread's reply form.
    pub fn posted(&self, thread: u64) -> Vec<String> {
        self.world().thread(thread).posted.clone()
    }
}

async fn login(State(world): State<Shared>) -> Html<String> {
    Html(pages::login(world.lock().owner_is_present))
}

/// The cookie has no date, so a browser left to itself forgets it on closing.
async fn logged_in() -> impl IntoResponse {
    ([(SET_COOKIE, format!("{SESSION}; HttpOnly; Path=/"))], Redirect::to("/messages"))
}

async fn inbox(
    State(world): State<Shared>,
    headers: HeaderMap,
    Query(query): Query<HashMap<String, usize>>,
) -> Response {
    let world = world.lock();
    if world.turns_away(&headers) {
        return Redirect::to("/login").into_response();
    }
    let listed = world.threads.values().filter(|thread| !thread.unlisted);
    let mut latest: Vec<_> = listed.filter_map(|thread| thread.messages.last()).collect();
    latest.sort_by_key(|message| std::cmp::Reverse(message.number));
    let page = latest.chunks(ROWS_A_PAGE).nth(query.get("page").map_or(0, |page| page - 1));
    Html(pages::inbox(page.unwrap_or_default())).into_response()
}

async fn message(State(world): State<Shared>, Path(number): Path<u64>) -> Response {
    let world = world.lock();
    let holds = |thread: &Thread| thread.messages.iter().any(|message| message.number == number);
    match world.threads.iter().find(|(_, thread)| holds(thread)) {
        Some((thread, _)) => {
            Redirect::to(&format!("/proposals/{thread}#scroll_to_message")).into_response()
        }
        None => (StatusCode::NOT_FOUND, "ページが見つかりません").into_response(),
    }
}

async fn thread(
    State(world): State<Shared>,
    headers: HeaderMap,
    Path(number): Path<u64>,
) -> Response {
    let mut world = world.lock();
    if world.turns_away(&headers) {
        return Redirect::to("/login").into_response();
    }
    Html(pages::thread(number, world.thread(number))).into_response()
}

async fn reply(
    State(world): State<Shared>,
    Path(number): Path<u64>,
    Form(form): Form<HashMap<String, String>>,
) -> Redirect {
    let (mut world, text) = (world.lock(), form["message[body]"].replace("\r\n", "\n"));
    if world.thread(number).quirk != Some(Quirk::SwallowsReplies) {
        world.say(number, OWNER, &text);
    }
    world.thread(number).posted.push(text);
    Redirect::to(&format!("/proposals/{number}"))
}

async fn stray_press(State(world): State<Shared>, label: String) {
    world.lock().stray_presses.push(label);
}
