//! A client's message is shown on the board, and nowhere else.

use serde_json::json;

use super::mcp::Client;
use super::{get, hook_up, text_of};
use crate::standins::crowdworks::{Crowdworks, OWNER};
use crate::standins::llm::{Llm, Say};
use crate::support::TestDesk;

#[test]
#[ignore = "needs Chrome"]
fn a_reply_is_notified_but_its_thread_stays_on_the_board() {
    let (question, answer) = ("新製品の記事をお願いできますか。", "ご連絡ありがとうございます。");
    let reply = json!({"reply": answer, "wants_meeting": false, "chosen_time": 0});
    let (site, llm) = (Crowdworks::start(), Llm::start(move |_| Say::Json(reply.clone())));
    let keys = format!("name: {OWNER}, profile: ライター, base_url: '{}'", site.server.url());
    let mut desk =
        TestDesk::with_settings(&format!("{}replies: {{{keys}, send: auto}}", llm.settings()));
    let hooks = hook_up(&mut desk);
    let patrol =
        |desk: &TestDesk| desk.henshubu(&["replies", "patrol", "--max-wait", "2s"]).exits(0);
    site.world().say(1, "佐藤", "去年のご相談です。");
    site.world().thread(1).messages[0].at -= jiff::SignedDuration::from_hours(1);
    patrol(&desk);
    site.world().say(2, OWNER, "応募します。");
    site.world().say(2, "佐藤", question);
    patrol(&desk);

    let alert = hooks.alerts().into_iter().find(|alert| alert["event"] == "reply").unwrap();
    assert!(!alert.to_string().contains("新製品") && alert["urls"] != json!({}), "{alert}");
    let id = alert["id"].as_str().unwrap();

    let mut agent = Client::connect(&desk);
    assert_eq!(agent.call("status", json!({})).unwrap()["articles"], json!([]));
    assert!(agent.call("status", json!({"id": id})).is_err());
    agent.close();

    desk.set_env("HENSHUBU_CALENDARS", format!("{}/planted-address.ics", hooks.server.url()));
    let doctor = desk.henshubu(&["doctor"]).exits(1).stdout;
    assert!(doctor.contains("calendars: ") && !doctor.contains("planted"), "{doctor}");

    let daemon = desk.watch();
    let page = text_of(get(&format!("{}/board/packages/{id}/", daemon.url())));
    assert!(page.contains(question) && page.contains(answer) && !page.contains("Withdraw"));
}
