//! Sharing servers, and all that can become of a job on one.

use std::time::Duration;

use serde_json::{Value, json};

use super::scene::{COMPLETE, ID, Studio, TEXT, file, produce, record, scene, steer_and_run};
use crate::standins::comfyui::{Comfyui, Mishap};
use crate::standins::server::Fault;
use crate::support::{TestDesk, eventually, samples};

fn drop_several(desk: &TestDesk, genres: &[&str]) {
    for (nth, genre) in genres.iter().enumerate() {
        let keys =
            COMPLETE.replace("photo", genre).replace("title: 川", &format!("title: 第{nth}話"));
        desk.drop_article(&format!("a{nth}"), &keys, &samples::prose(nth as u64, 100));
    }
}

fn use_both(desk: &TestDesk, first: &Comfyui, second: &Comfyui) {
    desk.configure(&format!(
        "comfyui: {{servers: ['{}', '{}']}}",
        first.server.url(),
        second.server.url()
    ));
}

fn with_timeout(desk: &TestDesk, studio: &Studio) {
    desk.configure(&(studio.comfyui.settings() + "  timeout: 300ms\n"));
}

#[test]
#[ignore = "slow"]
fn a_job_that_comes_to_nothing_is_sent_again_with_its_seed() {
    use Mishap::*;
    for mishap in [Crashes, OutOfMemory, Interrupted, FileDeleted, Damaged, WrongSize, Hangs] {
        let (desk, studio) = scene();
        with_timeout(&desk, &studio);
        studio.comfyui.gpu().mishaps.push_back(mishap);
        produce(&desk, COMPLETE).exits(0);
        desk.expect(ID, "done", "");
        let seed = &record(&desk, "cover")["seed"];
        assert_eq!(studio.sent("seed"), [seed.clone(), seed.clone()], "{mishap:?}");
    }
}

#[test]
#[ignore = "slow"]
fn a_picture_that_was_saved_is_found_on_any_version_however_the_reply_went_missing() {
    for (version, mishap) in [
        ([0, 3, 30], None),
        ([0, 3, 64], Some(Mishap::RestartsAfter)),
        ([0, 36, 0], Some(Mishap::NoStatus)),
    ] {
        let (desk, studio) = scene();
        studio.comfyui.gpu().version = version;
        studio.comfyui.gpu().mishaps.extend(mishap);
        studio.comfyui.server.spoil(1, Fault::LosesReply);
        produce(&desk, COMPLETE).exits(0);
        assert_eq!(studio.comfyui.server.calls()[1], "POST /prompt");
        assert_eq!((desk.state(ID).as_str(), studio.jobs()), ("done", 1), "{version:?}");
    }
}

#[test]
#[ignore = "slow"]
fn a_job_that_keeps_crashing_the_server_is_given_up_until_a_person_retries() {
    let (desk, studio) = scene();
    studio.comfyui.gpu().mishaps.extend([Mishap::Crashes; 4]);
    produce(&desk, COMPLETE).exits(1);
    desk.expect(ID, "failed", "3 times in vain");
    assert_eq!(studio.jobs(), 3);
    steer_and_run(&desk, "retry").exits(0);
    assert_eq!(studio.jobs(), 5);
}

#[test]
fn an_error_that_would_come_again_fails_at_once() {
    let (desk, studio) = scene();
    studio.comfyui.gpu().mishaps.push_back(Mishap::CorruptCheckpoint);
    produce(&desk, COMPLETE).exits(1);
    desk.expect(ID, "failed", "CheckpointLoaderSimple: header too small");
    assert_eq!((studio.jobs(), studio.asked().len()), (1, 0));
}

#[test]
#[ignore = "slow"]
fn a_deadline_cancels_the_desks_job_and_leaves_a_persons_running() {
    let (desk, studio) = scene();
    with_timeout(&desk, &studio);
    let graph: Value =
        serde_json::from_str(include_str!("../../../templates/workflows/sdxl.json")).unwrap();
    {
        let mut gpu = studio.comfyui.gpu();
        gpu.version = [0, 3, 50];
        gpu.mishaps.push_back(Mishap::Hangs);
        gpu.enqueue(&json!({"prompt": graph, "prompt_id": "a-persons"}), vec!["8".into()]);
    }
    desk.drop_article(ID, COMPLETE, TEXT);
    let _daemon = desk.watch();
    assert!(eventually(|| studio.jobs() > 4));
    assert_eq!(studio.comfyui.gpu().queued()[0][1], "a-persons");
    assert_eq!(studio.comfyui.gpu().deepest_queue, 2);
    assert!(!studio.comfyui.server.calls().contains(&"POST /interrupt".into()));

    studio.comfyui.gpu().hurry();
    desk.await_state(ID, "done");
}

