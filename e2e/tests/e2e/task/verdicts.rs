//! How a run ends, and what its report says.

use e2e::driver;
use e2e::stand_in::{Provider, StandIn, Turn, USAGE};
use serde_json::json;

use super::{DOWN, Out, SWAPPED, UP, manual_task, task};

const ONE: &str = r#"expect text "1""#;
const PASS: &str = r#"pass "it works""#;

#[test]
fn a_pass_that_a_check_backs_passes_and_its_cost_is_reported() {
    let (model, out) = (StandIn::saying([UP, ONE, PASS]), Out::new());
    task(&model).args(out.args()).counter().run().assert_code(0).assert_stdout_has("PASSED");

    let report = out.report();
    assert_eq!((&report["format"], &report["partial"]), (&json!(1), &json!(false)));
    assert_eq!(report["cases"][0]["status"], "passed");
    assert_eq!(report["stats"]["model_calls"], 3);
    assert_eq!(report["stats"]["tokens"]["input"], 3 * USAGE.input);
    assert!(out.read("transcript.txt").contains(&format!("── Reply 3 ──\n  {PASS}")));
}

#[test]
fn played_by_hand_the_swapped_counter_yields_a_bug_note_and_a_confirmed_failure() {
    let replies = format!(
        "{UP}\n\nPerception: It shows -1.\n!!! Increment subtracts.\nAction: {ONE}\n\n\
         !!! increment subtracts\nAction: fail \"wrong way\"\n"
    );
    let out = Out::new();
    let run = manual_task().args(out.args()).stdin(&replies).counter().args(SWAPPED).run();
    run.assert_code(1).assert_stderr_has("!!! Increment subtracts.");

    let report = out.report();
    let [check, note] = &report["findings"].as_array().unwrap()[..] else { panic!("{report:#}") };
    assert_eq!((&check["kind"], &check["confirmed"]), (&json!("failed-check"), &json!(true)));
    assert_eq!((&note["kind"], &note["confirmed"]), (&json!("model-note"), &json!(false)));
    assert_eq!((&note["steps"], &note["count"]), (&json!([UP]), &json!(2)));
    assert!(note["source"].as_str().unwrap().contains("counter_app"), "{note}");

    let steps = || check["steps"].as_array().unwrap().iter().map(|step| step.as_str().unwrap());
    driver(["do"]).args(steps()).counter().args(SWAPPED).run().assert_code(1);
    driver(["do"]).args(steps()).counter().run().assert_code(0);
}

#[test]
fn a_model_that_only_says_pass_is_asked_once_more_and_passes_nothing() {
    for ending in [PASS, "END"] {
        let model = StandIn::saying([ending; 5]);
        task(&model).counter().run().assert_code(2).assert_stdout_has("no check backs that");

        let [_, again] = &model.requests()[..] else { panic!("{:#?}", model.requests()) };
        assert!(again.prompt.contains("first `expect` the result"), "{}", again.prompt);
    }
}

#[test]
fn a_check_from_before_the_last_action_backs_no_pass() {
    let model = StandIn::saying([UP, ONE, UP, PASS, PASS]);
    task(&model).counter().run().assert_code(2).assert_stdout_has("no check backs that");
}

#[test]
fn a_failed_check_is_not_washed_out_by_working_around_the_bug() {
    let model = StandIn::saying([UP, ONE, DOWN, DOWN, ONE, PASS]);
    task(&model).counter().args(SWAPPED).run().assert_code(1);
}

#[test]
fn a_fail_that_no_check_backs_is_only_a_note() {
    let (model, out) = (StandIn::saying([r#"fail "too blue""#; 2]), Out::new());
    task(&model).args(out.args()).counter().run().assert_code(2);
    assert_eq!(out.report()["findings"][0]["title"], "too blue");
}

#[test]
fn a_bug_note_outlives_its_refused_action_and_with_no_review_leaves_the_run_undecided() {
    let model = StandIn::saying(["!!! Too blue.\nAction: (2) Click", UP, ONE, PASS]);
    let run = task(&model).args(["--fail-on", "minor"]).counter().run();
    run.assert_code(2).assert_stdout_has("UNDECIDED with 1 unconfirmed bug note");
    run.assert_stderr_has("There is no review:");
}

#[test]
fn each_budget_ends_a_run_as_undecided() {
    for (flag, limit) in [("--max-steps", 2), ("--max-tokens", 2 * USAGE.total())] {
        let model = StandIn::saying([UP; 5]);
        let run = task(&model).args([flag, &limit.to_string()]).counter().run();
        run.assert_code(2).assert_stdout_has(flag);
        assert_eq!(model.requests().len(), 2);
    }

    let model = StandIn::start(Provider::LlamaCpp, [Turn::Stall]);
    let run = task(&model).args(["--max-seconds", "1"]).counter().run();
    run.assert_code(2).assert_stdout_has("time budget");
}

#[test]
fn going_in_circles_earns_a_warning_and_then_ends_the_run() {
    let model = StandIn::saying([UP, DOWN].repeat(20));
    task(&model).counter().run().assert_code(2).assert_stdout_has("went in circles");
    assert!(model.requests().last().unwrap().prompt.contains("going in circles"));
}

#[test]
fn unusable_replies_are_retried_a_bounded_number_of_times() {
    let bad = [Turn::Refuse, Turn::CutOff("{".into()), Turn::say("dance"), Turn::say("click #no")];
    let model = StandIn::start(Provider::LlamaCpp, bad.into_iter().chain([Turn::say(UP)]));
    task(&model).counter().run().assert_code(2).assert_stdout_has("no usable action 4 times");
    assert_eq!(model.requests().len(), 4);
}

#[test]
fn losing_the_model_keeps_the_failure_that_it_had_shown() {
    let model = StandIn::saying([UP, ONE]);
    task(&model).counter().args(SWAPPED).run().assert_code(1).assert_stdout_has("confirmed by");
}

#[test]
fn an_unwritable_out_folder_fails_before_any_model_call() {
    let (model, file) = (StandIn::saying([PASS]), tempfile::NamedTempFile::new().unwrap());
    let run = task(&model).arg("--out").arg(file.path().join("out")).counter().run();
    run.assert_code(2).assert_stderr_has("cannot write");
    assert!(model.requests().is_empty());
}
