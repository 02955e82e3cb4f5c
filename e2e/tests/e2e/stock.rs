//! Apps on stock iced, which the driver builds with no edit.

use e2e::{Run, driver};

use crate::project::{self, ICED, driver_in, git, write};

const APP: &str = "[package]
name = 'notes'
edition = '2024'
default-run = 'notes'
[[bin]]
name = 'window'
required-features = ['gui']
[features]
gui = ['dep:iced', 'dep:iced_widget', 'dep:toolbar']
[dependencies]
iced = { workspace = true, optional = true }
iced_widget = { version = '0.14', optional = true }
toolbar = { path = '../../toolbar', optional = true }";

const BUILD_SCRIPT: &str = r#"fn main() {
    println!("cargo::rerun-if-changed=../../VERSION");
    println!("cargo::rustc-env=VERSION={}", std::fs::read_to_string("../../VERSION").unwrap());
}"#;

/// Its message is not `Debug`, and it takes a stock widget for one that is now a wrapper.
const WINDOW: &str = r#"use iced::widget::{Text, column, text};

#[derive(Clone)]
enum Message { Delete }

fn heading<'a>() -> Text<'a> { iced_widget::text(include_str!("../../../heading.txt")) }

fn view(_: &()) -> iced::Element<'_, Message> {
    column![heading(), text(env!("VERSION")), toolbar::view(Message::Delete)].into()
}

fn main() -> iced::Result {
    iced::run(|_: &mut (), _| toolbar::delete(), view)
}"#;

const TOOLBAR: &str = r#"pub fn view<'a, Message: Clone + 'a>(message: Message) -> iced::Element<'a, Message> {
    iced::widget::button("Delete").on_press(message).into()
}

pub fn delete() {
    panic!("nothing is selected")
}"#;

#[test]
fn an_awkward_project_is_explored_as_it_is() {
    let repository = project::folder("stock");
    let root =
        format!("[workspace]\nresolver = '3'\nmembers = ['app']\n[workspace.dependencies]\n{ICED}");
    let toolbar = format!(
        "[package]\nname = 'toolbar'\nedition = '2024'\n[workspace]\n[dependencies]\n{ICED}"
    );
    let lock = project::lock_file();
    write(
        &repository,
        &[
            ("VERSION", "7.1"),
            ("notes/Cargo.toml", &root),
            ("notes/Cargo.lock", &lock),
            ("notes/heading.txt", "My notes"),
            ("notes/app/Cargo.toml", APP),
            ("notes/app/build.rs", BUILD_SCRIPT),
            ("notes/app/src/main.rs", "fn main() {}"),
            ("notes/app/src/bin/window.rs", WINDOW),
            ("toolbar/Cargo.toml", &toolbar),
            ("toolbar/src/lib.rs", TOOLBAR),
        ],
    );
    project::commit(&repository);

    let run = |args: &[&str]| driver_in(&repository.join("notes"), args).run();
    let look = run(&["look"]);
    look.assert_code(0).assert_stdout_has("My notes").assert_stdout_has("7.1").assert_lacks("wgpu");

    let place = format!("at {}:6", repository.join("toolbar/src/lib.rs").display());
    let explore = run(&["explore", "--steps", "20"]);
    explore.assert_code(1).assert_stdout_has("nothing is selected").assert_stdout_has(&place);
    explore.assert_lacks("Compiling").assert_lacks(".mirror");
    assert_eq!(git(&repository, "status --porcelain"), "");

    write(
        &repository,
        &[("notes/app/src/bin/window.rs", &WINDOW.replace("toolbar::delete", "slip"))],
    );
    let broken = run(&["look"]);
    broken.assert_code(2).assert_stderr_has("app/src/bin/window.rs:13").assert_lacks(".mirror");
}

/// No library of GTK's is needed, as the crate that would link it is replaced.
#[test]
fn dialogs_that_run_no_program_are_answered_too() {
    const MAIN: &str = r#"use rfd::{AsyncFileDialog, MessageButtons, MessageDialog};

fn update(name: &mut String, chosen: Option<String>) -> iced::Task<Option<String>> {
    let Some(chosen) = chosen else {
        let file = AsyncFileDialog::new().add_filter("Text", &["txt"]).pick_file();
        return iced::Task::perform(file, |file| file.map(|file| file.file_name()));
    };
    let question = MessageDialog::new().set_title("Keep?").set_buttons(MessageButtons::YesNoCancel);
    *name = format!("{chosen}: {}", question.show());
    iced::Task::none()
}

fn view(name: &String) -> iced::Element<'_, Option<String>> {
    iced::widget::column![iced::widget::button("Open").on_press(None), name.as_str()].into()
}

fn main() -> iced::Result {
    iced::run(update, view)
}"#;
    let root = project::folder("dialogs");
    let manifest = format!(
        "[package]\nname = 'dialogs'\nedition = '2024'\n[workspace]\n[dependencies]\n{ICED}\n\
         rfd = {{ version = '0.17', default-features = false, features = ['gtk3'] }}"
    );
    let lock = project::lock_file();
    write(&root, &[("Cargo.toml", &manifest), ("Cargo.lock", &lock), ("src/main.rs", MAIN)]);

    let steps = ["do", r#"write "a.txt" """#, r#"click "Open""#, r#"choose "a.txt""#];
    let run = driver_in(&root, &steps).arg(r#"click "Cancel""#).run();
    run.assert_code(0).assert_stdout_has("a.txt: Cancel");
}

fn look_at(files: &[(&str, &str)]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), files);
    write(folder.path(), &[("src/main.rs", "fn main() {}")]);
    let run = driver(["look"]).within(folder.path()).run();
    assert!(!folder.path().join("target").exists(), "{run}");
    run
}

#[test]
fn another_iced_is_refused_before_anything_is_built() {
    let manifest =
        |iced| format!("[package]\nname = 'app'\nedition = '2024'\n[dependencies]\n{iced}");
    let lock = "[[package]]\nname = 'iced'\nversion = '0.15.0-dev'";
    let checkout = "[package]\nname = 'iced'\nversion = '0.12.1'\n[lib]\npath = 'lib.rs'";

    for (iced, other, cause) in [
        ("iced = '0.13'", ("README.md", ""), "on iced 0.13, and llm_widgets needs 0.14"),
        ("iced.git = 'https://example.invalid/iced'", ("Cargo.lock", lock), "on iced 0.15.0-dev"),
        ("iced.path = 'iced'", ("iced/Cargo.toml", checkout), "on iced 0.12.1"),
        ("egui = '0.30'", ("README.md", ""), "no binary of this project depends on iced"),
    ] {
        look_at(&[("Cargo.toml", &manifest(iced)), other]).assert_code(2).assert_stderr_has(cause);
    }
}
