//! What it takes to pass, and what is kept of a pass.

use e2e::driver;
use e2e::stand_in::{StandIn, USAGE};
use serde_json::json;

use super::{ADD, PASS, Project, SIX, TRACE, TWO_TEAS, plan};

#[test]
fn a_pass_is_recorded_once_and_then_replayed_with_no_model() {
    let project = Project::recorded();
    let case = project.case();
    assert_eq!((&case["played"], &case["first_attempt"]), (&json!("recorded"), &json!("passed")));
    assert_eq!(case["bullets"][0]["checks"], json!([SIX]));
    assert_eq!(case["stats"]["tokens"]["input"], USAGE.input);

    let unasked = StandIn::saying([PASS]);
    project.run_with(&unasked, &[]).assert_code(0);
    assert!(unasked.requests().is_empty());
    assert_eq!(project.case()["played"], "replayed");

    project.run(&[], &[]).assert_code(0).assert_stdout_has("no model was used");
    driver(["replay"]).arg(project.path(TRACE)).app("fixtures").arg("till").run().assert_code(0);
}

#[test]
fn a_model_that_always_says_pass_passes_nothing() {
    for reply in [PASS, "END", r#"{"action": "pass", "answer": "true", "cause": "test-bug"}"#] {
        let project =
            Project::new(&format!("{TWO_TEAS}## Later\n- `expect text \"Day\"`\n- It is kind"));
        project.run_with(&StandIn::saying([reply; 20]), &[]).assert_code(2);

        let report = project.report();
        let statuses: Vec<_> =
            report["cases"].as_array().unwrap().iter().map(|it| &it["status"]).collect();
        assert_eq!(statuses, ["undecided", "undecided"]);
        assert!(!project.path("till.traces").exists());
    }
}

