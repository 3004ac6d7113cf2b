//! The stand-in's HTML. As on the real site, lists and bubbles are drawn by script after loading.

use super::{Message, OWNER, Quirk, Thread};

const OWN: &str = " _messageSent_x1";
const SEND: &str = "メッセージを投稿する";

pub fn login(is_filled_in: bool) -> String {
    let script = if is_filled_in { "onload = () => document.forms[0].submit()" } else { "" };
    format!(
        r#"<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
        <form method="post"><input name="user"><input type="password"></form><script>{script}</script>"#
    )
}

pub fn inbox(latest: &[&Message]) -> String {
    let row = |message: &&Message| {
        let Message { number, sender, .. } = message;
        let link = format!(r#"<a href="/messages/{number}?ref=list">"#);
        format!("<li>{link}{sender}</a> {link}相談</a> {}</li>", time(message))
    };
    let rows: String = latest.iter().map(row).collect();
    page(r#"<ul id="pack-messages-index-page-app" data-drawn></ul>"#, &rows)
}

pub fn thread(number: u64, thread: &Thread) -> String {
    let has = |quirk| thread.quirk == Some(quirk);
    let fold = match thread.folded {
        0 => String::new(),
        count => format!("<button>他の{count}件のメッセージを表示</button>"),
    };
    let mut bubbles: String = thread.messages.iter().skip(thread.folded).map(bubble).collect();
    if has(Quirk::OwnUnmarked) {
        bubbles = bubbles.replace(OWN, "");
    }
    if has(Quirk::TitleApproves) {
        bubbles.insert_str(0, "<div>サービス外連絡申請ステータス： 承認</div>");
    }
    let status = thread.status.map(|status| {
        format!("<div>サービス外連絡申請ステータス： <b>{status}</b>（申請者：佐藤 さん）</div>")
    });
    let (contract_label, buttons) = match thread.quirk {
        Some(Quirk::ContractButtonInDisguise) => (SEND, 0),
        Some(Quirk::TwoSendButtons) => ("同意して契約する", 2),
        _ => ("同意して契約する", 1),
    };
    let boxes = r#"<textarea name="message[body]"></textarea>"#
        .repeat(1 + usize::from(has(Quirk::TwoBoxes)));
    let agrees = format!(r#"formaction="/proposal_conditions/{number}/agree""#);
    let action = if has(Quirk::SendButtonAgrees) { &agrees } else { "" };
    let buttons = format!("<button data-send {action}>{SEND}</button>").repeat(buttons);
    let script = match thread.quirk {
        Some(Quirk::MessageWhileTyping) => {
            r#"reply.oninput = () => drawn.append(drawn.lastElementChild.cloneNode(true))"#
        }
        Some(Quirk::SendsByScript) => {
            r#"reply.onsubmit = (event) => {
                 event.preventDefault();
                 const body = new URLSearchParams(new FormData(reply));
                 setTimeout(async () => {
                   await fetch(reply.action, { method: "POST", body });
                   drawn.append(drawn.lastElementChild.cloneNode(true));
                 }, 700);
               }"#
        }
        _ => "",
    };
    let body = format!(
        r#"<h1>記事作成のご相談</h1>
        <p>LINEでの連絡や直接契約に誘われた場合は、事務局へご連絡ください。</p>
        <form method="post" action="/proposal_conditions/{number}/agree"><button>{contract_label}</button></form>
        <div hidden><textarea name="message[body]"></textarea></div>
        <div id="pack-message-thread" data-drawn></div>
        {}
        <form id="reply" method="post" action="/proposals/{number}">
          {boxes}<button type="button">プレビュー</button>{buttons}
        </form>
        <script>{script}</script>"#,
        status.unwrap_or_default()
    );
    page(&body, &(fold + &bubbles))
}

fn bubble(message: &Message) -> String {
    let Message { sender, html, .. } = message;
    let own = if sender == OWNER { OWN } else { "" };
    format!(
        r#"<div class="_messageItem_x1{own}"><a class="_senderName_x1" href="/public/1">{sender}</a>
        {}<div class="_messageBody_x1"></div><div class="_messageBody_x1"><p>{html}</p></div></div>"#,
        time(message)
    )
}

fn time(message: &Message) -> String {
    let shown = message.at.in_tz("Asia/Tokyo").unwrap().strftime("%Y年%m月%d日 %H:%M");
    format!(r#"<time datetime="{shown}">{shown}</time>"#)
}

fn page(body: &str, drawn: &str) -> String {
    format!(
        r#"<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">{body}
        <template>{drawn}</template>
        <script>
          const drawn = document.querySelector("[data-drawn]");
          setTimeout(() => drawn.append(document.querySelector("template").content), 30);
          addEventListener("click", ({{ target }}) => {{
            if (!target.matches("[data-send]")) navigator.sendBeacon("/pressed", target.textContent);
          }});
        </script>"#
    )
}
