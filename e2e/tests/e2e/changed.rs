//! `--changed`, on a repository that holds a copy of the shop's source.

use std::fs;
use std::process::Command;

use e2e::{Run, driver, workspace};
use tempfile::TempDir;

const SOURCE: &str = "examples/shop/src";

/// A repository in which each line with one of these `texts` has been edited since the last commit.
fn edited(texts: &[&str]) -> TempDir {
    let folder = TempDir::new().unwrap();
    let copy = |edit: &dyn Fn(&str) -> String| {
        fs::create_dir_all(folder.path().join(SOURCE)).unwrap();
        for file in fs::read_dir(workspace().join(SOURCE)).unwrap().flatten() {
            let text: String = fs::read_to_string(file.path()).unwrap().lines().map(edit).collect();
            fs::write(folder.path().join(SOURCE).join(file.file_name()), text).unwrap();
        }
    };
    copy(&|line| format!("{line}\n"));
    for args in [
        "init -q",
        "add .",
        "-c user.name=a -c user.email=a@example.org -c commit.gpgsign=false commit -qm a",
    ] {
        assert!(
            Command::new("git")
                .args(args.split(' '))
                .current_dir(&folder)
                .status()
                .unwrap()
                .success()
        );
    }
    copy(&|line| {
        format!(
            "{line}{}\n",
            if texts.iter().any(|it| line.contains(it)) { " // Edited." } else { "" }
        )
    });
    folder
}

fn run(folder: &TempDir, command: &[&str]) -> Run {
    driver(command).within(folder).app("shop").run()
}

#[test]
fn explore_heads_for_a_changed_arm_and_says_what_it_has_not_reached() {
    let folder = edited(&["self.orders += 1"]);
    run(&folder, &["explore", "--changed", "HEAD", "--steps", "20"])
        .assert_code(0)
        .assert_stdout_has("Reached 1 of 1 change");
    run(&folder, &["explore", "--changed", "HEAD", "--steps", "2"])
        .assert_stdout_has("never reached: examples/shop/src/checkout.rs:");
}

#[test]
fn test_goes_first_for_what_has_changed_and_skips_nothing() {
    let folder = edited(&["self.lines.remove(index)", "self.orders += 1"]);
    let scenarios = "## Look\n- `expect text \"Corner Shop\"`\n## Take\n- `click #cart`\n- `click \"Remove\"`\n- `expect text \"empty\"`";
    fs::write(folder.path().join("a.md"), scenarios).unwrap();

    run(&folder, &["test", "a.md", "--changed", "HEAD", "--list"]).assert_stdout("Take\nLook");
    run(&folder, &["test", "a.md", "--changed", "HEAD"])
        .assert_code(0)
        .assert_stdout_has("Reached 1 of 2")
        .assert_stdout_has("2 of 2 cases");
}

#[test]
fn a_revision_that_git_does_not_know_is_refused() {
    for revision in ["--changed=mian", "--changed=--output=x"] {
        run(&edited(&[]), &["explore", revision])
            .assert_code(2)
            .assert_stderr_has("give --changed a commit");
    }
}
