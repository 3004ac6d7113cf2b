//! The board, in Chrome.

use std::time::Duration;

use henshubu::cx::Cx;
use henshubu::services::browser::{Browser, Options, Screen};

use super::drop_numbered;
use crate::support::{TestDesk, eventually};

#[test]
#[ignore = "needs Chrome"]
fn on_a_phone_it_follows_the_desk_and_takes_a_tap() {
    let desk = TestDesk::with_settings("review: [newcomer]").with_browser();
    let (daemon, cx) = (desk.watch(), &Cx::standalone(Duration::from_mins(5)));
    let browser = Browser::launch(&Options::default(), cx).unwrap();
    let tab = browser.tab(cx).unwrap();
    tab.emulate(Screen { width: 390, height: 844, mobile: true }, cx).unwrap();
    tab.navigate(&format!("{}/board/", daemon.url()).parse().unwrap(), cx).unwrap();
    let await_element = |selector: &str| {
        let has = "(selector) => document.querySelector(selector) !== null";
        assert!(eventually(|| tab.evaluate(has, &selector, cx) == Ok(true)), "{selector}");
        let width = tab.evaluate("() => document.documentElement.scrollWidth", &(), cx);
        assert_eq!(width, Ok(390), "{selector}");
    };

    drop_numbered(&desk, &"long".repeat(15), 1, "author: newcomer");
    await_element("#attention h3 a");
    tab.click("#attention h3 a", cx).unwrap();
    await_element("button[value=approved]:enabled");
    tab.click("button[value=approved]", cx).unwrap();
    await_element("#standing .state.done");
    await_element("#checks .mobile img");
    await_element("#copies iframe[sandbox]");

    daemon.stop();
    await_element("#offline:not([hidden])");
}
