//! What is not the desk's is never replaced without a person's word.

use std::assert_matches;
use std::fs;

use henshubu::stop::Stop;

use super::rig::Rig;

#[test]
fn a_taken_folder_is_left_alone_and_approval_takes_the_next_name() {
    let rig = Rig::remote("layout: site");
    rig.owner_pushes(&[
        ("posts/a/photo.jpg", "mine"),
        ("posts/a-2.html", "mine"),
        ("robots.txt", "mine"),
    ]);
    let mut article = rig.article("a");
    let finding = article.approve(rig.publish(&article).unwrap_err());
    assert!(finding.contains("would use posts/a-3/ instead"), "{finding}");
    assert_eq!(rig.log(), ["By hand"]);
    assert_eq!(rig.publish(&article).unwrap(), "/posts/a-3/");
    assert_eq!([rig.file("posts/a/photo.jpg"), rig.file("robots.txt")], ["mine", "mine"]);

    let mut other = rig.article("b");
    other.revision.slug = "a-3".into();
    assert_matches!(rig.publish(&other), Err(Stop::Review(_)));
}

#[test]
fn a_front_page_that_was_there_before_needs_approval() {
    let rig = Rig::remote("layout: site");
    rig.owner_pushes(&[("index.html", "mine")]);
    let mut article = rig.article("a");
    let finding = article.approve(rig.publish(&article).unwrap_err());
    assert!(finding.contains("index.html was not written by the desk"), "{finding}");
    assert_eq!(rig.file("index.html"), "mine");
    rig.publish(&article).unwrap();
    rig.publish(&rig.article("b")).unwrap();
}

#[test]
fn an_edit_survives_update_rebuild_and_withdrawal_until_approved() {
    let rig = Rig::remote("layout: site");
    let mut article = rig.article("a");
    rig.publish(&article).unwrap();
    rig.owner_pushes(&[("posts/a/index.html", "edited"), ("posts/a/extra.pdf", "mine")]);
    assert_eq!(rig.rebuild(None).unwrap().problems.len(), 1);
    article.revise("新しい版です。");
    assert_matches!(rig.publish(&article), Err(Stop::Review(_)));
    let finding = article.approve(rig.withdraw(&article).unwrap_err());
    assert!(finding.contains("posts/a/index.html has been edited"), "{finding}");
    assert_eq!(rig.file("posts/a/index.html"), "edited");

    rig.withdraw(&article).unwrap();
    let left: Vec<_> = rig.files().into_iter().filter(|path| path.starts_with("posts/")).collect();
    assert_eq!(left, ["posts/a/extra.pdf"]);
}

#[test]
fn an_uncommitted_edit_of_the_local_blog_counts_too() {
    let rig = Rig::local();
    let mut article = rig.article("a");
    rig.publish(&article).unwrap();
    let [page, style] =
        ["posts/a/index.html", "theme/style.css"].map(|it| rig.desk.local_site().join(it));
    for file in [&page, &style] {
        fs::write(file, "edited").unwrap();
    }
    article.revise("新しい版です。");
    article.approve(rig.publish(&article).unwrap_err());
    assert_eq!(fs::read_to_string(&page).unwrap(), "edited");
    rig.publish(&article).unwrap();
    assert!(fs::read_to_string(&page).unwrap().contains("新しい版です。"));
    assert_eq!(fs::read_to_string(&style).unwrap(), "edited");
}

#[test]
fn a_post_that_the_owner_removed_does_not_come_back_unasked() {
    let rig = Rig::remote("layout: site");
    let mut article = rig.article("a");
    rig.publish(&article).unwrap();
    rig.owner_pushes(&[("posts/a/index.html", "")]);
    assert_eq!(rig.rebuild(None).unwrap().files, 0);
    let finding = article.approve(rig.publish(&article).unwrap_err());
    assert!(finding.contains("someone has removed the post a"), "{finding}");
    assert_eq!(rig.publish(&article).unwrap(), "/posts/a/");
    assert_eq!(rig.file("sitemap.xml").matches("posts/a/").count(), 1);
}

#[test]
fn a_desk_restored_from_backup_drops_nothing_and_rolls_nothing_back() {
    let rig = Rig::remote("layout: site");
    let mut article = rig.article("old");
    rig.publish(&article).unwrap();
    let receipt = article.package.folder().join("receipts/blog.json");
    let backup = (fs::read(&receipt).unwrap(), article.revision.markdown.clone());
    article.revise("バックアップより新しい版です。");
    rig.publish(&article).unwrap();
    rig.publish(&rig.article("newer")).unwrap();

    fs::write(&receipt, backup.0).unwrap();
    article.revise(&backup.1);
    fs::remove_dir_all(rig.desk.package("newer")).unwrap();
    rig.publish(&rig.article("next")).unwrap();
    assert_eq!(rig.rebuild(None).unwrap().problems.len(), 2);
    assert!(rig.publish(&article).unwrap_err().to_string().contains("restore from backup"));
    assert!(rig.file("posts/old/index.html").contains("バックアップより新しい版です。"));
    for list in ["index.html", "feed.xml", "sitemap.xml", "tags/ai/index.html"] {
        assert!(rig.file(list).contains("posts/newer/"), "{list}");
    }
}

#[test]
fn a_damaged_record_stops_the_blog() {
    let rig = Rig::remote("layout: site");
    rig.publish(&rig.article("a")).unwrap();
    rig.owner_pushes(&[(".henshubu/posts/r.json", "<<<<<<< HEAD")]);
    assert_matches!(rig.publish(&rig.article("b")), Err(Stop::Handover(_)));
    assert_eq!(rig.log().len(), 2);
}
