//! From a brief to every target: undisturbed, killed at each point, and with each call spoiled.

use std::fs;

use rayon::prelude::*;

use super::scene::{BRIEF, ID, Studio, chapter, drop_brief, file, record, scene};
use crate::standins::note::{self, NoteStandin};
use crate::standins::server::{Fault, Server};
use crate::standins::substack::{self, SubstackStandin};
use crate::support::TestDesk;
use crate::support::sweep::kill_everywhere;

#[test]
#[ignore = "needs Chrome"]
fn a_lone_brief_is_read_at_every_target_with_a_cover_and_three_illustrations() {
    let ((desk, studio), note, substack) =
        (scene(), NoteStandin::start(), SubstackStandin::start());
    let desk = (desk.with_browser())
        .with_env("HENSHUBU_NOTE_SESSION", note::SESSION)
        .with_env("HENSHUBU_SUBSTACK_SID", substack::SID);
    desk.configure(&[studio.settings(), note.settings(), substack.settings(false)].join("\n"));
    fs::remove_file(desk.path("templates/models.yaml")).unwrap();
    drop_brief(&desk, BRIEF);
    desk.henshubu(&["run"]).exits(0);

    desk.expect(ID, "done", "");
    let ([note], [post]) = (&note.site().published()[..], &substack.site().published()[..]) else {
        panic!("each site should have one post");
    };
    assert!(note.cover.is_some() && post.cover_image.is_some());
    assert_eq!(note.live.body.matches("<img").count(), 3);
    assert_eq!(post.body.as_ref().unwrap().matches("\"captionedImage\"").count(), 3);
    assert_eq!(desk.read(&format!("site/posts/{ID}/index.html")).matches("<img").count(), 4);
    assert_eq!(record(&desk, "cover")["size"], "1344x704");
}

/// A brief that stops for review once it is written and illustrated. Other sweeps cover the rest.
fn set_up() -> (TestDesk, Studio) {
    let (desk, studio) = scene();
    desk.configure(&(studio.settings() + "review: [me]\n"));
    drop_brief(&desk, &format!("{BRIEF}author: me\n"));
    (desk, studio)
}

/// Runs the desk, and asserts that all is made, with no picture and at most one call paid for twice.
fn finish(desk: &TestDesk, studio: &Studio) {
    desk.run();
    desk.expect(ID, "needs_review", "wait for review");
    let text = desk.read(&file("article.md"));
    assert!((1..=3).all(|number| text.matches(chapter(number).trim()).count() == 1), "{text}");
    let pictures =
        ["cover", "chapter-01", "chapter-02", "chapter-03"].map(|name| record(desk, name));
    assert!(pictures.iter().all(|picture| picture["subject"].to_string().contains("a wide river")));
    assert_eq!((studio.jobs(), studio.comfyui.gpu().deepest_queue), (4, 1));
    assert!((6..=7).contains(&studio.asked().len()), "{:?}", studio.asked());
}

#[test]
#[ignore = "a slow sweep"]
fn writing_and_illustrating_survive_a_kill_at_every_point() {
    let points = kill_everywhere(set_up, |desk, studio| {
        finish(desk, studio);
        desk.assert_audited();
        let history = desk.read(&file("history.jsonl"));
        assert!(!history.contains("edited"), "nobody has edited it: {history}");
    });
    println!("{points} kill points");
    assert!(points > 60, "only {points} kill points");
}

#[test]
#[ignore = "a slow sweep"]
fn writing_and_illustrating_survive_a_fault_in_every_call() {
    let servers: [fn(&Studio) -> &Server; 2] = [|it| &it.llm.server, |it| &it.comfyui.server];
    let (desk, undisturbed) = set_up();
    finish(&desk, &undisturbed);
    for server in servers {
        let calls = server(&undisturbed).calls().len();
        println!("{calls} calls");
        (0..calls).into_par_iter().for_each(|call| {
            for fault in Fault::ALL {
                let (mut desk, studio) = set_up();
                if fault == Fault::Hangs {
                    desk.set_env("HENSHUBU_TEST_TIMEOUT_MS", "500");
                }
                server(&studio).spoil(call, fault);
                finish(&desk, &studio);
            }
        });
    }
}
