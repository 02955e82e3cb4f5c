//! The second opinion on failures and bug notes.

use e2e::driver;
use e2e::stand_in::StandIn;
use serde_json::json;

use super::{ADD, PASS, Project, SIX, TWO_TEAS, plan, review};
use crate::task::Out;

fn noting(bugs: &[&str], actions: &[&str]) -> String {
    json!({ "perception": "My own musings.", "bugs": bugs, "actions": actions }).to_string()
}

#[test]
fn a_failure_is_reviewed_on_the_evidence_alone() {
    let model = StandIn::saying([noting(&[], &[ADD, ADD, SIX]), "fail".into(), review("app-bug")]);
    let project = Project::new(TWO_TEAS);
    project.run_with(&model, &["overcharging"]).assert_code(1).assert_stdout_has("next: Mend it.");

    let prompt = &model.requests()[2].prompt;
    for evidence in ["Total: 4", "Total: 8", "message AddTea"] {
        assert!(prompt.contains(evidence), "{evidence}: {prompt}");
    }
    assert!(!prompt.contains("musings"));
    assert_eq!(project.report()["findings"][0]["review"]["cause"], "app-bug");
}

#[test]
fn a_mistaken_check_is_rejected_and_the_scenario_is_tried_once_more() {
    let slip = [plan(&[ADD, SIX]), "fail".into(), review("test-bug")];
    let model = StandIn::saying(slip.into_iter().chain([plan(&[ADD, ADD, SIX, PASS])]));
    let project = Project::new(TWO_TEAS);
    project.run_with(&model, &[]).assert_code(0).assert_stdout_has("Rejected on review");

    let case = project.case();
    assert_eq!((&case["first_attempt"], &case["status"]), (&json!("undecided"), &json!("passed")));
    assert_eq!(case["recoveries"].as_array().unwrap().len(), 1);
}

#[test]
fn notes_are_confirmed_merged_or_kept_apart() {
    let notes =
        noting(&["Tea is too dear.", "It costs too much.", "It is blue."], &[ADD, ADD, SIX, PASS]);
    let duplicate = json!({ "reason": "", "cause": "app-bug", "same_as": 1, "next_step": "" });
    let model =
        StandIn::saying([notes, review("app-bug"), duplicate.to_string(), review("test-bug")]);
    let project = Project::new(TWO_TEAS);
    project.run_with(&model, &[]).assert_code(1);

    let report = project.report();
    let [dear, blue] = &report["findings"].as_array().unwrap()[..] else { panic!("{report:#}") };
    assert_eq!((&dear["confirmed"], &dear["count"]), (&json!(true), &json!(2)));
    assert_eq!((&blue["confirmed"], &blue["review"]["cause"]), (&json!(false), &json!("test-bug")));
}

#[test]
fn a_review_that_is_not_the_json_asked_for_is_asked_for_once_more() {
    let run = |reviews: &[&str]| {
        let notes = noting(&["Tea is too dear."], &[ADD, ADD, SIX, PASS]);
        let model = StandIn::saying([notes.as_str()].iter().chain(reviews));
        (Project::new(TWO_TEAS).run_with(&model, &[]), model.requests())
    };

    let (mended, requests) = run(&[r#"{"reason": "It is."}"#, &review("app-bug")]);
    mended.assert_code(1);
    assert!(requests[2].prompt.contains("missing field `cause`"), "{}", requests[2].prompt);

    let (given_up, requests) = run(&["Yes.", "Yes!", &review("app-bug")]);
    given_up.assert_code(2).assert_stdout_has("with 1 unconfirmed bug note");
    assert_eq!(requests.len(), 3);
}

#[test]
fn a_task_with_no_goal_tests_as_its_persona_and_has_its_notes_reviewed() {
    let run = |replies: &[String], out: &Out| {
        let model = StandIn::saying(replies);
        let task = driver(["task", "--persona", "hostile", "--max-steps", "3"]).args(out.args());
        let run = task.args(model.args()).app("fixtures").arg("till").run();
        assert!(model.requests()[0].system.contains("You try to break this app"));
        run
    };
    let out = Out::new();

    run(&[ADD.into(), ADD.into(), SIX.into()], &out).assert_code(0);
    run(
        &[ADD.into(), ADD.into(), format!("!!! Too dear.\nAction: {SIX}"), review("app-bug")],
        &out,
    )
    .assert_code(1);
    assert_eq!(out.report()["findings"][0]["kind"], "model-note");
}
