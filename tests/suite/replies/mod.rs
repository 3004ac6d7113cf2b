//! Answering clients: the guards, the calendar, the mailbox, and the whole way in a real browser.

mod brakes;
mod calendar;
mod dovecot;
pub mod guards;
mod login;
mod mail;
mod meetings;
mod never_twice;
mod noticing;
mod scene;
mod secrets;
