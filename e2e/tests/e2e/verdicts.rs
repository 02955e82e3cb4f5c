//! Runs on which a wrong verdict is easy, each with the one that a person at the window would give.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use e2e::{Run, driver, workspace};
use serde::Deserialize;
use serde_json::Value;

/// An entry of `examples/verdicts/cases.json`.
#[derive(Deserialize)]
struct Case {
    name: String,
    screen: String,
    why: String,
    #[serde(flatten)]
    command: Command,
    /// Runs that come first, in the same folder.
    #[serde(default)]
    before: Vec<Command>,
    #[serde(default)]
    files: BTreeMap<String, String>,
    /// The exit statuses that are right.
    exit: Vec<i32>,
    /// Whether a report with a lead is right too.
    #[serde(default)]
    or_lead: bool,
    /// A text that is neither in the output nor in any report.
    never_printed: Option<String>,
}

#[derive(Deserialize)]
struct Command {
    args: Vec<String>,
    #[serde(default)]
    bug: bool,
}

fn cases() -> Vec<Case> {
    let text = fs::read_to_string(workspace().join("examples/verdicts/cases.json")).unwrap();
    serde_json::from_str(&text).unwrap()
}

fn run(command: &Command, screen: &str, folder: &Path) -> Run {
    let driver = driver(&command.args).app("verdicts").arg(screen).within(folder);
    if command.bug { driver.env("BUG", "1").run() } else { driver.run() }
}

fn has_lead(folder: &Path) -> bool {
    let report = fs::read(folder.join("target/llm-driver/report.json")).unwrap();
    let report: Value = serde_json::from_slice(&report).unwrap();
    report["findings"].as_array().unwrap().iter().any(|finding| finding["lead"] == true)
}

/// A trace is left out, as it holds what was typed.
fn assert_no_file_has(folder: &Path, text: &str) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            assert_no_file_has(&path, text);
        } else if path.extension().is_none_or(|extension| extension != "trace") {
            let content = fs::read(&path).unwrap();
            assert!(!String::from_utf8_lossy(&content).contains(text), "{path:?} has {text:?}");
        }
    }
}

fn check(case: &Case) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for (name, text) in &case.files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    for command in &case.before {
        run(command, &case.screen, folder);
    }

    let run = run(&case.command, &case.screen, folder);
    let is_right = case.exit.contains(&run.code.unwrap()) || case.or_lead && has_lead(folder);
    assert!(is_right, "{} must exit with one of {:?}. {}\n{run}", case.name, case.exit, case.why);
    if let Some(text) = &case.never_printed {
        run.assert_lacks(text);
        assert_no_file_has(&folder.join("out"), text);
    }
}

/// A test for each screen, which runs all its cases.
macro_rules! screens {
    ($($screen:ident)*) => {
        $(#[test]
        fn $screen() {
            let mut cases = cases();
            cases.retain(|case| case.screen == stringify!($screen));
            assert!(!cases.is_empty());
            cases.iter().for_each(check);
        })*

        #[test]
        fn no_case_is_left_out() {
            for Case { screen, .. } in cases() {
                assert!([$(stringify!($screen)),*].contains(&&*screen), "{screen} has no test");
            }
        }
    };
}

screens! {
    account backups cancelled_job cart debounce door_code empty_list folded_panel invite_code
    late_panic launch leaky_dialog loading logged_button long_settings nested_block passwords
    previews printer rename_folder saved_note show_more slow_export split_bill template_help
    two_faults basket_bar command_line recent_menu
}
