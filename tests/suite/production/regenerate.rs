//! Making a picture again.

use std::fs;

use super::scene::{COMPLETE, ID, edit, file, produce, record, scene};
use crate::support::TestDesk;

fn page(desk: &TestDesk) -> String {
    desk.read(&format!("site/posts/{ID}/index.html"))
}

#[test]
#[ignore = "slow"]
fn a_picture_is_remade_from_its_record_alone_and_the_pixels_are_compared() {
    let (desk, studio) = scene();
    produce(&desk, COMPLETE).exits(0);
    let path = desk.path(&file("generated/cover.png"));
    let png = fs::read(&path).unwrap();
    fs::remove_file(&path).unwrap();
    desk.write("templates/models.yaml", "not a ledger");
    edit(&desk, "manifest.yaml", "a river", "a desert");

    assert!(
        desk.henshubu(&["regenerate", ID, "cover"]).exits(0).stdout.contains("the pixels match")
    );
    assert_eq!((studio.jobs(), fs::read(&path).unwrap()), (2, png.clone()));

    studio.comfyui.gpu().hardware = 1;
    let report =
        desk.henshubu(&["regenerate", ID, "generated/cover.json", "--json"]).exits(1).json();
    assert_eq!(report["pixels_match"], false);
    assert_ne!(fs::read(report["file"].as_str().unwrap()).unwrap(), png);
    assert_eq!(fs::read(&path).unwrap(), png);

    assert!(desk.henshubu(&["regenerate", ID, "3"]).exits(1).stderr.contains("no such picture"));
    desk.henshubu(&["regenerate", ID, "../article.md"]).exits(2);
}

#[test]
#[ignore = "slow"]
fn a_title_card_is_remade_from_its_record_too() {
    let desk = TestDesk::new();
    produce(&desk, "title: 川").exits(0);
    desk.write("templates/card.svg", "not a template");
    assert_eq!(
        desk.henshubu(&["regenerate", ID, "cover", "--json"]).exits(0).json()["pixels_match"],
        true
    );
    assert!(
        desk.henshubu(&["regenerate", ID, "cover", "--new-seed"])
            .exits(1)
            .stderr
            .contains("no seed")
    );
}

#[test]
#[ignore = "slow"]
fn a_new_seed_is_stored_and_its_picture_goes_live() {
    let (desk, studio) = scene();
    let listed = "[{chapter: 2, prompt: 2 boats, seed: 2}] # mine";
    produce(&desk, &COMPLETE.replace("[]", listed)).exits(0);

    let before = page(&desk);
    let report =
        desk.henshubu(&["regenerate", ID, "chapter-02", "--new-seed", "--json"]).exits(0).json();
    assert_eq!(report["status"]["state"], "done");
    assert_ne!(page(&desk), before);
    assert_eq!(record(&desk, "chapter-02")["seed"], report["seed"]);
    let listed = listed.replace("seed: 2", &format!("seed: {}", report["seed"]));
    assert!(desk.read(&file("manifest.yaml")).contains(&listed));

    let (before, daemon) = (page(&desk), desk.watch());
    daemon.url();
    desk.henshubu(&["regenerate", ID, "cover", "--new-seed"]).exits(0);
    assert_ne!(page(&desk), before);
    daemon.stop();

    desk.steer(ID, "retry");
    desk.run().exits(0);
    assert_eq!((studio.jobs(), desk.posts().len()), (4, 1));
    desk.assert_audited();
}

#[test]
#[ignore = "slow"]
fn a_new_seed_publishes_no_edit_and_lifts_no_hold() {
    let (desk, _studio) = scene();
    produce(&desk, COMPLETE).exits(0);
    let before = page(&desk);
    edit(&desk, "article.md", "冷たい", "書きかけ");
    assert!(
        desk.henshubu(&["regenerate", ID, "cover", "--new-seed"])
            .exits(1)
            .stderr
            .contains("edited")
    );

    edit(&desk, "article.md", "書きかけ", "冷たい");
    edit(&desk, "manifest.yaml", "state:", "slug: unfinished\nstate:");
    desk.henshubu(&["regenerate", ID, "cover", "--new-seed"]).exits(1);
    edit(&desk, "manifest.yaml", "slug: unfinished\n", "");
    desk.henshubu(&["hold", ID]).exits(0);
    desk.henshubu(&["regenerate", ID, "cover", "--new-seed"]).exits(0);
    assert_eq!((desk.state(ID).as_str(), page(&desk)), ("held", before));
}
