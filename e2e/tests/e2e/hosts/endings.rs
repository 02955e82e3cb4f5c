//! A panic, a hang and an exit are outcomes.

use std::fs;
use std::time::Duration;

use e2e::{Driven, Host, driver, on_both_hosts, workspace};
use llm_driver::{Ending, Status};
use serde_json::{Value, json};

use super::{app, start};
use crate::task::Out;

on_both_hosts!(
    a_panic_tells_its_message_its_place_and_the_last_output,
    a_hang_names_the_message_that_update_is_stuck_on,
    an_exit_tells_its_status,
);

const FIXTURE: &str = "examples/fixtures/src/endings.rs";

/// Where the fixture panics with `message`.
fn place_of(message: &str) -> String {
    let code = fs::read_to_string(workspace().join(FIXTURE)).unwrap();
    format!("{FIXTURE}:{}", 1 + code.lines().position(|line| line.contains(message)).unwrap())
}

/// The output comes through a pipe of its own, so it may arrive after the outcome.
fn assert_output_has(app: &Driven, words: &str) {
    let has_arrived = (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        app.output().contains(words)
    });
    assert!(has_arrived, "{words:?} is not in:\n{}", app.output());
}

fn a_panic_tells_its_message_its_place_and_the_last_output(host: Host) {
    // The backtrace of an event loop is longer than all the output that is kept.
    let mut endings = Driven::start(&app(host, "endings").env("RUST_BACKTRACE", "0"));

    for part in ["Update", "View", "Task"] {
        let crash = endings.attempt(&format!("click {part:?}"));
        let Status::Ended(Ending::Crashed { message, source: Some(source) }) = &crash.status else {
            panic!("expected a crash in {part}, but got {crash}");
        };

        assert_eq!(*message, format!("{} gave up", part.to_lowercase()));
        assert_eq!(source.to_string(), place_of(message));
        assert!(crash.screen.get("quit").is_some(), "the last screen is kept");
        assert_output_has(&endings, &format!("last words before {part}"));

        assert_eq!(endings.attempt("click #quit").status, crash.status);
        assert_eq!(endings.restart().unwrap().status, Status::Done);
    }
}

fn a_hang_names_the_message_that_update_is_stuck_on(host: Host) {
    let mut endings = Driven::start(&app(host, "endings").hang_after(Duration::from_secs(5)));
    let during = "in `update`, on Hang".to_owned();

    assert_eq!(endings.attempt("click #hang").status, Status::Ended(Ending::Hung { during }));
    assert_output_has(&endings, "last words before Hang");
}

fn an_exit_tells_its_status(host: Host) {
    for (action, code) in [("click #quit", 0), ("close", 0), ("click #exit", 3)] {
        let ended = start(host, "endings").attempt(action);
        assert_eq!(ended.status, Status::Ended(Ending::Exited { code }), "after `{action}`");
    }
}

/// The finding of a task whose model does only `action`.
fn finding(action: &str) -> Value {
    let out = Out::new();
    let task = driver(["task", "Try a button", "--model", "manual", "--hang-after", "5s"]);
    let task = task.env("RUST_BACKTRACE", "1");
    let run = task.args(out.args()).stdin(action).app("fixtures").arg("endings").run();

    run.assert_code(1);
    assert!(run.to_string().contains("last words before"), "{run}");

    let finding = out.report()["findings"][0].take();
    assert_eq!((&finding["confirmed"], &finding["steps"]), (&json!(true), &json!([action])));
    finding
}

#[test]
fn under_a_task_each_panic_is_a_confirmed_crash() {
    for part in ["update", "view", "task"] {
        let crash = finding(&format!("click #{part}"));

        assert_eq!(crash["kind"], "crash");
        assert_eq!(crash["source"], place_of(&format!("{part} gave up")));
    }
}

#[test]
fn under_a_task_a_hang_is_a_confirmed_finding() {
    assert_eq!(finding("click #hang")["kind"], "hang");
}
