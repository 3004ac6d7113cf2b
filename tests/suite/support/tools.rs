//! Outside programs that serve as oracles and peers, installed on first use.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

/// The folder that `scripts/tools/<name>.sh` has installed its program into.
pub fn install(name: &str) -> PathBuf {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts/tool.sh");
    let output =
        Command::new(script).arg(name).stderr(std::process::Stdio::inherit()).output().unwrap();
    assert!(output.status.success(), "cannot install {name}");
    String::from_utf8(output.stdout).unwrap().trim().into()
}
