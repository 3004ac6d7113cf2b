//! The desk itself: intake, steering, the audit log, and surviving what goes wrong.

mod audit;
mod bad_input;
mod clock;
mod commands;
mod crashes;
mod daemon;
mod floors;
mod intake;
mod limits;
mod revisions;
#[cfg(target_os = "linux")]
mod soak;
mod steering;
mod survival;
mod transfers;

use crate::support::TestDesk;

const MANIFEST: &str = "title: 散歩\nauthor: hermes-1\ncover: cover.png\n";
const TEXT: &str = "朝の道を、川に沿って駅まで歩いた。\n";

fn drop_with_cover(desk: &TestDesk, name: &str, manifest: &str, text: &str) {
    let cover = &*crate::support::samples::COVER;
    desk.drop_files(
        name,
        &[
            ("manifest.yaml", manifest.as_bytes()),
            ("article.md", text.as_bytes()),
            ("cover.png", cover),
        ],
    );
}

/// A desk with the article `walk` on its local blog.
fn published() -> TestDesk {
    let desk = TestDesk::new();
    drop_with_cover(&desk, "walk", MANIFEST, TEXT);
    desk.run().exits(0);
    desk.expect("walk", "done", "");
    desk
}

fn page(desk: &TestDesk, slug: &str) -> String {
    desk.read(&format!("site/posts/{slug}/index.html"))
}

fn status_file(desk: &TestDesk, name: &str) -> serde_json::Value {
    let bytes = std::fs::read(desk.path(&format!("inbox/{name}.status.json")));
    bytes.map_or_default(|bytes| serde_json::from_slice(&bytes).unwrap())
}
