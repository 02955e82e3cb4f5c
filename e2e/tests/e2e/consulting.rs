//! `explore` with a model, which a stand-in plays.

use e2e::stand_in::{Received, StandIn, Turn};
use e2e::{Invocation, Run, driver};
use serde_json::{Value, json};

use crate::deep::PROJECT;
use crate::project::driver_in;
use crate::scenarios::{Project, review};

const PAGE: &str = r#"expect text "selected""#;
const COUNT: &str =
    r#"expect that number(text("selected")) == widgets("checkbox").filter(it, it.checked).size()"#;

/// A model that gives `first` to the first screens that it reads, and `cause` in each review.
fn model(first: Value, cause: &'static str) -> StandIn {
    let mut first = Some(first);
    StandIn::answering(move |request| match question(request) {
        "draft" => Turn::say(first.take().unwrap_or(json!({ "tests": [] }))),
        "foresee" => Turn::say(json!({ "expectations": ["The row goes away."] })),
        "frontier" => Turn::say(json!({ "tries": [] })),
        _ => Turn::say(review(cause)),
    })
}

fn question(request: &Received) -> &str {
    request.body["response_format"]["json_schema"]["name"].as_str().unwrap()
}

fn prompts(model: &StandIn, kind: &str) -> Vec<String> {
    let requests = model.requests().into_iter();
    requests.filter(|request| question(request) == kind).map(|request| request.prompt).collect()
}

fn draft(title: &str, when: &[&str], steps: &[&str]) -> Value {
    json!({ "title": title, "page": "Topics", "when": when, "steps": steps })
}

fn explore(project: &Project, steps: &str) -> Invocation {
    driver(["explore", "--out", "out", "--steps", steps]).within(project.path(""))
}

/// Explores the faulty build of the field app with this `name`.
fn explore_faulty(project: &Project, steps: &str, model: &StandIn, name: &str) -> Run {
    explore(project, steps).args(model.args()).args(["--env", "BUG=1"]).app("field").arg(name).run()
}

fn titles(project: &Project) -> Vec<String> {
    let drafted = project.read("out/drafted.md");
    drafted.lines().filter_map(|line| line.strip_prefix("## ")).map(str::to_owned).collect()
}

