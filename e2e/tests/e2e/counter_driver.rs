//! The example driver.

use e2e::stand_in::StandIn;
use e2e::{Invocation, binary, program};

const TASK: &str = "click Increment twice, type 'cinq' into Info, expect 2";

fn counter_driver() -> Invocation {
    program("counter_driver").arg("--app").arg(binary("counter_app"))
}

#[test]
fn the_task_in_the_readme_passes_and_shows_the_classic_screen() {
    let run = counter_driver().arg(TASK).run();
    run.assert_code(0)
        .assert_stdout_has(r#"[Text: "2"]"#)
        .assert_stdout_has(r#"[TextInput: "cinq""#);
}

#[test]
fn with_swapped_buttons_it_fails_and_shows_why() {
    let run = counter_driver().args([TASK, "--bug", "swapped"]).run();
    run.assert_code(1).assert_stderr_has(r#"text "0" → text "-1""#);
    run.assert_stdout_has(r#"FAILED: expect text "2" failed"#).assert_stdout_has(r#""-2""#);
}

#[test]
fn it_asks_for_a_task_that_was_left_out() {
    counter_driver().stdin(TASK).run().assert_code(0).assert_stderr_has("What should be done");
    counter_driver().run().assert_code(2).assert_stderr_has("the goal is empty");
}

#[test]
fn it_takes_the_model_flags() {
    let model = StandIn::saying(["Action: DecrementPressed", r#"expect text "-1""#, "END"]);
    counter_driver().arg("Go below zero").args(model.args()).run().assert_code(0);
    assert!(model.requests()[0].prompt.contains("Action: DecrementPressed"));
}
