//! A file of replies in the model's place.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use e2e::Invocation;

use super::GOAL;

fn task() -> Invocation {
    e2e::driver(["task", GOAL, "--model", "manual"])
}

#[test]
fn replies_may_take_any_form_and_the_instructions_are_shown_once() {
    let replies = r#"
        click #increment_button
        Perception: It shows 1.
        Action: expect text "1"

        {
            "action": "pass \"It shows 1\""
        }
    "#;
    let run = task().stdin(replies).counter().run();

    run.assert_code(0).assert_stderr_has("── Prompt 3 ──").assert_lacks("── Prompt 4 ──");
    assert_eq!(run.stderr.matches("── Instructions ──").count(), 1);
}

#[test]
fn running_out_of_replies_is_explained() {
    let run = task().stdin("click #increment_button\n").counter().run();
    assert!(run.assert_code(2).to_string().contains("standard input ended"), "{run}");
}

#[test]
fn a_screenshot_is_saved_for_as_long_as_the_run_lasts() {
    let mut command = task().arg("--vision").counter().into_command();
    let mut driver = command.stdin(Stdio::piped()).spawn().unwrap();

    let mut lines = BufReader::new(driver.stderr.take().unwrap()).lines().map(Result::unwrap);
    let path = lines.find_map(|line| Some(line.strip_prefix("Screenshot: ")?.to_owned())).unwrap();
    assert!(fs::read(&path).unwrap().starts_with(b"\x89PNG"));

    // Waiting closes its input, which ends the run.
    assert_eq!(driver.wait().unwrap().code(), Some(2));
    assert!(!fs::exists(path).unwrap());
}
