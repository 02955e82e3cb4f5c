//! `llm-driver task` with no model.

use e2e::driver;
use serde_json::json;

use crate::task::Out;

#[test]
fn literal_steps_pass_and_say_that_no_model_was_used() {
    let goal = "click the Increment button 3 times and press Decrement; type cinq into Info, \
        then submit\nexpect 2, expect no 3, expect Info to be 'cinq', expect Increment enabled";
    let run = driver(["task", goal]).counter().run();
    run.assert_code(0).assert_stdout_has("no model was used").assert_stdout_has("4 checks held");
}

#[test]
fn a_failed_check_ends_the_steps_and_is_confirmed() {
    let out = Out::new();
    let task = driver(["task", "click Increment, expect 1, click Decrement"]).args(out.args());
    task.counter().args(["--bug", "swapped"]).run().assert_code(1);

    let report = out.report();
    assert_eq!(report["stats"]["steps"], 2);
    assert_eq!(report["stats"]["model_calls"], 0);
    assert_eq!(report["findings"][0]["confirmed"], true);
    assert_eq!(report["findings"][0]["steps"], json!(["click \"Increment\"", "expect text \"1\""]));
}

#[test]
fn a_goal_that_needs_thought_takes_no_step_and_leaves_no_old_pass_standing() {
    let out = Out::new();
    driver(["task", "expect 0"]).args(out.args()).counter().run().assert_code(0);

    let run = driver(["task", "click Increment, then find bugs"]).args(out.args()).counter().run();
    run.assert_code(2)
        .assert_stderr_has("\"find bugs\"")
        .assert_stderr_has("--model PROVIDER:NAME");
    run.assert_lacks("IncrementPressed");
    assert_eq!(out.report()["cases"][0]["status"], json!("undecided"));
}

#[test]
fn a_label_that_is_nearly_right_is_offered_and_not_guessed() {
    let run = driver(["task", "click Incr, expect 1"]).counter().run();
    run.assert_code(2).assert_stdout_has("#increment_button").assert_lacks("IncrementPressed");
}

#[test]
fn steps_with_no_expectation_say_that_they_checked_nothing() {
    let run = driver(["task", "click Increment"]).counter().run();
    run.assert_code(2).assert_stdout_has("nothing was checked");
}

#[test]
fn flags_for_a_model_are_not_ignored_when_there_is_none() {
    let run = driver(["task", "expect 0", "--vision"]).counter().run();
    run.assert_code(2).assert_stderr_has("need a model");
}
