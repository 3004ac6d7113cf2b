//! Every kill point and every call in turn. Each run must end with one post, readers told at most
//! once, and no need of a person.

use henshubu::target::Target;
use rayon::prelude::*;

use super::scene::*;
use crate::standins::server::Fault;
use crate::support::sweep::kill_everywhere;
use crate::support::{TestDesk, samples};

/// Drops the usual article for one site, or with `update` publishes it and then revises it.
fn stage(target: Target, update: bool) -> (TestDesk, Sites) {
    let (desk, sites) = scene();
    sites.substack.site().switches.refuses_second_attach = true;
    drop_for(&desk, ID, target.name(), "tags: [朝]", TEXT);
    if update {
        desk.run().exits(0);
        desk.write("packages/walk/cover.png", samples::cover(200));
        revise(&desk, "article.md", "歩いた", "歩いた。続き");
        revise(&desk, "manifest.yaml", "[朝]", "[川]");
    }
    (desk, sites)
}

#[track_caller]
fn assert_ends_well(desk: &TestDesk, sites: &Sites, target: Target, update: bool) {
    desk.run().exits(0);
    desk.expect(ID, "done", "");
    sites.assert_one(desk, target, if update { "続き" } else { WORDS });
    assert_eq!(sites.made(target), 1, "a spare draft was left");
    let (note, substack) = (sites.note.site(), sites.substack.site());
    let tags = match target {
        Target::Note => note.notes[0].tags.concat(),
        _ => format!("#{}", substack.tags_of(&substack.posts[0]).concat()),
    };
    assert_eq!(tags, if update { "#川" } else { "#朝" });
}

fn kill_sweep(target: Target, update: bool) {
    let recover = |desk: &TestDesk, sites: &Sites| assert_ends_well(desk, sites, target, update);
    let points = kill_everywhere(|| stage(target, update), recover);
    assert!(points > 30, "only {points} kill points");
    println!("{target}: {points} kill points");
}

fn call_sweep(target: Target, update: bool) {
    let calls = |sites: &Sites| sites.servers(target).map(|server| server.calls().len());
    let (desk, sites) = stage(target, update);
    let before = calls(&sites);
    assert_ends_well(&desk, &sites, target, update);
    let after = calls(&sites);
    let calls =
        (0..2).flat_map(|server| (before[server]..after[server]).map(move |call| (server, call)));
    let cases: Vec<_> = calls.flat_map(|call| Fault::ALL.map(|fault| (call, fault))).collect();
    assert!(cases.len() > 20, "only {} cases", cases.len());
    cases.par_iter().for_each(|&((server, call), fault)| {
        let (mut desk, sites) = stage(target, update);
        let server = sites.servers(target)[server];
        server.spoil(call, fault);
        if fault == Fault::Hangs {
            desk.set_env("HENSHUBU_TEST_TIMEOUT_MS", "400");
        }
        let _case = Case(|| format!("{fault:?} at {call} of {:#?}", server.calls()));
        assert_ends_well(&desk, &sites, target, update);
    });
    println!("{target}: {} spoilt calls", cases.len());
}

/// Says which case a failed assertion was about.
struct Case<F: Fn() -> String>(F);

impl<F: Fn() -> String> Drop for Case<F> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.0());
        }
    }
}

macro_rules! sweeps {
    ($($name:ident: $sweep:ident($target:ident, $update:literal);)*) => {$(
        #[test]
        #[ignore = "a slow sweep"]
        fn $name() {
            $sweep(Target::$target, $update);
        }
    )*};
}

sweeps! {
    a_note_survives_a_kill_at_every_point: kill_sweep(Note, false);
    a_substack_post_survives_a_kill_at_every_point: kill_sweep(Substack, false);
    a_note_survives_every_spoilt_call: call_sweep(Note, false);
    a_substack_post_survives_every_spoilt_call: call_sweep(Substack, false);
    a_notes_update_survives_every_spoilt_call: call_sweep(Note, true);
    a_substack_update_survives_every_spoilt_call: call_sweep(Substack, true);
}

/// A dead login makes note answer with an empty list and a 404, as if the post were not there.
#[test]
#[ignore = "a slow sweep"]
fn a_login_that_dies_at_any_call_is_never_taken_for_a_missing_post() {
    let (_, sites) = published();
    let calls = BOTH.map(|target| sites.servers(target)[0].calls().len());
    (0..calls[0].max(calls[1])).into_par_iter().for_each(|call| {
        let (desk, sites) = scene();
        let expire = |at| {
            sites.note.site().switches.expires_at_call = at;
            sites.substack.site().switches.expires_at_call = at;
        };
        let _case = Case(|| format!("expired at call {call}"));
        expire(Some(call));
        drop_walk(&desk, "");
        run_briefly(&desk);
        if desk.state(ID) != "done" {
            desk.expect(ID, "needs_review", "do not resend");
        }
        expire(None);
        desk.run().exits(0);
        for target in BOTH {
            sites.assert_one(&desk, target, WORDS);
            assert_eq!(sites.made(target), 1);
        }
    });
}
