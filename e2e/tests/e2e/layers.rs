//! Each module uses only those that docs/architecture.md draws below it, and no files use each other.

mod graph;
mod modules;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use e2e::workspace;
use graph::Graph;

const LIBRARIES: [&str; 3] = ["llm_driver/src", "llm_widgets/src", "schema/src"];

/// Where `graph` departs from `diagram`, which names a folder and then a layer of it a line.
fn departures(graph: &Graph, diagram: &str) -> Vec<String> {
    let (folder, layers) = diagram.split_once('\n').unwrap();
    let mut depths = BTreeMap::new();
    for (depth, layer) in layers.lines().enumerate() {
        let modules = layer.trim().split("  ").next().unwrap().split(", ");
        depths.extend(modules.map(|module| (module, depth)));
    }

    let module_of = |file: &Path| {
        let top = Path::new(file.strip_prefix(folder).ok()?.iter().next()?);
        Some(top.file_stem()?.to_str()?.to_owned()).filter(|module| module != "lib")
    };
    let modules: BTreeSet<String> = graph.files().filter_map(module_of).collect();
    let undrawn = modules.iter().filter(|module| !depths.contains_key(module.as_str()));
    let unknown = depths.keys().filter(|module| !modules.contains(**module));
    let points_up = |&(user, used): &(&Path, &Path)| {
        let (Some(user), Some(used)) = (module_of(user), module_of(used)) else { return false };
        let both = depths.get(user.as_str()).zip(depths.get(used.as_str()));
        user != used && both.is_some_and(|(user, used)| used <= user)
    };

    undrawn
        .map(|module| format!("the diagram of {folder} lacks {module}"))
        .chain(unknown.map(|module| format!("{folder} has no module {module}")))
        .chain(graph.edges().filter(points_up).map(|edge| graph.describe(edge)))
        .collect()
}

#[test]
fn each_module_is_drawn_and_uses_only_those_below_it() {
    let doc = fs::read_to_string(workspace().join("docs/architecture.md")).unwrap();
    let mut found = Vec::new();
    for folder in ["llm_driver/src", "llm_widgets/src", "llm_widgets/src/remote"] {
        let mut blocks = doc.split("```").filter_map(|block| block.strip_prefix("text\n"));
        let diagram = blocks.find(|block| block.lines().next() == Some(folder)).expect(folder);
        let library = LIBRARIES.into_iter().find(|library| folder.starts_with(library)).unwrap();
        found.extend(departures(&Graph::new(workspace(), library), diagram));
    }
    assert!(found.is_empty(), "the code and docs/architecture.md differ:\n{}", found.join("\n"));
}

#[test]
fn no_files_use_each_other() {
    let cycles = LIBRARIES.map(|library| Graph::new(workspace(), library).cycles()).concat();
    assert!(cycles.is_empty(), "move what they share into its own file:\n\n{}", cycles.join("\n"));
}

/// The graph of a library that has these files in `src`.
fn made_up(files: &[(&str, &str)]) -> Graph {
    let base = tempfile::tempdir().unwrap();
    for (name, code) in files {
        let file = base.path().join("src").join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, code).unwrap();
    }
    Graph::new(base.path(), "src")
}

/// The cycles of a library where a/inner.rs uses b.rs, which holds `code`.
fn cycles_with(code: &str) -> Vec<String> {
    let graph = made_up(&[
        ("lib.rs", "mod a; mod b; pub use a::Low as Renamed; pub use ::c::*; use b::High;"),
        ("a.rs", "mod inner; pub use inner::*;"),
        ("a/inner.rs", "pub struct Low(crate::b::High); pub fn low() {}"),
        ("b.rs", &format!("pub struct High; {code}")),
    ]);
    graph.cycles().iter().map(|cycle| cycle.replace('\\', "/")).collect()
}

#[test]
fn a_cycle_is_found_however_a_name_is_reached() {
    let cycle = "src/a/inner.rs uses High of src/b.rs\nsrc/b.rs uses Low of src/a/inner.rs\n";
    for code in [
        "use crate::a::Low;",
        "use super::{a::{Low as Other}};",
        "use crate::Renamed;",
        "use crate::a::{self}; type Other = a::Low;",
        "use crate::a::*; type Other = Vec<Low>;",
        "pub use crate::a::Low; type Other = self::Low;",
        "mod block { type Other = super::super::a::Low; }",
        "fn make() { super::a::Low::new(); }",
        "fn make() { vec![(1, crate::a::Low::new())]; }",
        "macro_rules! make { () => { use $crate::a::{Low}; } }",
    ] {
        assert_eq!(cycles_with(code), [cycle], "{code}");
    }
}

#[test]
fn re_exports_tests_and_namesakes_make_no_cycle() {
    for code in [
        "pub(crate) use crate::a::Low;",
        "use crate::FromAnotherCrate;",
        "#[cfg(test)] mod tests { use crate::a::Low; }",
        "impl High { #[cfg(test)] fn make() -> crate::a::Low {} }",
        "/** See [`crate::a::Low`]. */ const NAME: &str = \"crate::a::Low\";",
        "use crate::a::*; use other::Low; type Other = Low;",
        "use crate::a::*; fn show(low: u8) { dbg!(low); }",
        "use crate::a::*; fn show() { dbg!(High.low()); low::level(); }",
    ] {
        assert_eq!(cycles_with(code), [""; 0], "{code}");
    }
}

#[test]
fn a_cycle_is_found_by_way_of_a_parent_and_of_a_name_that_a_macro_defines() {
    let graph = made_up(&[
        ("lib.rs", "mod a; mod b; struct Top(a::Made);"),
        ("a.rs", "make!(Made); use crate::b::run;"),
        ("b.rs", "pub fn run(_: super::Top) {}"),
    ]);
    let cycles: Vec<String> = graph.cycles().iter().map(|cycle| cycle.replace('\\', "/")).collect();
    let cycle = "src/a.rs uses run of src/b.rs\n\
                 src/b.rs uses Top of src/lib.rs\n\
                 src/lib.rs uses Made of src/a.rs\n";
    assert_eq!(cycles, [cycle]);
}

#[test]
fn a_diagram_that_differs_from_the_code_is_refused() {
    let graph = made_up(&[
        ("lib.rs", "mod high; mod low;"),
        ("high.rs", "use super::low::Low;"),
        ("low.rs", "pub struct Low;"),
    ]);
    let edge = graph.describe(graph.edges().next().unwrap());

    assert_eq!(departures(&graph, "src\n  high  the top\n  low\n"), [""; 0]);
    assert_eq!(departures(&graph, "src\n  low\n  high\n"), [edge.as_str()]);
    assert_eq!(departures(&graph, "src\n  high, low\n"), [edge.as_str()]);
    assert_eq!(departures(&graph, "src\n  high\n"), ["the diagram of src lacks low"]);
    assert_eq!(departures(&graph, "src\n  high\n  low, gone\n"), ["src has no module gone"]);
}
