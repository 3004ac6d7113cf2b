//! The blog through the real program.

use std::fs;
use std::process::Command;

use super::rig::{Rig, git};
use crate::support::sweep::kill_everywhere;
use crate::support::{TestDesk, samples};

/// A desk whose blog is the rig's remote, deployed by a hook as soon as it is pushed.
fn desk_with_remote() -> (TestDesk, Rig) {
    let rig = Rig::remote("layout: site");
    fs::create_dir_all(rig.path("host/site")).unwrap();
    rig.hook("post-receive", "git archive main | tar -x -C ../host/site");
    let (repo, url) = (rig.path("remote.git"), rig.host.url());
    let settings = format!("blog: {{repo: '{}', url: '{url}', layout: site}}", repo.display());
    (TestDesk::with_settings(&settings), rig)
}

fn drop_article(desk: &TestDesk, name: &str, seed: u64) {
    let manifest = format!("title: {name}\ncover: cover.png\n");
    let (text, cover) = (samples::prose(seed, 600), samples::png(64, 32, seed));
    let files = [
        ("manifest.yaml", manifest.as_bytes()),
        ("article.md", text.as_bytes()),
        ("cover.png", &cover),
    ];
    desk.drop_files(name, &files);
}

#[test]
#[ignore = "slow"]
fn an_edit_that_was_never_released_appears_nowhere() {
    let (desk, rig) = desk_with_remote();
    drop_article(&desk, "first", 1);
    desk.run().exits(0);
    desk.write("packages/first/article.md", "UNRELEASED");
    drop_article(&desk, "second", 2);
    desk.run();
    desk.expect("second", "done", "");
    desk.write("templates/site/static/theme/style.css", "body { color: teal }");
    let built = desk.henshubu(&["site", "build", "--json"]).exits(0).json();
    assert_eq!((&built["posts"], &built["files"]), (&2.into(), &1.into()));
    assert!(!rig.git(&["log", "--patch", "main"]).contains("UNRELEASED"));
}

#[test]
fn a_theme_is_tried_on_folders_without_publishing_them() {
    let desk = TestDesk::new();
    let picture = samples::png(64, 32, 1);
    desk.folder(
        "from/下書き",
        &[("manifest.yaml", b"title: Secret\nstate: draft\n"), ("article.md", b"Text.")],
    );
    desk.folder(
        "from/Broken",
        &[("manifest.yaml", b"title: B\ntagz: x\n"), ("article.md", b"Text.")],
    );
    for name in ["from/a", "from/b"] {
        let manifest: &[u8] = b"title: A\nslug: same\ntags: AI\n";
        desk.folder(
            name,
            &[("manifest.yaml", manifest), ("article.md", b"![](x.png)"), ("x.png", &picture)],
        );
    }
    let (from, out) = (desk.outside("from"), desk.outside("out"));
    let [from, to] = [&from, &out].map(|path| path.to_str().unwrap());
    let built = desk.henshubu(&["site", "build", "--from", from, "--out", to]).exits(1);
    assert!(
        built.stdout.starts_with("Rendered 2 posts")
            && built.stdout.contains("Broken/manifest.yaml:2: ")
    );
    for slug in ["same", "same-2"] {
        assert_eq!(fs::read_dir(out.join("posts").join(slug)).unwrap().count(), 2);
        assert!(fs::read_to_string(out.join("tags/ai/index.html")).unwrap().contains(slug));
    }
    assert!(!desk.path("site").exists());
}

#[test]
#[ignore = "slow sweep"]
fn a_desk_killed_at_any_point_pushes_one_post() {
    let set_up = || {
        let (desk, rig) = desk_with_remote();
        drop_article(&desk, "one", 1);
        (desk, rig)
    };
    let points = kill_everywhere(set_up, |desk, rig| {
        desk.run().exits(0);
        if desk.state("one") != "done" {
            // A real host deploys by itself. This one's hook dies with a push that is cut short.
            let deploy = Command::new(rig.path("remote.git/hooks/post-receive"))
                .current_dir(rig.path("remote.git"))
                .status();
            assert!(deploy.unwrap().success());
            desk.run().exits(0);
        }
        desk.expect("one", "done", "");
        assert_eq!(rig.log(), ["Publish one"]);
        git(&rig.path("remote.git"), &["fsck", "--strict"]);
    });
    assert!(points > 10);
}

#[test]
#[ignore = "slow"]
fn a_withdrawal_that_the_server_refuses_is_tried_until_it_is_done() {
    let (desk, rig) = desk_with_remote();
    drop_article(&desk, "first", 1);
    desk.run().exits(0);
    rig.hook("pre-receive", "echo frozen; exit 1");
    desk.henshubu(&["withdraw", "first"]).exits(0);
    desk.run().exits(1);
    desk.expect("first", "withdrawn", "It is still up");

    rig.hook("pre-receive", "rm -r ../host/site/posts");
    desk.run().exits(0);
    assert!(!rig.files().iter().any(|path| path.starts_with("posts/first")));
}
