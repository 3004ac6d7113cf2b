//! Input past a limit is refused by every way in, under a cap on memory.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::{Outcome, TestDesk, finish};

/// Far below what any of the oversized files would need. Only Linux holds a process to it.
const CAP_KIB: u32 = 192 * 1024;

/// A GIF whose head says 65,535 by 65,535 pixels.
const VAST_GIF: &[u8] = b"GIF89a\xff\xff\xff\xff\x80\0\0\0\0\0\xff\xff\xff\
                          ,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;";

fn capped(desk: &TestDesk, arguments: &[&str]) -> Outcome {
    let plain = desk.command(arguments);
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!(r#"ulimit -d {CAP_KIB}; exec "$@""#), "sh"]);
    shell.arg(plain.get_program()).args(plain.get_args());
    for (name, value) in plain.get_envs() {
        match value {
            Some(value) => shell.env(name, value),
            None => shell.env_remove(name),
        };
    }
    // Each thread's stack counts against the cap, and there would be one for each core.
    shell.env("RAYON_NUM_THREADS", "2").current_dir(desk.root()).stdin(Stdio::null());
    finish(shell)
}

/// Makes a sound article in the inbox, lets `spoil` take it past a limit, and asserts that `check`,
/// `submit` and the desk each refuse it with `words`.
fn refuse(words: &str, spoil: impl Fn(&Path)) -> TestDesk {
    let desk = TestDesk::new();
    desk.write("inbox/a/manifest.yaml", "title: a\n");
    desk.write("inbox/a/article.md", "text\n");
    spoil(&desk.path("inbox/a"));
    for arguments in [["check", "inbox/a"], ["submit", "inbox/a"], ["run", "--max-wait=2s"]] {
        let said = capped(&desk, &arguments).exits(1).stdout;
        assert!(said.contains(words), "{arguments:?} should say `{words}`: {said}");
    }
    desk.expect("a", "failed", words);
    desk
}

fn sparse(path: &Path, mebibytes: u64) {
    File::create(path).unwrap().set_len(mebibytes << 20).unwrap();
}

#[test]
#[ignore = "slow"]
fn a_drop_that_is_too_large_is_not_even_copied() {
    let desks = [
        refuse("larger than 16", |drop| sparse(&drop.join("article.md"), 99)),
        refuse("larger than 256", |drop| sparse(&drop.join("manifest.yaml"), 99)),
        refuse("larger than 100", |drop| sparse(&drop.join("film.mov"), 50_000)),
        refuse("larger than 1.00 GiB", |drop| {
            (0..11).for_each(|number| sparse(&drop.join(number.to_string()), 99));
        }),
        refuse("more than 2000 files", |drop| {
            (0..2000).for_each(|number| sparse(&drop.join(number.to_string()), 0));
        }),
        refuse("more than 16 deep", |drop| fs::create_dir_all(drop.join("d/".repeat(17))).unwrap()),
        refuse("120 megapixels", |drop| {
            fs::write(drop.join("article.md"), "![](vast.gif)").unwrap();
            fs::write(drop.join("vast.gif"), VAST_GIF).unwrap();
        }),
    ];
    assert!(desks.iter().all(|desk| !desk.path("packages/a").exists()));
}

#[test]
#[ignore = "a slow sweep"]
fn a_text_past_a_limit_is_refused() {
    let numbered = |count, item: fn(u32) -> String| -> String { (0..count).map(item).collect() };
    for (words, file, text) in [
        ("64 levels", "article.md", format!("{} text", ">".repeat(5 << 20))),
        ("2000 pictures", "article.md", numbered(2001, |number| format!("![]({number}.png)\n\n"))),
        ("64 deep", "manifest.yaml", format!("meta: {}", "[".repeat(100_000))),
        ("aliases", "manifest.yaml", "title: &a c\ntags: [*a, *a]\n".into()),
        ("300 characters", "manifest.yaml", format!("title: {}", "a".repeat(301))),
        (
            "100 tags",
            "manifest.yaml",
            format!("title: a\ntags: {}", numbered(101, |n| format!("t{n},"))),
        ),
    ] {
        refuse(words, |drop| fs::write(drop.join(file), &text).unwrap());
    }
}

#[test]
fn merged_cells_cannot_swell_a_small_table() {
    let desk = TestDesk::new();
    let cells = "<td rowspan=32 colspan=32>x".repeat(1000);
    desk.write("t.md", format!("<table><tr>{cells}{}</table>\n", "<tr><td>y".repeat(31)));
    capped(&desk, &["render", "t.md", "--to", "note"]).exits(0);
    assert!(desk.henshubu(&["check", "t.md"]).stdout.contains("columns may shift"));
}
