//! `-p PACKAGE`, in a small workspace that builds in a moment.

use std::fs;

use e2e::{Run, binary, driver};

/// An app that hands over to the real counter, but only if cargo was asked for `remote`.
const MAIN: &str = r#"fn main() {
    assert!(iced::REMOTE && cfg!(feature = "extra"));
    let mut args = std::env::args_os().skip(1);
    std::process::Command::new(args.next().unwrap()).args(args).status().unwrap();
}"#;

fn look(args: &[&str]) -> Run {
    let package = |name, rest| format!("[package]\nname = '{name}'\nedition = '2024'\n{rest}");
    let app = "[features]\nextra = []\n\
               [dependencies]\niced = { package = 'llm_widgets', path = '../library' }";
    let files: [(&str, &str); 9] = [
        ("Cargo.toml", "[workspace]\nresolver = '3'\nmembers = ['app', 'library', 'stock']"),
        ("library/Cargo.toml", &package("llm_widgets", "[features]\nremote = []")),
        ("library/src/lib.rs", r#"pub const REMOTE: bool = cfg!(feature = "remote");"#),
        ("app/Cargo.toml", &package("app", app)),
        ("app/src/bin/good.rs", MAIN),
        ("app/src/bin/broken.rs", r#"compile_error!("a slip of the pen");"#),
        ("app/src/lib.rs", ""),
        ("stock/Cargo.toml", &package("stock", "")),
        ("stock/src/main.rs", "fn main() {}"),
    ];

    let root = tempfile::tempdir().unwrap();
    for (path, text) in files.map(|(path, text)| (root.path().join(path), text)) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    driver(["look", "--manifest-path"])
        .arg(root.path().join("Cargo.toml"))
        .args(args)
        .env("CARGO_TARGET_DIR", root.path().join("target"))
        .run()
}

#[test]
fn a_package_is_built_with_remote_under_the_name_that_it_gives_the_library() {
    let counter = binary("counter_app").to_str().unwrap();
    let run = look(&["-p", "app", "--bin", "good", "--features", "extra", "--", counter]);

    run.assert_code(0).assert_stderr_has("Compiling").assert_stdout_has("#increment_button");
    assert!(run.stdout.starts_with("window "), "{run}");
}

#[test]
fn a_wrong_choice_of_package_or_binary_lists_the_right_ones() {
    look(&["-p", "ap"]).assert_code(2).assert_stderr_has("choose one of: app, stock");
    look(&["-p", "app"]).assert_code(2).assert_stderr_has("--bin; choose one of: broken, good");
    look(&["-p", "app", "--bin", "god"]).assert_code(2).assert_stderr_has("broken, good");
    look(&["-p", "llm_widgets"]).assert_code(2).assert_stderr_has("has no binary");
}

#[test]
fn a_package_without_iced_is_refused() {
    look(&["-p", "stock"]).assert_code(2).assert_stderr_has("no binary of stock depends on iced");
}

#[test]
fn a_failed_build_shows_the_compilers_errors() {
    let run = look(&["-p", "app", "--bin", "broken"]);
    run.assert_code(2).assert_stderr_has("a slip of the pen").assert_stderr_has("could not build");
}
