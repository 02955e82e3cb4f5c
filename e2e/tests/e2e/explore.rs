//! `llm-driver explore` and `replay`, on apps with and without a seeded bug.

use std::fs;
use std::path::PathBuf;

use e2e::{Run, driver};
use serde_json::Value;
use tempfile::TempDir;

struct Explored {
    run: Run,
    report: Value,
    out: TempDir,
}

/// Explores with one worker. `app` is a binary and its arguments.
fn explore(flags: &[&str], app: &str) -> Explored {
    let out = TempDir::new().unwrap();
    let run = on(
        &[&["explore", "--jobs", "1", "--out", out.path().to_str().unwrap()], flags].concat(),
        app,
    );
    let report =
        fs::read_to_string(out.path().join("report.json")).unwrap_or_else(|_| panic!("{run}"));

    Explored { run, report: serde_json::from_str(&report).unwrap(), out }
}

fn on(arguments: &[&str], app: &str) -> Run {
    let mut words = app.split(' ');
    driver(arguments).app(words.next().unwrap()).args(words).run()
}

fn file(folder: &TempDir, name: &str, text: &str) -> String {
    let path = folder.path().join(name);
    fs::write(&path, text).unwrap();
    path.to_str().unwrap().to_owned()
}

impl Explored {
    #[track_caller]
    fn only_finding(&self) -> &Value {
        match &self.report["findings"].as_array().unwrap()[..] {
            [only] => only,
            _ => panic!("expected one finding\n{}", self.run),
        }
    }

    fn kept(&self, what: &str) -> PathBuf {
        self.out.path().join(self.only_finding()[what].as_str().unwrap())
    }
}

