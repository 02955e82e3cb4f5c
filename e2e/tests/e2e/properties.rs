//! Properties that people write, and those that a model drafts.

use e2e::stand_in::StandIn;
use e2e::{Run, driver};
use serde_json::{Value, json};

use crate::scenarios::{Project, review};

const COUNT: &str = r#"## The count is that of the ticked boxes
when: `expect text "selected"`
- `expect that number(text("selected")) == widgets("checkbox").filter(it, it.checked).size()`
"#;
const OPEN: &str = r#"## Open opens what is chosen
when: `expect "Open" enabled`
- `let chosen = widgets("radio").filter(it, it.checked)[0].name`
- `click "Open"`
- `expect that text("Opened with (.*)") == chosen`
"#;

fn explore(project: &Project, flags: &[&str], name: &str, is_faulty: bool) -> Run {
    let command = driver(["explore", "--scenarios", "till.md", "--out", "out"]).args(flags);
    let bug = ["--env", "BUG=1"].into_iter().filter(|_| is_faulty);
    command.args(bug).within(project.path("")).app("field").arg(name).run()
}

#[test]
fn a_broken_property_is_shrunk_and_confirmed_and_its_trace_replays() {
    for (text, name, steps, most) in
        [(COUNT, "doubled_count", "60", 3), (OPEN, "filtered_index", "1600", 5)]
    {
        let project = Project::new(text);
        explore(&project, &["--steps", steps], name, false).assert_code(0);
        assert_eq!(project.report()["cases"][1]["status"], "passed");

        explore(&project, &["--steps", steps], name, true).assert_code(1);
        let finding = &project.report()["findings"][0];
        assert_eq!(
            (&finding["kind"], &finding["confirmed"]),
            (&json!("broken-property"), &json!(true))
        );
        assert!(finding["steps"].as_array().unwrap().len() <= most, "{finding}");

        let replay =
            || driver(["replay"]).arg(project.path("out").join(finding["trace"].as_str().unwrap()));
        replay().args(["--env", "BUG=1"]).app("field").arg(name).run().assert_code(1);
        replay().args(["--env", "BUG=0"]).app("field").arg(name).run().assert_code(0);
    }
}

#[test]
fn a_property_that_never_applies_or_cannot_be_evaluated_is_no_pass() {
    for (from, to, reason) in [
        ("text \"selected", "text \"chosen", "untested"),
        ("text(\"selected", "text(\"chosen", "could not be evaluated"),
    ] {
        let project = Project::new(&COUNT.replace(from, to));
        explore(&project, &["--steps", "10"], "doubled_count", false)
            .assert_code(2)
            .assert_stdout_has(reason);
    }
}

#[test]
fn a_faulty_expression_is_refused_with_its_line_before_the_app_starts() {
    let project = Project::new(&OPEN.replace("== chosen", "== choice"));
    let explore = driver(["explore", "--scenarios", "till.md", "--", "no-such-app"]);
    explore
        .within(project.path(""))
        .run()
        .assert_code(2)
        .assert_stderr_has("till.md:5: `choice` names nothing");
}

#[test]
fn test_leaves_properties_out_and_says_so() {
    let project = Project::new(&format!("{COUNT}## Day\n- `expect text \"Day\"`"));
    project.run(&[], &[]).assert_code(0).assert_stderr_has("1 property is left out");
    Project::new(COUNT).run(&[], &[]).assert_code(2).assert_stderr_has("only properties");
}

#[test]
fn launches_start_from_the_steps_of_scenarios() {
    let project = Project::new(
        "## Way\n- `type \"Filter\" \"ainte\"`\n## There\nwhen: `expect \"Filter\" = \"ainte\"`\n- `expect count radio = 1`",
    );
    explore(&project, &["--steps", "600"], "filtered_index", false).assert_code(0);
}

fn draft(title: &str, when: &[&str], steps: &[&str]) -> Value {
    json!({ "title": title, "when": when, "steps": steps })
}

#[test]
fn drafts_that_cannot_run_or_fail_are_dropped_and_a_counterexample_counts_once_reviewed() {
    let (page, count) = (r#"expect text "selected""#, COUNT.split('`').nth(3).unwrap());
    let tests = json!({ "tests": [
        draft("The count is right", &[page], &[count]),
        draft("A tick counts", &[], &[r#"check "Weather""#, r#"expect text "1 selected""#]),
        draft("Hollow", &[page], &[r#"expect no text "Oops""#, page]),
        draft("Lost", &[], &["click #nothing", page]),
        draft("Garbled", &[page], &["expect that count("]),
    ] });
    let run = |cause| {
        let model =
            StandIn::saying([tests.to_string(), json!({ "tests": [] }).to_string(), review(cause)]);
        let project = Project::new("## None\n- `wait 1s`");
        let flags =
            [&["--draft", "--steps", "90"][..], &model.args().each_ref().map(String::as_str)]
                .concat()
                .join(" ");
        let run = explore(&project, &flags.split(' ').collect::<Vec<_>>(), "doubled_count", true);
        assert!(model.requests()[1].prompt.contains("it cannot fail"));

        let drafted = project.read("out/drafted.md");
        (
            run,
            drafted.lines().filter_map(|it| it.strip_prefix("## ")).collect::<Vec<_>>().join(", "),
            drafted,
        )
    };

    let (found, titles, drafted) = run("app-bug");
    found.assert_code(1).assert_stdout_has("Does not hold: The count is right");
    assert_eq!(titles, "The count is right, A tick counts");
    explore(&Project::new(&drafted), &["--steps", "20"], "doubled_count", false).assert_code(0);

    let (rejected, titles, _) = run("test-bug");
    rejected.assert_code(0);
    assert_eq!(titles, "A tick counts");
}

#[test]
fn a_draft_whose_steps_end_the_app_is_kept_and_fails_the_run() {
    let steps =
        [r#"click "Insert""#, r#"click "Revert""#, "press ctrl+z", r#"expect "Insert" enabled"#];
    let model =
        StandIn::saying([json!({ "tests": [draft("Undo is safe", &[], &steps)] }).to_string()]);
    let project = Project::new("## None\n- `wait 1s`");
    let args = model.args();
    let flags = [&["--draft", "--steps", "3"][..], &args.each_ref().map(String::as_str)].concat();

    explore(&project, &flags, "undo_after_revert", true)
        .assert_code(1)
        .assert_stdout_has("the app crashed");
    assert!(project.read("out/drafted.md").contains("## Undo is safe"));
}