#[test]
fn a_check_that_could_not_fail_backs_no_pass() {
    for (actions, objection) in [
        (&[ADD, r#"expect text "Welcome""#, PASS][..], "held before your actions too"),
        (&[r#"expect no text "Oops""#, PASS], "would hold on any screen"),
    ] {
        let model = StandIn::saying([plan(actions), PASS.into()]);
        Project::new(TWO_TEAS).run_with(&model, &[]).assert_code(2);
        assert!(model.requests()[1].prompt.contains(objection));
    }
}

#[test]
fn with_no_model_and_no_trace_prose_is_undecided_and_action_strings_run() {
    Project::new(TWO_TEAS).run(&[], &[]).assert_code(2).assert_stdout_has("it has no trace");

    let project = Project::new(&format!("## Written\n- `{ADD}`\n- `{ADD}`\n- `{SIX}`"));
    project.run(&[], &[]).assert_code(0);
    project.run(&[], &["overcharging"]).assert_code(1);
    project.run(&[], &["renamed"]).assert_code(1).assert_stdout_has("nothing on the screen");
}

#[test]
fn an_edit_invalidates_the_trace_of_its_own_scenario_alone() {
    let both = format!("{TWO_TEAS}\n## One tea\n- One tea costs 3\n");
    let project = Project::recorded();
    project.write("till.md", &both);
    let model = StandIn::saying([plan(&[ADD, r#"expect text "Total: 3""#, PASS])]);
    project.run_with(&model, &[]).assert_code(0);
    assert!(!model.requests()[0].prompt.contains("Two teas"));

    project.write("till.md", &both.replace("costs 3", "costs 4").replace("money", "cash"));
    project.run(&[], &[]).assert_code(2).assert_stdout_has("1 of 2 cases passed, 1 undecided");
    assert_eq!(project.case()["status"], "passed");
}

#[test]
fn a_trace_that_is_damaged_or_has_lost_its_checks_passes_nothing_and_is_not_overwritten() {
    let project = Project::recorded();
    let trace = project.read(TRACE);

    project.write(TRACE, &trace.replace(SIX, ""));
    project.run(&[], &[]).assert_code(2).assert_stdout_has("cut short");
    project.write(TRACE, &trace.replace(SIX, "").replace("steps: 3", ""));
    project.run(&[], &[]).assert_code(2);

    let newer = trace.replace("trace 1", "trace 2");
    project.write(TRACE, &newer);
    let model = StandIn::saying([plan(&[ADD, ADD, SIX, PASS])]);
    project.run_with(&model, &[]).assert_code(2).assert_stdout_has("update llm-driver");
    assert_eq!(project.read(TRACE), newer);
}

#[test]
fn a_judged_bullet_is_labelled_and_is_judged_again_when_its_screen_differs() {
    let answer = |quote, answer| {
        json!({ "reason": "Its tone.", "quote": quote, "answer": answer }).to_string()
    };
    let project = Project::new("## Manners\n- The greeting is polite");

    let unread = StandIn::saying(["judge".into(), answer("Looks fine", "true")]);
    project.run_with(&unread, &[]).assert_code(2);

    let model = StandIn::saying(["judge".into(), answer("Welcome in", "true")]);
    project.run_with(&model, &[]).assert_code(0).assert_stderr_has("model-judged");
    assert_eq!(project.case()["bullets"][0]["model_judged"], true);

    project.run(&[], &[]).assert_code(0);
    project.run(&[], &["rude"]).assert_code(2).assert_stdout_has("no model to judge");
    let model = StandIn::saying([answer("Hurry up", "false"), super::review("app-bug")]);
    project.run_with(&model, &["rude"]).assert_code(1);
}

#[test]
fn a_described_target_is_put_to_the_model_once_and_may_be_absent() {
    let project = Project::new(
        "## Words\n- `click \"the button for a drink\"`\n- `expect text \"Total: 3\"`",
    );
    project.run(&[], &[]).assert_code(2).assert_stdout_has("no model to find");
    project.run_with(&StandIn::saying([json!({ "id": "" })]), &[]).assert_code(2);

    project.run_with(&StandIn::saying([json!({ "id": "#add-tea" })]), &[]).assert_code(0);
    project.run(&[], &[]).assert_code(0);
}

#[test]
fn an_invariant_is_checked_after_every_step() {
    let steps = format!("- `{ADD}`\n- `click #clear`\n- `expect text \"Total: 0\"`");
    let project = Project::new(&format!("## Fair\nalways: no text \"Total: 4\"\n{steps}"));

    project.run(&[], &[]).assert_code(0);
    project.run(&[], &["overcharging"]).assert_code(1).assert_stdout_has("must always hold");
}

#[test]
fn a_faulty_file_is_refused_with_its_line_before_any_case_runs() {
    let project = Project::new("## Fine\n- `click #clear`\n\n## Empty\n");
    project.run(&[], &[]).assert_code(2).assert_stderr_has("till.md:4:").assert_lacks("passed");
}

#[test]
fn in_ci_nothing_is_recorded_unless_that_is_asked_for() {
    let (project, model) =
        (Project::new(TWO_TEAS), StandIn::saying([plan(&[ADD, ADD, SIX, PASS])]));
    let run = |flags: &[&str]| {
        project
            .test()
            .env("CI", "true")
            .args(model.args())
            .args(flags)
            .app("fixtures")
            .arg("till")
            .run()
    };

    run(&[]).assert_code(2).assert_stdout_has("CI is set");
    assert!(model.requests().is_empty());
    run(&["--record"]).assert_code(0);
}

#[test]
fn a_case_that_fails_writes_no_trace() {
    let (project, model) =
        (Project::new(TWO_TEAS), StandIn::saying([plan(&[ADD, ADD, SIX, PASS])]));
    let test = project.test().args(model.args()).args(["--setting", "long"]);

    test.app("fixtures").arg("till").run().assert_code(1).assert_stdout_has("clipped");
    assert!(!project.path(TRACE).exists());
}

#[cfg(unix)]
#[test]
fn a_linked_folder_of_scenarios_is_run() {
    let (project, other) = (
        Project::new("## Fine\n- `expect text \"Day\"`"),
        Project::new("## Wrong\n- `expect text \"Night\"`"),
    );
    std::os::unix::fs::symlink(other.path(""), project.path("more")).unwrap();
    project.run(&[], &[]).assert_code(1).assert_stdout_has("1 of 2 cases passed");
}

#[test]
fn under_a_translated_setting_no_check_applies() {
    let project = Project::recorded();
    project.write(
        "llm-driver.toml",
        "settings.french = { args = ['overcharging'], translated = true }",
    );
    project.run(&["--setting", "french"], &[]).assert_code(0).assert_stdout_has("no check applies");
}
