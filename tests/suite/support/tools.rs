//! Outside programs that serve as oracles and peers, installed on first use.

use std::path::{Path, PathBuf};
use std::process::Command;

/// The folder that `scripts/tools/<name>.sh` has installed its program into.
pub fn install(name: &str) -> PathBuf {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts/tool.sh");
    // One at a time, whether tests are threads or processes.
    let turn = std::fs::File::open(&script).unwrap();
    turn.lock().unwrap();
    let output =
        Command::new(script).arg(name).stderr(std::process::Stdio::inherit()).output().unwrap();
    assert!(output.status.success(), "cannot install {name}");
    String::from_utf8(output.stdout).unwrap().trim().into()
}