#[test]
fn drafts_that_cannot_run_or_fail_are_dropped_and_a_counterexample_counts_once_reviewed() {
    let tests = json!({ "tests": [
        draft("The count is right", &[PAGE], &[COUNT]),
        draft("A tick counts", &[], &[r#"check "Weather""#, r#"expect text "1 selected""#]),
        draft("Hollow", &[PAGE], &[r#"expect no text "Oops""#, PAGE]),
        draft("Lost", &[], &["click #nothing", PAGE]),
        draft("Garbled", &[PAGE], &["expect that count("]),
    ] });
    let (project, agreeing) = (Project::new(""), model(tests.clone(), "app-bug"));

    let run = explore_faulty(&project, "400", &agreeing, "doubled_count");
    run.assert_code(1).assert_stdout_has("Does not hold: The count is right");
    assert_eq!(titles(&project), ["The count is right", "A tick counts"]);
    let results = &prompts(&agreeing, "draft")[1];
    assert!(["it cannot fail", "#nothing", "Garbled"].iter().all(|told| results.contains(told)));

    let mended = explore(&project, "20").args(["--scenarios", "out/drafted.md"]);
    mended.app("field").arg("doubled_count").run().assert_code(0);

    let project = Project::new("");
    explore_faulty(&project, "400", &model(tests, "test-bug"), "doubled_count").assert_code(0);
    assert_eq!(titles(&project), ["A tick counts"]);
}

#[test]
fn a_draft_whose_steps_end_the_app_is_kept_and_fails_the_run() {
    let steps =
        [r#"click "Insert""#, r#"click "Revert""#, "press ctrl+z", r#"expect "Insert" enabled"#];
    let model = model(json!({ "tests": [draft("Undo is safe", &[], &steps)] }), "test-bug");
    let project = Project::new("");

    let run = explore_faulty(&project, "3", &model, "undo_after_revert");
    run.assert_code(1).assert_stdout_has("the app crashed");
    assert_eq!(titles(&project), ["Undo is safe"]);
}

#[test]
fn a_report_needs_a_check_that_fails_and_two_of_one_bug_get_one_review() {
    let tick = r#"check "Weather""#;
    let bugs = [
        draft("Nothing is wrong", &[], &[tick, r#"expect text "1 selected""#]),
        draft("It is not nine", &[], &[tick, r#"expect text "9 selected""#]),
        draft("It is not ten", &[], &[tick, r#"expect text "10 selected""#]),
    ];
    let (project, model) =
        (Project::new(""), model(json!({ "bugs": bugs, "tests": [] }), "app-bug"));
    explore_faulty(&project, "3", &model, "doubled_count").assert_code(1);

    assert_eq!(prompts(&model, "verify").len(), 1);
    assert!(prompts(&model, "draft")[1].contains("its checks hold, so it shows no bug"));
    assert_eq!(project.report()["findings"].as_array().unwrap().len(), 1);
    assert_eq!(titles(&project), ["It is not nine"]);
}

#[test]
fn a_try_is_answered_with_its_screen_and_picture_and_the_notes_go_with_each_call() {
    let tries = [json!({ "steps": [r#"check "Weather""#], "picture": true })];
    let first = json!({ "tests": [], "tries": tries, "memo": "Ticks count." });
    let (project, model) = (Project::new(""), model(first, "test-bug"));
    project.write("notes.txt", "\u{feff}It picks topics.\r\n");
    let flags = explore(&project, "3").args(["--notes", "notes.txt"]).args(model.args());
    flags.app("field").arg("doubled_count").run().assert_code(0).assert_stderr_has("will be sent");

    let [first, second] = &model.requests()[..] else { panic!("{:?}", model.requests()) };
    assert!(first.image.is_none() && second.image.is_some());
    assert!(second.prompt.contains("Ticks count.") && second.prompt.contains("1 selected"));
    assert!(
        [first, second].iter().all(|call| call.system.trim_end().ends_with("It picks topics."))
    );
}

#[test]
fn a_second_run_adds_to_the_suite_and_leaves_the_authors_edits_alone() {
    let tick = |title: &str, topic: &str| {
        draft(title, &[], &[&format!("check {topic:?}"), r#"expect text "1 selected""#])
    };
    let project = Project::new("");
    let run = |tests: Value| {
        let model = model(json!({ "tests": tests }), "test-bug");
        explore_faulty(&project, "3", &model, "doubled_count").assert_code(0);
    };
    run(json!([tick("A tick counts", "Weather")]));
    let edited = project.read("out/drafted.md").replace("A tick counts", "Mine") + "\nA remark.\n";
    project.write("out/drafted.md", &edited);

    let off = draft(
        "Unticking counts",
        &[],
        &[r#"check "Weather""#, r#"uncheck "Weather""#, r#"expect "Weather" unchecked"#],
    );
    run(json!([tick("The same again", "Weather"), off]));
    assert!(project.read("out/drafted.md").starts_with(&edited));
    assert_eq!(titles(&project), ["Mine", "Unticking counts"]);
}

#[test]
fn a_lead_fails_the_run_once_the_model_has_said_what_it_expected_and_blames_the_app() {
    for (cause, code) in [("app-bug", 1), ("test-bug", 0)] {
        let (project, model) = (Project::new(""), model(json!({ "tests": [] }), cause));
        let flags = explore(&project, "1500").args(model.args());
        flags.app("shop").args(["--bug", "dead-remove"]).run().assert_code(code);

        assert!(!prompts(&model, "foresee")[0].contains("nothing changed"));
        assert!(prompts(&model, "verify")[0].contains("I expected: The row goes away."));
        let finding = &project.report()["findings"][0];
        assert_eq!(finding["review"]["reason"], "I added it up.");
    }
}

#[test]
fn a_model_that_is_of_no_use_changes_no_step_and_no_finding_of_the_search() {
    let outcome = |model: Option<&StandIn>| {
        let project = Project::new("");
        let flags = explore(&project, "600").args(model.iter().flat_map(|model| model.args()));
        let flags = flags.args(["--env", "BUG=1", "--model-timeout", "1", "--model-retries", "0"]);
        flags.app("field").arg("undo_after_revert").run().assert_code(1);

        let report = project.report();
        (report["coverage"].clone(), report["findings"][0]["steps"].clone())
    };
    let alone = outcome(None);
    let nonsense =
        json!({ "tests": [draft("<b>", &["pass"], &["END"])], "tries": [{ "from": 99999 }] });

    for turn in [Turn::say("All is well: pass."), Turn::say(nonsense), Turn::NoCredit, Turn::Stall]
    {
        let model = StandIn::answering(move |_| turn.clone());
        assert_eq!(outcome(Some(&model)), alone);
        assert!((1..=40).contains(&model.requests().len()));
    }
}

#[test]
fn only_the_frontier_is_shown_source_and_only_that_of_the_app() {
    let out = tempfile::tempdir().unwrap();
    let model = StandIn::answering(|request| match question(request) {
        "frontier" => Turn::say(json!({
            "tries": [{ "steps": ["click #nowhere"] }], "read": ["src/main.rs:1", "../Cargo.toml:1"],
            "memo": "From the source.",
        })),
        _ => Turn::say(json!({ "tests": [] })),
    });
    let flags = driver_in(&PROJECT, &["explore", "--steps", "600", "--out"]).arg(out.path());
    let run = flags.args(model.args()).args(["--package", "deep", "--", "wrong_day"]).run();
    run.assert_code(0).assert_stderr_has("parts of the source");

    let asked = prompts(&model, "frontier");
    assert!(asked[0].contains("\n! ") && asked[1].contains("Try 1: 0 new lines"), "{asked:#?}");
    assert!(asked[1].contains("Small apps") && !asked[1].contains("Cargo.toml:1"));
    let has_source =
        |prompt: &String| prompt.contains(".rs:") || prompt.contains("From the source");
    assert!(!prompts(&model, "draft").iter().any(has_source));
}
