//! Times the release binary beside its peers. `make bench` runs every section, and
//! `make bench ONLY="render site"` the named ones.

#![expect(clippy::unwrap_used, reason = "a benchmark that cannot run has nothing to report")]

#[path = "../../tests/standins/mod.rs"]
mod standins;
#[path = "../../tests/suite/support/mod.rs"]
mod support;

mod measure;
mod page_check;
mod pipeline;
mod production;
mod render;
mod scale;
mod site;

fn main() {
    let sections: [(&str, fn()); 6] = [
        ("pipeline", pipeline::run),
        ("render", render::run),
        ("site", site::run),
        ("page_check", page_check::run),
        ("production", production::run),
        ("scale", scale::run),
    ];
    let only: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, run) in sections {
        if only.is_empty() || only.iter().any(|wanted| wanted == name) {
            println!("\n{name}");
            run();
        }
    }
}
