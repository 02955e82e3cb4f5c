//! `llm-driver init`

use std::fs;
use std::path::Path;

use e2e::driver;
use tempfile::TempDir;

const APP: &str = "[package]\nname = \"notes\"\n\n[dependencies]\n";

fn project(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }
    folder
}

fn read(folder: &TempDir, name: impl AsRef<Path>) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn it_shows_its_changes_and_makes_them_only_on_consent_and_only_once() {
    let manifest = format!("{APP}iced = {{ version = \"0.14\", features = [\"tokio\"] }}\n");
    let folder =
        project(&[("Cargo.toml", &manifest), ("src/main.rs", ""), ("AGENTS.md", "Be kind.\n")]);
    let init = |answer| driver(["init"]).within(&folder).stdin(answer).run();

    for answer in ["", "n\n"] {
        init(answer)
            .assert_code(2)
            .assert_stdout_has(r#"+iced = { package = "llm_widgets", path = "#);
        assert_eq!(read(&folder, "Cargo.toml"), manifest);
        assert!(!folder.path().join("llm-driver.toml").exists());
    }

    init("y\n").assert_code(0);
    assert!(read(&folder, "Cargo.toml").ends_with("llm_widgets\", features = [\"tokio\"] }\n"));
    assert!(read(&folder, "AGENTS.md").starts_with("Be kind.\n\n## Trying the GUI"));
    driver(["test"])
        .within(&folder)
        .counter()
        .run()
        .assert_code(2)
        .assert_stdout_has("nothing was checked");
    init("").assert_code(0).assert_stdout_has("already");
}

#[test]
fn an_inherited_dependency_is_changed_in_the_workspace() {
    let member = format!("{APP}iced.workspace = true\n");
    let folder = project(&[
        (
            "Cargo.toml",
            "[workspace]\nmembers = [\"app\"]\n[workspace.dependencies]\niced = \"0.14\"\n",
        ),
        ("app/Cargo.toml", &member),
        ("app/src/main.rs", ""),
    ]);
    driver(["init", "--yes", "--git", "file:///widgets"]).within(&folder).run().assert_code(0);

    assert!(
        read(&folder, "Cargo.toml")
            .contains(r#"{ package = "llm_widgets", git = "file:///widgets" }"#)
    );
    assert_eq!(read(&folder, "app/Cargo.toml"), member);
    assert!(read(&folder, "app/llm-driver.toml").contains(r#"package = "notes""#));
}

#[test]
fn a_project_without_iced_0_14_is_left_alone() {
    for (dependency, cause) in [("", "depends on iced"), ("iced = \"0.13\"", "needs 0.14")] {
        let folder = project(&[("Cargo.toml", &format!("{APP}{dependency}")), ("src/main.rs", "")]);
        driver(["init", "--yes"]).within(&folder).run().assert_code(2).assert_stderr_has(cause);
    }
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_a_file_keeps_its_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let manifest = format!("{APP}iced = \"0.14\"\n");
    let folder =
        project(&[("Cargo.toml", &manifest), ("src/main.rs", ""), ("RULES.md", "Be kind.\n")]);
    let [manifest, agents] = ["Cargo.toml", "AGENTS.md"].map(|name| folder.path().join(name));
    symlink("RULES.md", &agents).unwrap();
    fs::set_permissions(&manifest, fs::Permissions::from_mode(0o660)).unwrap();

    driver(["init", "--yes"]).within(&folder).run().assert_code(0);
    assert!(agents.is_symlink() && read(&folder, "RULES.md").contains("llm-driver"));
    assert_eq!(manifest.metadata().unwrap().permissions().mode() & 0o777, 0o660);
}
