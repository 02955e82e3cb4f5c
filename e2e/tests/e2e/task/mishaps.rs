//! Runs that are interrupted, and apps that die or behave differently the second time.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use e2e::{Invocation, binary, driver};
use serde_json::json;

use super::{Out, UP, manual_task};

/// Runs the counter through a shell `script`, where it is `$0`, and `folder` is `$1`.
fn through(script: &str, invocation: Invocation, folder: &Path) -> Invocation {
    invocation
        .arg("--allow-write")
        .arg(folder)
        .args(["--", "sh", "-c", script])
        .arg(binary("counter_app"))
        .arg(folder)
}

/// A run that has taken one step, and is waiting for its second reply.
struct Paused {
    driver: Child,
    app: String,
    home: String,
}

impl Paused {
    fn start(out: &Out) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let script = r#"printf '%s %s' $$ "$HOME" >"$1/launch"; exec "$0""#;
        let task = through(script, manual_task().args(out.args()), folder.path());
        let mut driver = task.into_command().stdin(Stdio::piped()).spawn().unwrap();

        let reply = json!({ "bugs": ["Too blue."], "action": UP });
        writeln!(driver.stdin.as_ref().unwrap(), "{reply}").unwrap();
        let mut lines = BufReader::new(driver.stderr.as_mut().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains("Prompt 2")));

        let launch = fs::read_to_string(folder.path().join("launch")).unwrap();
        let (app, home) = launch.split_once(' ').unwrap();
        Self { driver, app: app.to_owned(), home: home.to_owned() }
    }
}

fn signal(name: &str, process: &str) {
    let status = Command::new("sh").args(["-c", r#"kill -s "$0" "$1""#, name, process]).status();
    assert!(status.unwrap().success());
}

fn is_running(process: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", process]).output().unwrap().stdout;
    !matches!(state.trim_ascii().first(), None | Some(b'Z'))
}

#[test]
fn ctrl_c_loses_nothing_and_leaves_nothing_behind() {
    let out = Out::new();
    let mut run = Paused::start(&out);
    assert!(is_running(&run.app) && Path::new(&run.home).exists());

    // Waiting would close the input, and so end the run in another way.
    let _input = run.driver.stdin.take();
    signal("INT", &run.driver.id().to_string());
    assert_eq!(run.driver.wait().unwrap().code(), Some(2));

    let report = out.report();
    assert_eq!(report["partial"], true);
    assert_eq!(report["cases"][0]["status"], "undecided");
    assert_eq!(report["cases"][0]["steps"], json!([UP]));
    assert_eq!(report["findings"][0]["title"], "Too blue.");
    assert!(out.read("transcript.txt").contains("Prompt 2"));
    assert!(!Path::new(&run.home).exists());
    // A killed process takes a moment to go.
    assert!((0..1000).any(|_| !is_running(&run.app)));
}

#[test]
fn an_app_that_dies_is_a_finding_though_a_replay_does_not_confirm_it() {
    let out = Out::new();
    let run = Paused::start(&out);
    signal("KILL", &run.app);
    writeln!(run.driver.stdin.as_ref().unwrap(), "{UP}").unwrap();
    assert_eq!(run.driver.wait_with_output().unwrap().status.code(), Some(1));

    let crash = &out.report()["findings"][0];
    assert_eq!((&crash["kind"], &crash["confirmed"]), (&json!("crash"), &json!(false)));
}

#[test]
fn a_failed_check_that_does_not_recur_is_neither_a_pass_nor_an_alarm() {
    let folder = tempfile::tempdir().unwrap();
    let script = r#"mkdir "$1/once" && exec "$0" --bug swapped; exec "$0""#;
    let run = through(script, driver(["task", "click Increment, expect 1"]), folder.path()).run();
    run.assert_code(2).assert_stdout_has("did not recur");
}
