//! Imports run downward only.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use regex::Regex;
use walkdir::WalkDir;

#[test]
fn no_module_imports_from_a_floor_above_its_own() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = fs::read_to_string(src.join("lib.rs")).unwrap();
    let declared = Regex::new(r"(?m)^pub mod (\w+);").unwrap();
    let floors: HashMap<_, _> = (lib.split("// Floor ").skip(1).enumerate())
        .flat_map(|(floor, text)| {
            declared.captures_iter(text).map(move |name| (name[1].to_owned(), floor))
        })
        .collect();
    assert_eq!((floors["durable"], floors["engine"], floors["cli"]), (0, 3, 6));

    let import = Regex::new(r"\bcrate::(\w+|\{[^;]*\};)").unwrap();
    let first_word = Regex::new(r"(?:^|[{,]\s*)(\w+)").unwrap();
    let mut upward = Vec::new();
    for file in WalkDir::new(&src)
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().extension().is_some_and(|end| end == "rs"))
    {
        let path = file.path().strip_prefix(&src).unwrap();
        let Some(own) =
            floors.get(path.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs"))
        else {
            continue;
        };
        for used in import.captures_iter(&fs::read_to_string(file.path()).unwrap()) {
            let above =
                first_word.captures_iter(&used[1]).filter(|name| floors.get(&name[1]) > Some(own));
            upward.extend(above.map(|name| format!("{} uses {}", path.display(), &name[1])));
        }
    }
    assert_eq!(upward, [""; 0]);
}
