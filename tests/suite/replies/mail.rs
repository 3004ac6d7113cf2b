//! Notification mail, from real Dovecot.

use std::assert_matches;
use std::time::Duration;

use henshubu::cx::Cx;
use henshubu::desk::settings::Settings;
use henshubu::desk::settings::replies::Mailbox;
use henshubu::services::mail::arrivals;
use henshubu::stop::Stop;

use super::dovecot::{Dovecot, LABEL, PASSWORD, USER};
use super::scene::{self, ANSWER, AUTO, OLD_THREAD, Outside, QUESTION, packages, patrol};
use crate::support::eventually;

const SENDER: &str = "no-reply@crowdworks.jp";
const SUBJECT: &str = "【クラウドワークス】メッセージが届きました";

fn notify(dovecot: &Dovecot, outside: &Outside, message: u64) {
    let body = format!(
        "ご確認ください。\r\n{}/messages/{message}?ref=mail\r\n",
        outside.site.server.url()
    );
    dovecot.deliver(SENDER, SUBJECT, &body);
}

#[test]
fn a_password_is_never_sent_in_the_clear_to_another_machine() {
    let settings =
        "replies: {name: a, profile: b, mail: {user: c, server: 'imap://mail.example.com'}}";
    assert!(Settings::parse(settings).unwrap_err().what.contains("imaps://"));
}

#[test]
#[ignore = "needs Dovecot"]
fn each_mail_of_the_sender_is_read_once_and_left_unread() {
    let dovecot = Dovecot::start();
    let settings =
        Settings::parse(&format!("replies: {{name: a, profile: b, {}}}", dovecot.settings()));
    let mailbox = settings.unwrap().replies.unwrap().mail.unwrap();
    let cx = Cx::standalone(Duration::from_mins(1));
    let look = |password: &str, cursor| arrivals(&mailbox, password.into(), SENDER, cursor, &cx);

    dovecot.deliver(SENDER, "古い通知", "本文");
    let (mails, cursor) = look(PASSWORD, None).unwrap();
    assert_eq!(mails, []);

    dovecot.deliver(&format!("\"{SENDER}\" <forger@example.com>"), SUBJECT, "偽物");
    dovecot.deliver(SENDER, SUBJECT, "新しい本文");
    let (mails, cursor) = look(PASSWORD, Some(cursor)).unwrap();
    assert_eq!(Vec::from_iter(mails.iter().map(|mail| &mail.subject)), [SUBJECT]);
    assert!(mails[0].body.contains("新しい本文"));

    assert_eq!(look(PASSWORD, Some(cursor)).unwrap().0, []);
    assert_eq!(dovecot.unread(), 3);

    let label = Mailbox { folder: LABEL.into(), ..mailbox.clone() };
    assert_eq!(arrivals(&label, PASSWORD.into(), SENDER, None, &cx).unwrap().0, []);
    assert_matches!(look("wrong", None), Err(Stop::Login(_)));
}

#[test]
#[ignore = "needs Chrome and Dovecot"]
fn mail_brings_the_patrol_forward_and_a_late_one_brings_no_second_reply() {
    let dovecot = Dovecot::start();
    let (desk, outside) = scene::unstarted(&format!("{AUTO}, {}", dovecot.settings()));
    let desk = desk.with_env("HENSHUBU_IMAP_PASSWORD", PASSWORD);
    patrol(&desk).exits(0);
    outside.apply();

    // The next patrol is 15 minutes away, and the list does not even show this thread.
    outside.site.world().thread(2).unlisted = true;
    let daemon = desk.watch();
    notify(&dovecot, &outside, outside.hear(2, QUESTION));
    assert!(eventually(|| packages(&desk, 2).iter().any(|status| status["state"] == "done")));
    daemon.stop();

    let message = outside.hear(3, "納期のご相談です。");
    patrol(&desk).exits(0);
    let old = outside.site.world().thread(OLD_THREAD).messages[0].number;
    outside.site.world().thread(OLD_THREAD).unlisted = true;
    patrol(&desk).exits(0);
    notify(&dovecot, &outside, message);
    notify(&dovecot, &outside, old);
    patrol(&desk).exits(0);

    assert!(outside.site.server.calls().contains(&format!("GET /messages/{old}")));
    assert_eq!([2, 3].map(|thread| outside.site.posted(thread)), [[ANSWER], [ANSWER]]);
    assert_eq!(desk.statuses().len(), 2);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Chrome and Dovecot"]
fn a_certificate_must_be_trusted_and_a_failing_mailbox_stops_no_patrol() {
    let dovecot = Dovecot::start();
    let mail = format!("mail: {{user: {USER}, server: 'imaps://localhost:{}'}}", dovecot.tls_port);
    let (desk, outside) = scene::unstarted(&mail);
    let desk = desk.with_env("HENSHUBU_IMAP_PASSWORD", PASSWORD);

    assert!(patrol(&desk).exits(1).stderr.contains("certificate"));
    assert_eq!(outside.site.server.calls(), ["GET /messages"]);
    patrol(&desk.with_env("SSL_CERT_FILE", dovecot.certificate().to_str().unwrap())).exits(0);
}
