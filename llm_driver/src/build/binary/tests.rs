use super::*;
use crate::disk;

const WINDOW: &str = "fn main() { iced::application(boot, update, view).run() }";
const PLAIN: &str = "fn main() {}";
const OPTIONAL: &str = "[dependencies]\niced = { version = '0.14', optional = true }\n";

/// The binary that is found in a project of these `files`, with its features, or else the error.
/// A manifest starts within its `[package]`, which is named after its folder.
fn found(files: &[(&str, &str)]) -> String {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join("app").join(name);
        let package = path.parent().unwrap().file_name().unwrap().display();
        let start = format!("[package]\nname = '{package}'\nedition = '2024'\n");
        let start = if name.ends_with("Cargo.toml") { &start } else { "" };
        disk::replace(&path, format!("{start}{text}")).unwrap();
    }

    let workspace = Workspace::read(Some(&folder.path().join("app/Cargo.toml"))).unwrap();
    match Binary::find(&workspace, &Package::default()) {
        Ok(binary) => format!("{} {:?}", binary.target.name, binary.features),
        Err(error) => error.to_string(),
    }
}

#[test]
fn the_binary_that_requires_iced_wins_over_the_default_one() {
    let manifest = format!(
        "default-run = 'app'\n[[bin]]\nname = 'window'\nrequired-features = ['gui']\n\
         [features]\ndefault = ['gui']\ngui = ['dep:iced']\n{OPTIONAL}"
    );
    let files = [("Cargo.toml", &*manifest), ("src/main.rs", PLAIN), ("src/bin/window.rs", PLAIN)];
    assert_eq!(found(&files), r#"window ["gui"]"#);
}

#[test]
fn a_binary_without_iced_by_default_gets_the_least_feature_that_has_it() {
    let manifest =
        format!("[features]\nall = ['gui', 'web']\nweb = []\ngui = ['iced']\n{OPTIONAL}");
    assert_eq!(found(&[("Cargo.toml", &manifest), ("src/main.rs", PLAIN)]), r#"app ["gui"]"#);
}

#[test]
fn the_binary_that_names_the_module_which_starts_iced_is_the_app() {
    let files = [
        ("Cargo.toml", "default-run = 'app'\n[dependencies]\niced = '0.14'"),
        ("src/lib.rs", "pub mod store; pub mod view;"),
        ("src/store.rs", PLAIN),
        ("src/view/start.rs", WINDOW),
        ("src/main.rs", "fn main() { app::store::main() }"),
        ("src/bin/window.rs", "fn main() { app::view::main() }"),
    ];
    assert_eq!(found(&files), "window []");
}

#[test]
fn iced_is_found_behind_a_feature_of_a_crate_outside_the_workspace() {
    let files = |features: &str| {
        let manifest = format!("[dependencies]\nui = {{ path = '../ui', features = {features} }}");
        found(&[
            ("Cargo.toml", &manifest),
            ("src/main.rs", PLAIN),
            ("../ui/Cargo.toml", OPTIONAL),
            ("../ui/src/lib.rs", ""),
        ])
    };
    assert_eq!(files("['iced']"), "app []");
    assert!(files("[]").starts_with("no binary of this project depends on iced"));
}

#[test]
fn two_windows_are_the_users_choice() {
    let manifest = "[dependencies]\niced = '0.14'";
    let files = [("Cargo.toml", manifest), ("src/bin/a.rs", WINDOW), ("src/bin/b.rs", WINDOW)];
    assert_eq!(found(&files), "app has several binaries and needs --bin; choose one of: a, b");
}
