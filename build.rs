//! `templates/` is compiled in, so a change there must rebuild the crate.

fn main() {
    println!("cargo::rerun-if-changed=templates");
}
