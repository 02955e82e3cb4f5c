//! Checklists as teams write them, and as they come back.

use e2e::stand_in::StandIn;
use serde_json::json;

use super::{ADD, PASS, Project, SIX, TRACE, TWO_TEAS, plan, review};

const THREE: &str = r#"expect text "Total: 3""#;

#[test]
fn the_checklist_comes_back_ticked_with_a_note_under_each_failure() {
    let project = Project::new(&format!(
        "## Setup\n- [ ] `{ADD}`\n\n## Sums\n- [x] `{THREE}`\n- [ ] `{ADD}`\n\t- [ ] `{SIX}`\n- `expect text \"Day\"`\n"
    ));
    project.run(&[], &["overcharging"]).assert_code(1);

    let checklist = project.read("out/checklist.md");
    let starts: Vec<_> = checklist.lines().map(|line| line.split('`').next().unwrap()).collect();
    let expected = [
        "## Setup",
        "- [x] ",
        "",
        "## Sums",
        "- [ ] ",
        "  > **failed**: ",
        "- [ ] ",
        "\t- [ ] ",
        "\t  > **failed**: ",
        "- [x] ",
    ];
    assert_eq!(starts[..10], expected, "{checklist}");
    assert_eq!(project.report()["findings"].as_array().unwrap().len(), 2);

    project.run(&[], &[]).assert_code(0);
    assert_eq!(project.report()["cases"].as_array().unwrap().len(), 1);
    assert_eq!(project.read("out/checklist.md").matches("[x]").count(), 5);
}

#[test]
fn a_checklist_of_the_users_own_is_never_overwritten() {
    let (project, text) = (Project::new(TWO_TEAS), "- [ ] `expect text \"Day\"`\n");
    project.write("checklist.md", text);
    let test = e2e::driver(["test", "checklist.md", "--out", "."]).within(project.path(""));
    test.app("fixtures").arg("till").run().assert_code(0);

    assert_eq!(project.read("checklist.md"), text);
    assert!(project.read("checklist.ticked.md").starts_with("- [x] "));
    assert_eq!(project.read("report.json").matches(r#""name": "checklist""#).count(), 1);
}

#[test]
fn one_reply_may_work_out_several_bullets_and_an_edit_costs_only_its_own() {
    let project = Project::new("## Two teas\n- One tea costs 3\n- Two cost 6\n");
    project
        .run_with(&StandIn::saying([plan(&[ADD, THREE, PASS, ADD, SIX, PASS])]), &[])
        .assert_code(0);

    project.write(
        "till.md",
        "## Two teas\n- One tea costs 3\n- Two cost 6\n- Clear empties the bill\n",
    );
    let model = StandIn::saying([plan(&["click #clear", r#"expect text "Total: 0""#, PASS])]);
    project.run_with(&model, &[]).assert_code(0);
    project.run(&[], &[]).assert_code(0);
    assert!(project.read(TRACE).contains(SIX) && project.read(TRACE).contains("click #clear"));
}

#[test]
fn a_box_that_is_only_an_action_needs_its_step_and_a_judge_and_checks_nothing() {
    let agreed = json!({ "reason": "", "quote": ADD, "answer": "true" }).to_string();
    let run = |text, first: &[&str]| {
        let (project, model) = (
            Project::new(text),
            StandIn::saying([plan(first), agreed.clone(), plan(&[ADD, SIX, PASS])]),
        );
        (project.run_with(&model, &[]), project)
    };
    let (passed, project) = run("## A\n- Add a tea\n- Another makes 6", &[ADD, "done"]);
    passed.assert_code(0).assert_stderr_has("model-judged");
    project.run(&[], &[]).assert_code(0);

    run("## A\n- Add a tea\n- Another makes 6", &["done"])
        .0
        .assert_code(2)
        .assert_stdout_has("took no step");
    run("## A\n- Add a tea", &[ADD, "done"])
        .0
        .assert_code(2)
        .assert_stdout_has("nothing was checked");
}

#[test]
fn steps_that_only_looked_around_are_rewound_and_not_recorded() {
    let project = Project::new(TWO_TEAS);
    let model = StandIn::saying([plan(&[ADD, "click #clear", "rewind", ADD, ADD, SIX, PASS])]);
    project.run_with(&model, &[]).assert_code(0);
    assert!(project.read(TRACE).contains("steps: 3"));
}

#[test]
fn a_check_is_taken_back_only_if_a_review_blames_it() {
    let run = |cause, changes| {
        let replies = [
            plan(&[ADD, SIX]),
            "retract".into(),
            review(cause),
            plan(&[ADD, r#"expect no text "Total: 0""#, PASS]),
        ];
        Project::new(TWO_TEAS)
            .run_with(&StandIn::saying(replies.into_iter().chain([plan(&[SIX, PASS])])), changes)
    };
    run("test-bug", &[]).assert_code(0).assert_stdout_has("took back a mistaken check");
    run("app-bug", &["overcharging"]).assert_code(1);
}

#[test]
fn a_note_and_its_failed_check_are_one_finding_with_one_review_and_only_the_steps_that_it_needs() {
    let first = json!({ "actions": [ADD, "click #clear", ADD, THREE] }).to_string();
    let noted = json!({ "bugs": ["A tea costs 4."], "actions": ["fail"] }).to_string();
    let review = json!({ "reason": "", "cause": "app-bug", "next_step": "", "title": "Tea is too dear", "needed_steps": [3] });
    let (project, model) =
        (Project::new(TWO_TEAS), StandIn::saying([first, noted, review.to_string()]));
    project.run_with(&model, &["overcharging"]).assert_code(1);

    let report = project.report();
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report:#}") };
    assert!(finding["title"].as_str().unwrap().starts_with("Tea is too dear\nA tea costs 4."));
    assert_eq!((&finding["steps"], model.requests().len()), (&json!([ADD, THREE]), 3));
}
