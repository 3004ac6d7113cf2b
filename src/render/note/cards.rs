//! The kinds of card that note tells apart.

use url::Url;

/// note's word for the card that an address makes, if it is an address at all.
pub fn service(url: &str) -> Option<&'static str> {
    let url = Url::parse(url).ok()?;
    let path: Vec<_> = url.path_segments()?.filter(|part| !part.is_empty()).collect();
    Some(match (url.host_str()?.trim_start_matches("www."), path.as_slice()) {
        ("youtube.com" | "m.youtube.com", ["watch"] | ["embed" | "shorts", _])
        | ("youtu.be", [_]) => "youtube",
        ("twitter.com" | "x.com", [_, "status", ..]) => "twitter",
        ("gist.github.com", [_, _]) => "gist",
        ("github.com", [_, _]) => "githubRepository",
        ("speakerdeck.com", [user, _]) if *user != "player" => "speakerdeck",
        ("note.com", [_, "n", _]) => "note",
        _ => "external-article",
    })
}
