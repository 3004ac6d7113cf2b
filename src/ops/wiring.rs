//! Which workflows and chores a desk has.

use std::net::{Ipv4Addr, SocketAddr};

use url::Url;

use crate::article::Articles;
use crate::desk::Desk;
use crate::engine::{Chore, Workflow, Workflows};
use crate::intake::Intake;
use crate::targets::LocalBlog;
use crate::{alerts, reply};

/// The workflows of a desk whose local blog is served at `local`.
pub fn workflows(desk: &Desk, local: LocalBlog) -> Workflows {
    let articles: Box<dyn Workflow> = Box::new(Articles::new(desk.clone(), local));
    Workflows([articles].into_iter().chain(reply::workflow(desk)).collect())
}

/// The workflows, for looking at packages without running any step.
pub fn workflows_at_rest(desk: &Desk) -> Workflows {
    workflows(desk, local_blog(desk, desk.settings().listen))
}

/// The chores of a desk, besides the engine's own.
pub fn chores(desk: &Desk) -> Vec<Box<dyn Chore>> {
    let intake: Box<dyn Chore> = Box::new(Intake::new(desk));
    [intake].into_iter().chain(reply::patrol_chore(desk)).chain(alerts::chore(desk)).collect()
}

/// The local blog of a desk, while a server is bound to `bound`.
pub fn local_blog(desk: &Desk, bound: SocketAddr) -> LocalBlog {
    let listen = desk.settings().listen;
    LocalBlog {
        public: url_of(if listen.port() == 0 { bound } else { listen }),
        served: url_of(bound),
    }
}

fn url_of(mut address: SocketAddr) -> Url {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    format!("http://{}/", SocketAddr::new(address.ip(), address.port()))
        .parse()
        .expect("a socket address is a valid authority")
}

/// The resources of a desk that other programs can queue for.
pub fn lock_names(desk: &Desk) -> Vec<String> {
    workflows_at_rest(desk)
        .lanes()
        .into_iter()
        .filter(|lane| lane.locked)
        .flat_map(|lane| lane.resources)
        .collect()
}
