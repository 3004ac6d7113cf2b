//! Fetching pictures, from loopback servers that each test starts.

use std::assert_matches;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::{Path, RawQuery};
use axum::http::StatusCode;
use axum::response::{Html, Redirect};
use axum::routing::get;
use henshubu::cx::Cx;
use henshubu::services::fetch::{self, LARGEST_BYTES};
use henshubu::stop::Stop;

use crate::standins::server::{Fault, Server};

fn pictures() -> Server {
    let endless = || async {
        let chunk = Ok::<_, String>(vec![0_u8; 1 << 20]);
        Body::from_stream(futures_util::stream::repeat(chunk))
    };
    let status = |Path(code): Path<u16>| async move { StatusCode::from_u16(code).unwrap() };
    Server::start(
        Router::new()
            .route("/a.png", get("pixels"))
            .route("/page", get(Html("<p>a page</p>")))
            .route("/to", get(|RawQuery(to)| async move { Redirect::to(&to.unwrap()) }))
            .route("/round", get(Redirect::to("/round")))
            .route("/status/{code}", get(status))
            .route("/large", get(|| async { vec![0_u8; LARGEST_BYTES as usize + 1] }))
            .route("/endless", get(endless)),
    )
}

fn get_allowed(server: &Server, path: &str, patience: Duration) -> Result<Vec<u8>, Stop> {
    let url = format!("{}{path}", server.url()).parse().unwrap();
    fetch::picture(&url, &[server.address.to_string()], &Cx::standalone(patience))
}

fn fetch(server: &Server, path: &str) -> Result<Vec<u8>, Stop> {
    get_allowed(server, path, Duration::from_secs(30))
}

#[track_caller]
fn assert_refused(result: Result<Vec<u8>, Stop>, why: &str) {
    let error = result.err();
    assert_matches!(&error, Some(Stop::Invalid(p)) if p.what.contains(why));
    assert!(!format!("{error:?}").contains("the picture http"), "the caller names the picture");
}

#[test]
fn an_allowed_host_is_fetched_from_through_redirects() {
    assert_eq!(fetch(&pictures(), "/to?/to?/a.png").unwrap(), b"pixels");
}

#[test]
fn a_private_host_is_never_contacted_under_any_name_or_by_redirect() {
    let (allowed, private) = (pictures(), pictures());
    for host in ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"] {
        let url = format!("http://{host}:{}/a.png", private.address.port());
        let cx = Cx::standalone(Duration::from_secs(30));
        assert_refused(fetch::picture(&url.parse().unwrap(), &[], &cx), "not a public address");
        assert_refused(fetch(&allowed, &format!("/to?{url}")), "not a public address");
    }
    assert_eq!(private.calls(), [""; 0]);
}

#[test]
fn what_will_never_be_a_picture_is_the_package_s_fault() {
    let server = pictures();
    for (path, why) in [
        ("/status/404", "404"),
        ("/status/403", "403"),
        ("/page", "a web page"),
        ("/round", "redirects more than"),
        ("/to?data:,pixels", "not a web address"),
        ("/large", "over 32"),
        ("/endless", "over 32"),
    ] {
        assert_refused(fetch(&server, path), why);
    }
}

#[test]
fn a_passing_fault_is_waited_out() {
    assert_matches!(fetch(&pictures(), "/status/429"), Err(Stop::Later(_)));
    for fault in Fault::ALL {
        let server = pictures();
        server.spoil(0, fault);
        let result = get_allowed(&server, "/a.png", Duration::from_millis(300));
        assert!(matches!(result, Err(Stop::Later(_))), "{fault:?}: {result:?}");
    }
}
