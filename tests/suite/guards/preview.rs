//! `henshubu preview`.

use std::time::Duration;

use henshubu::cx::Cx;
use henshubu::services::browser::{Browser, Options};
use reqwest::blocking::{Client, Response};
use scraper::{Html, Selector};

use crate::standins::server::Server;
use crate::support::samples::{png, prose};
use crate::support::{TestDesk, eventually};

const TEXT: &str = "# 題 <b\n\n**朝**の`<script>`[^1]、{橋|はし}と$x^2$。\n\n![川](a.png)\n\n- 一\n  - 二\n\n[^1]: 注。\n";

fn preview(desk: &TestDesk) -> Server {
    let folder = desk.folder("draft", &[("article.md", TEXT.as_bytes()), ("a.png", &png(8, 8, 1))]);
    let desk = henshubu::desk::Desk::open(&desk.root()).unwrap();
    let preview = henshubu::ops::preview::Preview::new(desk, &folder).unwrap();
    Server::start(henshubu::board::preview::router(preview))
}

fn client() -> Client {
    Client::builder().no_proxy().tls_certs_only([]).build().unwrap()
}

fn get(server: &Server, path: &str) -> Response {
    client().get(format!("{}/{path}", server.url())).send().unwrap()
}

/// An attribute of each element of a page that has it.
fn attributes(html: &str, elements: &str, name: &str) -> Vec<String> {
    let (html, elements) = (Html::parse_document(html), Selector::parse(elements).unwrap());
    html.select(&elements).filter_map(|element| element.attr(name).map(Into::into)).collect()
}

#[test]
fn each_copy_is_a_whole_page_that_runs_no_script() {
    let desk = TestDesk::new();
    let server = preview(&desk);
    let frames = attributes(&get(&server, "").text().unwrap(), "iframe[sandbox]", "src");
    assert_eq!(frames.len(), 3);
    for frame in frames {
        let response = get(&server, &frame);
        let policy = response.headers()["content-security-policy"].to_str().unwrap();
        assert!(policy.contains("script-src 'none'"));
        let page = response.text().unwrap();
        for part in
            ["題 &lt;b</h1>", "<strong>朝</strong>", "&lt;script&gt;", "<math", "二", "注。"]
        {
            assert!(page.contains(part), "{frame} lacks {part}\n{page}");
        }
        let pictures = attributes(&page, "figure img[alt=川]", "src");
        assert_eq!(pictures.len(), 1, "{page}");
        for part in pictures.into_iter().chain(attributes(&page, "link[rel=stylesheet]", "href")) {
            assert_eq!(get(&server, &format!("{frame}{part}")).status(), 200, "{frame}{part}");
        }
    }
}

#[test]
fn a_save_is_followed_and_a_slip_is_shown_over_the_last_sound_copy() {
    let desk = TestDesk::new();
    let server = preview(&desk);
    let read = |path| get(&server, path).text().unwrap();
    let first = read("version");
    assert_eq!(read("version"), first);

    desk.folder("draft", &[("article.md", "# 題\n\n夕焼け。\n\n![](gone.png)".as_bytes())]);
    assert_ne!(read("version"), first);
    assert!(read("copies/note/").contains("夕焼け。") && read("").contains("no such file"));

    desk.folder("draft", &[("manifest.yaml", b"titel: x")]);
    assert!(
        read("").contains("Did you mean `title`?") && read("copies/note/").contains("夕焼け。")
    );
}

#[test]
#[ignore = "needs Chrome"]
fn in_chrome_a_save_renews_each_copy_where_its_reader_is() {
    let desk = TestDesk::new();
    let (server, cx) = (preview(&desk), &Cx::standalone(Duration::from_mins(5)));
    let browser = Browser::launch(&Options::default(), cx).unwrap();
    let tab = browser.tab(cx).unwrap();
    tab.navigate(&server.url().parse().unwrap(), cx).unwrap();
    let await_copies = |test: &str| {
        let script = format!("() => Array.from(window.frames).filter((copy) => {test}).length");
        assert!(eventually(|| tab.evaluate(&script, &(), cx) == Ok(3)), "{test}");
    };
    let save = |ending: &str| {
        let text = format!("# 題\n\n{}{ending}\n", prose(1, 2000));
        desk.folder("draft", &[("article.md", text.as_bytes())]);
    };

    save("夕焼け。");
    await_copies("copy.document.body?.innerText.includes('夕焼け。')");
    await_copies("(copy.scrollTo({top: 500, behavior: 'instant'}), copy.scrollY > 499)");
    save("星空。\n\n![](gone.png)");
    await_copies("copy.document.body?.innerText.includes('星空。') && copy.scrollY > 499");
    let report = "() => document.querySelector('[role=alert]').innerText";
    assert!(tab.evaluate::<String>(report, &(), cx).unwrap().contains("gone.png"));
}

#[test]
fn it_serves_the_copies_only_and_to_this_machine_only() {
    let desk = TestDesk::new();
    let server = preview(&desk);
    desk.write("templates/site/static/theme/own.css", "p {}");
    assert_eq!(get(&server, "theme/own.css").status(), 200);
    for path in ["article.md", "copies/blog/article.md", "..%2F..%2F..%2Fhenshubu.yaml"] {
        assert_eq!(get(&server, path).status(), 404, "{path}");
    }
    let status = |host| client().get(server.url()).header("host", host).send().unwrap().status();
    assert_eq!(status("localhost:8723"), 200);
    assert_eq!(status("127.0.0.1.other.example"), 403);
}

#[test]
fn the_command_prints_its_address_and_stops_on_a_signal() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    use rustix::process::{Pid, Signal, kill_process};

    let desk = TestDesk::new();
    desk.henshubu(&["preview", "nowhere.md"]).exits(2);
    desk.write("a.md", TEXT);
    let mut command = desk.command(&["preview", "a.md", "--port", "0"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let answer = client().get(&url).send().map(|response| response.status());
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert!(child.wait().unwrap().success());
    assert!(url.starts_with("http://127.0.0.1:") && answer.unwrap().is_success());
}
