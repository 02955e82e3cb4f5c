//! `llm-driver init`, on tiny crates that stand for iced, tokio and llm_widgets.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use e2e::{Run, driver};
use tempfile::TempDir;

const ICED: &str = "iced = \"0.14\"\n";
const MAIN: &str = "fn main() { iced::run() }";

/// An app in `notes/`, beside the library and a registry.
struct Project(TempDir);

impl Project {
    fn new(dependencies: &str) -> Self {
        let project = Self(TempDir::new().unwrap());
        for (name, version) in
            [("iced", "0.14.0"), ("iced", "0.13.0"), ("tokio", "1.1.0"), ("tokio", "1.2.0")]
        {
            let folder = format!("../registry/{name}-{version}");
            project.write(&format!("{folder}/.cargo-checksum.json"), r#"{"files":{}}"#);
            project.add(
                &folder,
                name,
                version,
                "[features]\ntokio = []",
                "pub fn run() {}\npub fn rare() {}",
            );
        }
        let registry =
            "[source.crates-io]\nreplace-with = 'local'\n[source.local]\ndirectory = 'registry'";
        project.write("../.cargo/config.toml", registry);

        project.library("1");
        project.write(
            "Cargo.toml",
            &manifest("notes", "0.1.0", &format!("[dependencies]\n{dependencies}")),
        );
        project.write("src/main.rs", MAIN);
        project
    }

    /// Writes an llm_widgets that needs this version of tokio.
    fn library(&self, tokio: &str) {
        let rest = format!(
            "[features]\nremote = ['dep:tokio']\ntokio = []\n[dependencies]\n\
             native = {{ package = 'iced', version = '0.14' }}\ntokio = {{ version = '{tokio}', optional = true }}"
        );
        self.add("../widgets", "llm_widgets", "0.1.0", &rest, "pub use native::run;");
    }

    fn add(&self, folder: &str, name: &str, version: &str, rest: &str, code: &str) {
        self.write(&format!("{folder}/Cargo.toml"), &manifest(name, version, rest));
        self.write(&format!("{folder}/src/lib.rs"), code);
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("notes").join(name)
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        fs::create_dir_all(self.path("")).unwrap();
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn answer(&self, answer: &str) -> Run {
        let init = driver(["init", "--path", "../widgets"]).within(self.path(""));
        init.env("CARGO_TARGET_DIR", self.path("../target")).stdin(answer).run()
    }

    fn init(&self) -> Run {
        self.answer("y\n")
    }

    #[track_caller]
    fn assert_refused(&self, cause: &str) {
        let files = || files(&self.path(""));
        let before = files();
        self.init().assert_code(2).assert_stderr_has(cause).assert_lacks("Done");
        assert_eq!(files(), before);
    }
}

fn manifest(name: &str, version: &str, rest: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"{version}\"\nedition = \"2024\"\n\n{rest}")
}

fn files(folder: &Path) -> BTreeMap<PathBuf, String> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let within = |path: PathBuf| match fs::read_to_string(&path) {
        Ok(text) => BTreeMap::from([(path, text)]),
        Err(_) => files(&path),
    };
    paths.flat_map(within).collect()
}

#[test]
fn it_shows_its_changes_and_makes_them_only_on_consent_and_only_once() {
    let project = Project::new("iced = { version = \"0.14\", features = [\"tokio\"] }\n");
    project.write("AGENTS.md", "Be kind.\n");
    let before = files(&project.path(""));

    let line = r#"iced = { package = "llm_widgets", path = "../widgets", features = ["tokio"] }"#;
    for answer in ["", "n\n"] {
        project.answer(answer).assert_code(2).assert_stdout_has(&format!("+{line}"));
        assert_eq!(files(&project.path("")), before);
    }

    project.init().assert_code(0).assert_stdout_has("Done");
    assert!(project.read("Cargo.toml").contains(line));
    assert!(project.read("AGENTS.md").starts_with("Be kind.\n\n## Trying the GUI"));
    let first = driver(["test"]).within(project.path("")).counter().run();
    first.assert_code(2).assert_stdout_has("nothing was checked");
    project.answer("").assert_code(0).assert_stdout_has("already");
}

#[test]
fn a_thin_binary_is_adopted_through_its_library_and_its_workspace() {
    let project = Project::new("");
    let workspace =
        "[workspace]\nresolver = '3'\nmembers = ['app', 'ui']\n[workspace.dependencies]\n";
    project.write("Cargo.toml", &format!("{workspace}{ICED}"));
    project.add("ui", "ui", "0.1.0", "[dependencies]\niced.workspace = true", "pub use iced::run;");
    project.write("app/Cargo.toml", &manifest("app", "0.1.0", "[dependencies]\nui.path = '../ui'"));
    project.write("app/src/main.rs", "fn main() { ui::run() }");

    project.init().assert_code(0).assert_stdout_has("Done");
    assert!(
        project.read("Cargo.toml").contains(r#"{ package = "llm_widgets", path = "../widgets" }"#)
    );
    assert!(project.read("app/llm-driver.toml").contains(r#"package = "app""#));
}

#[test]
fn a_pin_a_comment_and_another_name_are_kept() {
    let project = Project::new(
        "# Pinned for the fonts.\ngui = { package = \"iced\", version = \"=0.14.0\" } # Ask first.\n",
    );
    project.write("src/main.rs", "fn main() { gui::run() }");
    project.init().assert_code(0).assert_stdout_has("Done");

    let manifest = project.read("Cargo.toml");
    for kept in
        ["# Pinned for the fonts.\ngui = { package = \"llm_widgets\"", "# Ask first.", "=0.14.0"]
    {
        assert!(manifest.contains(kept), "{kept} is not in:\n{manifest}");
    }
}

#[test]
fn a_project_without_the_released_iced_0_14_is_left_alone() {
    Project::new("").assert_refused("depends on iced");
    Project::new("iced = \"0.13\"").assert_refused("needs 0.14");
    Project::new("iced.git = \"file:///iced\"").assert_refused("from git");
}

#[test]
fn an_app_that_would_no_longer_build_is_left_alone() {
    let project = Project::new(ICED);
    project.write("src/main.rs", "fn main() { iced::rare() }");
    project.assert_refused("does not build with llm_widgets");
}

#[test]
fn an_app_that_would_ship_another_version_of_a_crate_is_left_alone() {
    let project = Project::new(&format!("{ICED}tokio = \"=1.1.0\""));
    let mut lock = std::process::Command::new(env!("CARGO"));
    assert!(
        lock.arg("generate-lockfile")
            .current_dir(project.path(""))
            .output()
            .unwrap()
            .status
            .success()
    );
    project.write("Cargo.toml", &project.read("Cargo.toml").replace("=1.1.0", "1"));

    project.library("1.2");
    project.assert_refused("tokio");
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_a_file_keeps_its_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = Project::new(ICED);
    project.write("RULES.md", "Be kind.\n");
    let [manifest, agents] = ["Cargo.toml", "AGENTS.md"].map(|name| project.path(name));
    symlink("RULES.md", &agents).unwrap();
    fs::set_permissions(&manifest, fs::Permissions::from_mode(0o660)).unwrap();

    project.init().assert_code(0);
    assert!(agents.is_symlink() && project.read("RULES.md").contains("llm-driver"));
    assert_eq!(manifest.metadata().unwrap().permissions().mode() & 0o777, 0o660);
}
