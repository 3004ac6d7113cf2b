//! `site build`.

use std::fs;

use henshubu::durable;

use super::rig::Rig;

#[test]
fn a_new_theme_goes_live_with_published_revisions_only() {
    let mut rig = Rig::local();
    let (steady, mut edited, _unpublished) = (rig.article("a"), rig.article("b"), rig.article("c"));
    rig.publish(&steady).unwrap();
    rig.publish(&edited).unwrap();
    assert_eq!(rig.rebuild(None).unwrap().files, 0);
    assert_eq!(rig.log().len(), 2);

    edited.revise("まだ公開していない版です。");
    rig.configure("site: {title: Field Notes, language: en}");
    durable::write(&rig.desk.root().join("templates/site/static/about.html"), "about").unwrap();
    let built = rig.rebuild(None).unwrap();
    assert_eq!((built.posts, built.problems.len()), (1, 1));
    assert!(rig.file("posts/a/index.html").contains("May 1, 2026"));
    assert!(rig.file("tags/ai/index.html").contains("Field Notes"));
    assert_eq!(rig.file("about.html"), "about");
    for path in rig.files().iter().filter(|path| !path.ends_with(".png")) {
        assert!(
            !rig.file(path).contains("まだ公開") && !rig.file(path).contains("posts/c/"),
            "{path}"
        );
    }
    rig.served(&steady, false).unwrap();
}

#[test]
fn building_into_a_folder_pushes_nothing_and_replaces_only_its_own_files() {
    let rig = Rig::local();
    let (article, out) = (rig.article("a"), rig.path("out"));
    rig.publish(&article).unwrap();
    rig.rebuild(Some(&out)).unwrap();
    assert_eq!(
        fs::read_to_string(out.join("posts/a/index.html")).unwrap(),
        rig.file("posts/a/index.html")
    );

    fs::write(out.join("notes.txt"), "mine").unwrap();
    rig.withdraw(&article).unwrap();
    rig.rebuild(Some(&out)).unwrap();
    assert!(!out.join("posts").exists() && out.join("notes.txt").exists());
    assert_eq!(rig.log().len(), 2);
    assert!(rig.rebuild(Some(rig.desk.root())).unwrap_err().to_string().contains("no build wrote"));
}

#[test]
fn a_broken_template_is_named_with_its_line_and_nothing_is_committed() {
    let rig = Rig::local();
    let article = rig.article("a");
    for (template, complaint) in [("<p>\n{% if %}", "post.html:2: "), ("{{ body }}", "marker")] {
        durable::write(&rig.desk.root().join("templates/site/post.html"), template).unwrap();
        let stop = rig.publish(&article).unwrap_err();
        assert!(stop.to_string().contains(complaint), "{stop}");
    }
    assert_eq!(rig.git(&["for-each-ref"]), "");
}