#[test]
#[ignore = "slow"]
fn a_server_that_is_down_means_waiting_and_never_a_title_card() {
    let (desk, studio) = scene();
    studio.comfyui.gpu().is_down = true;
    desk.drop_article(ID, COMPLETE, TEXT);
    let _daemon = desk.watch();
    assert!(eventually(|| studio.comfyui.server.calls().len() > 4));
    desk.expect(ID, "illustrating", "502");
    assert!(!desk.path(&file("generated/cover.png")).exists());

    studio.comfyui.gpu().is_down = false;
    desk.await_state(ID, "done");
    assert_eq!(record(&desk, "cover")["maker"], "comfyui");
}

#[test]
#[ignore = "slow"]
fn servers_share_the_work_one_job_at_a_time() {
    let (desk, studio) = scene();
    let servers = [studio.comfyui, Comfyui::start(Duration::ZERO)];
    servers.iter().for_each(|server| server.gpu().pace = Duration::from_millis(700));
    use_both(&desk, &servers[0], &servers[1]);
    drop_several(&desk, &["photo"; 4]);
    desk.run().exits(0);
    assert_eq!(desk.posts().len(), 4);
    assert_eq!(servers.iter().map(|server| server.gpu().jobs.len()).sum::<usize>(), 4);
    assert_eq!(servers.map(|server| server.gpu().deepest_queue), [1, 1]);
}

#[test]
#[ignore = "slow"]
fn work_goes_round_a_server_that_is_down_or_lacks_the_checkpoint() {
    for is_down in [true, false] {
        let (desk, studio) = scene();
        let useless = Comfyui::start(Duration::ZERO);
        useless.gpu().is_down = is_down;
        useless.gpu().checkpoints.clear();
        studio.comfyui.gpu().pace = Duration::from_millis(300);
        use_both(&desk, &useless, &studio.comfyui);
        drop_several(&desk, &["photo"; 2]);
        desk.run().exits(0);
        assert!(!useless.server.calls().is_empty());
        assert_eq!((desk.posts().len(), studio.jobs()), (2, 2));
    }
}

#[test]
#[ignore = "slow"]
fn a_job_outlives_its_desk_and_is_collected_from_the_server_that_has_it() {
    let (desk, studio) = scene();
    studio.comfyui.gpu().mishaps.push_back(Mishap::Hangs);
    desk.drop_article(ID, COMPLETE, TEXT);
    let daemon = desk.watch();
    assert!(eventually(|| studio.jobs() == 1));
    drop(daemon);
    studio.comfyui.gpu().hurry();

    let other = Comfyui::start(Duration::ZERO);
    use_both(&desk, &other, &studio.comfyui);
    let elsewhere = henshubu::desk::Desk::open(&desk.root()).unwrap();
    let _busy = henshubu::desk::lock::Lock::new(&elsewhere, "comfyui-2").try_take("test").unwrap();
    let _daemon = desk.watch();
    desk.await_state(ID, "done");
    assert_eq!((studio.jobs(), other.gpu().jobs.len()), (1, 0));
}

#[test]
#[ignore = "slow"]
fn waiting_work_is_grouped_by_checkpoint() {
    let (desk, studio) = scene();
    studio.comfyui.gpu().mishaps.push_back(Mishap::Hangs);
    drop_several(&desk, &["photo", "anime", "news", "character", "photo"]);
    let _daemon = desk.watch();
    let waiting = || desk.statuses().iter().filter(|it| it["state"] == "illustrating").count();
    assert!(eventually(|| waiting() == 5 && studio.jobs() == 1));
    studio.comfyui.gpu().hurry();
    assert!(eventually(|| studio.jobs() == 5));
    let mut loaded = studio.sent("ckpt_name");
    loaded.dedup();
    assert_eq!(loaded.len(), 2);
}
