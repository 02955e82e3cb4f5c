//! What a replay makes of an app that has changed.

use e2e::stand_in::StandIn;
use serde_json::json;

use super::{PASS, Project, SIX, TRACE, review};

#[test]
fn a_renamed_button_is_healed_by_code_and_written_back_only_on_request() {
    let project = Project::recorded();
    let trace = project.read(TRACE);

    for changes in [&["renamed"][..], &["renamed", "moved"]] {
        project.run(&[], changes).assert_code(0).assert_stdout_has("is now `click #one-more`");
    }
    let case = project.case();
    assert_eq!((&case["played"], &case["first_attempt"]), (&json!("healed"), &json!("undecided")));
    assert_eq!(project.read(TRACE), trace);

    project.run(&["--update"], &["renamed"]).assert_code(0);
    assert!(project.read(TRACE).contains(SIX));
    project.run(&[], &["renamed"]).assert_code(0).assert_lacks("healed");
}

#[test]
fn an_update_leaves_a_trace_that_needed_no_healing() {
    let project = Project::recorded();
    let annotated = project.read(TRACE).replace("\n\n", "\n\n\n");
    project.write(TRACE, &annotated);

    project.run(&["--update"], &[]).assert_code(0);
    assert_eq!(project.read(TRACE), annotated);
}

#[test]
fn a_moved_button_is_still_found() {
    Project::recorded().run(&[], &["moved"]).assert_code(0);
}

#[test]
fn a_button_that_code_cannot_match_is_put_to_the_model() {
    let project = Project::recorded();
    project.run(&[], &["rewritten"]).assert_code(2).assert_stdout_has("diverged");

    let model = StandIn::saying([json!({ "id": "order" })]);
    project.run_with(&model, &["rewritten"]).assert_code(0).assert_stdout_has("by the model");
    assert_eq!(model.requests().len(), 1);

    let gone = StandIn::saying([json!({ "id": "" }).to_string(), review("app-bug")]);
    project.run_with(&gone, &["rewritten"]).assert_code(1);
}

#[test]
fn a_wrong_total_does_not_heal_whatever_the_model_says() {
    let project = Project::recorded();
    let trace = project.read(TRACE);

    project.run(&["--update"], &["overcharging"]).assert_code(1);
    project.run(&["--update"], &["overcharging", "renamed"]).assert_code(1);
    for reply in [PASS.to_owned(), review("test-bug")] {
        project.run_with(&StandIn::saying(vec![reply; 5]), &["overcharging"]).assert_code(1);
    }
    assert_eq!(project.read(TRACE), trace);
}

#[test]
fn a_check_that_a_renamed_control_is_absent_proves_nothing() {
    let project = Project::recorded();
    let trace = project.read(TRACE).replace("steps: 3", "steps: 4");
    project.write(TRACE, &format!("{trace}expect #add-tea absent\n"));

    project.run(&[], &[]).assert_code(1);
    project.run(&[], &["renamed"]).assert_code(2).assert_stdout_has("cannot fail");
}
