//! Each module uses only those below it, as docs/architecture.md shows them.

use std::fs;
use std::path::Path;

use e2e::workspace;

/// The lines of the diagram that starts with the line `folder`, each with its modules.
fn layers(folder: &str) -> Vec<Vec<String>> {
    let doc = fs::read_to_string(workspace().join("docs/architecture.md")).unwrap();
    let lines =
        doc.lines().skip_while(|line| *line != folder).skip(1).take_while(|line| *line != "```");
    let modules = |line: &str| {
        line.trim().split("  ").next().unwrap().split(", ").map(String::from).collect()
    };
    lines.map(modules).collect()
}

fn source(path: &Path) -> String {
    let files = fs::read_dir(path)
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path().with_extension(""));
    let own = fs::read_to_string(path.with_extension("rs")).unwrap_or_default();
    let code = own.lines().filter(|line| !line.trim_start().starts_with("//"));
    code.map(String::from).chain(files.map(|inner| source(&inner))).collect()
}

/// The first name of each path that follows `root` in `code`, within braces too.
fn used<'a>(code: &'a str, root: &str) -> Vec<&'a str> {
    let name = |path: &'a str| {
        path.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
    };
    let paths = code.split(root).skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.map(name).collect()
}

#[test]
fn no_import_points_up_or_sideways() {
    for (folder, root) in [
        ("llm_driver/src", "crate::"),
        ("llm_widgets/src", "crate::"),
        ("llm_widgets/src/remote", "crate::remote::"),
    ] {
        let layers = layers(folder);
        assert!(layers.len() > 2, "{folder} has no diagram");

        for (depth, layer) in layers.iter().enumerate() {
            for module in layer {
                let code = source(&workspace().join(folder).join(module));
                assert!(!code.is_empty(), "{folder} has no module {module}");
                let is_above = |name: &&str| {
                    name != module && layers[..=depth].concat().contains(&(*name).to_owned())
                };
                assert_eq!(
                    used(&code, root).into_iter().find(is_above),
                    None,
                    "in {folder}/{module}"
                );
            }
        }
    }
}