#[test]
fn a_crash_is_found_shrunk_and_replayed_until_it_is_fixed() {
    const BUGGY: &str = "shop --bug price-unwrap";
    let found = explore(&["--steps", "150"], BUGGY);
    let (finding, trace) = (found.only_finding(), found.kept("trace"));

    found.run.assert_code(1).assert_stdout_has("confirmed by a replay");
    assert_eq!((&finding["kind"], &finding["confirmed"]), (&"crash".into(), &true.into()));
    assert!(finding["source"].as_str().unwrap().starts_with("examples/shop/src/"), "{finding}");

    let [step] = &finding["steps"].as_array().unwrap()[..] else { panic!("{finding}") };
    assert!(step.as_str().unwrap().ends_with(r#" "a""#), "{step}");
    on(&["do", step.as_str().unwrap()], BUGGY).assert_code(1);

    on(&["replay", trace.to_str().unwrap()], BUGGY).assert_code(1).assert_stdout_has("crashed");
    on(&["replay", trace.to_str().unwrap()], "shop")
        .assert_code(1)
        .assert_stderr_has("with the trace's arguments");
    on(&["replay", trace.to_str().unwrap()], "shop --bug dead-remove")
        .assert_code(0)
        .assert_stdout_has("no longer shows");
}

#[test]
fn a_fault_in_every_row_is_one_finding_with_a_picture() {
    let found = explore(&["--steps", "30"], "planner --bug missing-icon");

    assert_eq!(found.only_finding()["kind"], "garbled-text");
    assert!(fs::read(found.kept("screenshot")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn the_clean_apps_yield_nothing() {
    for app in ["shop", "planner", "ledger"] {
        let found = explore(&["--steps", "300"], app);

        found.run.assert_code(0);
        assert_eq!(found.report["findings"], Value::Array(Vec::new()), "{}", found.run);
        assert!(found.report["coverage"]["screens"].as_u64() > Some(5), "{}", found.run);
    }
}

/// The steps to each kind of bug that shows on a screen, so that no luck is needed to get there.
#[test]
fn each_rule_fails_a_replay_with_its_bug_and_passes_it_without() {
    let folder = TempDir::new().unwrap();

    for line in include_str!("explore/sightings.tsv").lines() {
        let [app, bug, kind, steps @ ..] = &line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let trace = file(
            &folder,
            "bug.trace",
            &format!("llm-driver trace 1\nkind: {kind}\n{}", steps.join("\n")),
        );

        on(&["replay", &trace], &format!("{app} --bug {bug}"))
            .assert_code(1)
            .assert_stdout_has(kind);
        on(&["replay", &trace], app).assert_code(0);
    }
}

#[test]
fn a_hang_is_found_with_the_message_that_it_is_stuck_on() {
    let folder = TempDir::new().unwrap();
    let steps =
        "llm-driver trace 1\nkind: hang\nclick \"Duplicate\" nth 1\nclick \"Duplicate\" nth 1";
    let trace = file(&folder, "hang.trace", steps);

    on(&["replay", &trace, "--hang-after", "3s"], "planner --bug endless-copy")
        .assert_code(1)
        .assert_stdout_has("Duplicate(");
}

#[test]
fn a_crash_that_is_slow_enough_to_seem_a_hang_is_confirmed_as_a_crash() {
    let found = explore(&["--steps", "2"], "fixtures laboured");
    let finding = found.only_finding();

    found.run.assert_code(1).assert_stdout_has("the work was in vain");
    assert_eq!((&finding["kind"], &finding["confirmed"]), (&"crash".into(), &true.into()));
}

#[test]
fn a_seed_repeats_its_run_and_another_does_not() {
    let coverage =
        |seed| explore(&["--steps", "100", "--seed", seed], "planner").report["coverage"].take();

    assert_eq!(coverage("7"), coverage("7"));
    assert_ne!(coverage("7"), coverage("8"));
}

#[test]
fn an_invariant_that_breaks_is_shrunk_to_steps_that_fail_under_do() {
    let found = explore(&["--steps", "200", "--always", r#"no text "-2""#], "counter_app");
    let steps: Vec<&str> = found.only_finding()["steps"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(Value::as_str)
        .collect();

    found.run.assert_code(1);
    assert_eq!(
        steps,
        ["click #decrement_button", "click #decrement_button", r#"expect no text "-2""#]
    );
    on(&[&["do"], &steps[..]].concat(), "counter_app").assert_code(1);
}

#[test]
fn an_avoided_control_is_never_used_and_a_misspelt_one_is_told() {
    let flags = ["--steps", "100", "--avoid", "decrement", "--avoid", "#dekrement"];

    (explore(&flags, "counter_app").run.assert_code(0))
        .assert_stdout_has("used 2 of 3 controls")
        .assert_stdout_has(r#"never used: button "Decrement", at counter_app/src/main.rs:"#)
        .assert_stdout_has("--avoid #dekrement matched nothing");
}

#[test]
fn each_launch_starts_with_the_opening_trace() {
    let folder = TempDir::new().unwrap();
    let opening = file(
        &folder,
        "in.trace",
        "llm-driver trace 1\ntype #info_input \"open sesame\"\nsubmit #info_input",
    );
    let flags =
        ["--steps", "5", "--from", &opening, "--always", r#"no text "Submitted: open sesame""#];

    assert_eq!(
        explore(&flags, "counter_app").only_finding()["steps"][0],
        r#"type #info_input "open sesame""#
    );
}

#[test]
fn a_trace_that_no_longer_fits_says_where() {
    let folder = TempDir::new().unwrap();
    let trace = file(
        &folder,
        "old.trace",
        "\u{feff}llm-driver trace 1\r\n\r\nclick #increment_button\r\nclick #add\r\n",
    );

    on(&["replay", &trace], "counter_app")
        .assert_code(2)
        .assert_stderr_has("old.trace:4: the trace no longer fits");
}

#[test]
fn a_config_silences_a_finding_or_a_rule() {
    const BUGGY: &str = "planner --bug missing-icon";
    let folder = TempDir::new().unwrap();
    let id = explore(&["--steps", "5"], BUGGY).only_finding()["id"].clone();
    let silenced = |subject: &str| {
        let config =
            file(&folder, "config.toml", &format!("[[silence]]\n{subject}\nreason = 'by design'"));
        explore(&["--steps", "5", "--config", &config], BUGGY)
    };

    let one = silenced(&format!("finding = {id}"));
    one.run.assert_code(0).assert_stdout_has("(by design)");
    assert_eq!(one.only_finding()["silenced"], "by design");

    silenced("rule = 'garbled-text'").run.assert_code(0).assert_lacks("no loaded font");
    silenced("rule = 'overlap'").run.assert_code(1);
}

#[test]
fn what_cannot_be_replayed_is_listed_apart_and_leaves_the_run_undecided() {
    let found = explore(&["--steps", "5", "--real-home"], "planner --bug missing-icon");

    found.run.assert_code(2).assert_stdout_has("Unconfirmed:");
    assert_eq!(found.only_finding()["confirmed"], false);
}

#[test]
fn the_rules_also_watch_a_task() {
    let task = |app| on(&["task", "expect no text 'Error'"], app);

    task("planner").assert_code(0);
    task("planner --bug missing-icon")
        .assert_code(1)
        .assert_stdout_has("garbled-text, major, confirmed by a replay");
}

#[test]
fn a_scrolled_text_is_not_blamed_for_the_same_words_in_a_field_above_it() {
    let typed = "again and ".repeat(6);
    let task = format!("scroll #scrollable bottom, type '{typed}' into Search, expect 'again'");

    on(&["task", &task], "fixtures search").assert_code(0).assert_lacks("clipped");
}
