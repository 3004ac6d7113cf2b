//! The desk's own repositories mend themselves.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::rig::Rig;

fn mirror(rig: &Rig) -> PathBuf {
    fs::read_dir(rig.desk.cache()).unwrap().next().unwrap().unwrap().path()
}

fn leave_lock(path: &Path) {
    File::create(path).unwrap().set_modified(SystemTime::now() - Duration::from_mins(1)).unwrap();
}

fn spoil_object(rig: &Rig, name: &str) {
    let id = rig.git(&["rev-parse", name]);
    let file = mirror(rig).join("objects").join(&id[..2]).join(id[2..].trim());
    fs::remove_file(&file).unwrap();
    fs::write(file, "").unwrap();
}

#[test]
fn a_damaged_mirror_is_made_again() {
    let harms: [fn(&Rig); 7] = [
        |rig| fs::remove_dir_all(mirror(rig)).unwrap(),
        |rig| fs::remove_file(mirror(rig).join("HEAD")).unwrap(),
        |rig| fs::write(mirror(rig).join("config"), "[[").unwrap(),
        |rig| fs::write(mirror(rig).join("refs/heads/mirrored"), "").unwrap(),
        |rig| leave_lock(&mirror(rig).join("refs/heads/mirrored.lock")),
        |rig| spoil_object(rig, "main"),
        |rig| spoil_object(rig, "main:.henshubu/pages/r.json"),
    ];
    let rig = Rig::remote("layout: site");
    rig.publish(&rig.article("first")).unwrap();
    for (n, harm) in harms.iter().enumerate() {
        harm(&rig);
        assert_eq!(rig.publish(&rig.article(&format!("p{n}"))), Ok(format!("/posts/p{n}/")));
    }
    assert_eq!(rig.log().len(), 1 + harms.len());
    rig.git(&["fsck", "--strict"]);
}

#[test]
fn stale_locks_do_not_stop_the_local_blog() {
    let rig = Rig::local();
    rig.publish(&rig.article("a")).unwrap();
    for lock in ["index.lock", "refs/heads/main.lock"] {
        leave_lock(&rig.desk.local_site().join(".git").join(lock));
    }
    rig.publish(&rig.article("b")).unwrap();
    assert_eq!(rig.git(&["status", "--porcelain"]), "");
}
