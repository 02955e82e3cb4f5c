//! What the release a030e41 wrote and read still opens whole, and means what it meant.
//!
//! The files in `stored/a030e41` are never edited, as users have the like of them. To keep them
//! small, only the report `lead` has its pictures.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use e2e::{Invocation, Run, binary, driver, workspace};
use llm_driver::report::Report;
use serde_json::{Value, json};
use tempfile::TempDir;

/// Explorations of the field apps that show the findings of a stored report again.
const EXPLORATIONS: [(&str, &str, &[&str]); 3] = [
    ("reports/audit", "cramped", &["--steps", "60", "--audit", "--fail-on", "minor"]),
    ("reports/crash", "last_place_menu", &["--steps", "600"]),
    ("reports/rows", "lost_rows", &["--steps", "150", "--scenarios", TOWNS]),
];
const TOWNS: &str = "e2e/tests/e2e/stored/a030e41/towns.md";

fn stored(path: &str) -> PathBuf {
    workspace().join("e2e/tests/e2e/stored/a030e41").join(path)
}

fn entries(folder: &str) -> Vec<PathBuf> {
    fs::read_dir(stored(folder)).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn report_in(folder: &Path) -> Value {
    serde_json::from_slice(&fs::read(folder.join("report.json")).unwrap()).unwrap()
}

/// The value of `field` in each object of `list`.
fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|object| &object[field]).collect()
}

/// Asserts that `now` has all that `before` has. It may have gained fields.
#[track_caller]
fn assert_keeps(now: &Value, before: &Value, place: &str) {
    match (now, before) {
        (Value::Object(_), Value::Object(fields)) => {
            for (name, value) in fields {
                assert_keeps(&now[name], value, &format!("{place}.{name}"));
            }
        }
        (Value::Array(items), Value::Array(old_items)) if items.len() == old_items.len() => {
            for (index, (item, old_item)) in items.iter().zip(old_items).enumerate() {
                assert_keeps(item, old_item, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(now, before, "at {place}"),
    }
}

/// A run, and the folder of its reports.
struct Reported {
    run: Run,
    out: TempDir,
}

impl Reported {
    /// `app` is a binary and its arguments, or empty if the command names none.
    fn new(command: Invocation, app: &[&str]) -> Self {
        let out = TempDir::new().unwrap();
        let command = command.arg("--out").arg(out.path());
        let run = match app {
            [name, args @ ..] => command.app(name).args(args).run(),
            [] => command.run(),
        };
        assert!(out.path().join("report.json").exists(), "{run}");
        Self { run, out }
    }

    fn report(&self) -> Value {
        report_in(self.out.path())
    }
}

/// `test` on a stored scenario file, with a config that has no sweeps and no silences.
fn test(scenarios: &str) -> Invocation {
    driver(["test"]).arg(stored(scenarios)).arg("--config").arg(stored("till/command.toml"))
}

fn explore(flags: &[&str]) -> Invocation {
    driver(["explore", "--env", "BUG=1"]).args(flags)
}

#[test]
fn each_report_is_written_with_every_field_that_was_read() {
    for folder in entries("reports") {
        // Through text, as a `Value` would widen each `f32`.
        let written = serde_json::to_string(&Report::read(&folder).unwrap()).unwrap();
        let written = serde_json::from_str(&written).unwrap();
        assert_keeps(&written, &report_in(&folder), &folder.display().to_string());
    }
}

#[test]
fn each_report_merges_with_its_verdict_its_cases_and_its_findings() {
    for (name, code) in [
        ("audit", 1),
        ("crash", 1),
        ("healed", 0),
        ("lead", 0),
        ("recorded", 0),
        ("reviewed", 1),
        ("rows", 1),
        ("sandboxed", 0),
        ("silenced", 0),
    ] {
        let folder = stored("reports").join(name);
        let merged = Reported::new(driver(["report"]).arg(&folder), &[]);
        merged.run.assert_code(code);

        let (now, before) = (merged.report(), report_in(&folder));
        assert_keeps(&now["cases"], &before["cases"], name);
        for field in ["id", "kind", "confirmed", "lead", "silenced", "steps", "review"] {
            assert_eq!(each(&now["findings"], field), each(&before["findings"], field), "{name}");
        }
    }
}

#[test]
fn a_merge_takes_the_trace_and_the_pictures_along() {
    let merged = Reported::new(driver(["report"]).arg(stored("reports/lead")), &[]);
    let (now, before) = (merged.report(), report_in(&stored("reports/lead")));

    for file in ["trace", "screenshot", "evidence/baseline/frame/picture"] {
        let read = |folder: &Path, report: &Value| {
            let path = report["findings"][0].pointer(&format!("/{file}")).expect(file);
            fs::read(folder.join(path.as_str().expect(file))).unwrap()
        };
        assert!(read(merged.out.path(), &now) == read(&stored("reports/lead"), &before), "{file}");
    }
}

#[test]
fn the_shards_add_up_and_a_missing_one_is_named() {
    let shards = ["reports/shard-1", "reports/shard-2"].map(stored);
    let whole = Reported::new(driver(["report"]).args(&shards), &[]);
    let report = whole.report();

    whole.run.assert_code(1).assert_lacks("is missing");
    assert_eq!(
        each(&report["cases"], "name"),
        ["Two teas", "Two teas [long]", "Clearing", "Clearing [long]"]
    );
    assert_eq!(each(&report["findings"], "id"), ["failed-check-cb7cce", "clipped-b87913.d65c"]);

    let half = Reported::new(driver(["report"]).arg(&shards[0]), &[]);
    half.run.assert_stdout_has("shard 2/2 is missing");
}

#[test]
fn a_test_run_knows_the_stored_findings_again_and_sees_one_fixed() {
    let comparison = |app| {
        let test = test("till/scenarios/till.md").args(["--sweep", "long", "--compare"]);
        Reported::new(test.arg(stored("reports/shard-1")), app).report()["comparison"].take()
    };

    let same = comparison(&["fixtures", "till", "overcharging"]);
    assert_eq!(same["still_there"].as_array().unwrap().len(), 2, "{same}");
    assert_eq!([&same["new"], &same["fixed"]], [&json!([]); 2], "{same}");

    let mended = comparison(&["fixtures", "till"]);
    assert_eq!(each(&mended["fixed"], "id"), ["failed-check-cb7cce"], "{mended}");
}

#[test]
fn an_exploration_takes_no_stored_finding_for_new_or_for_fixed() {
    for (earlier, screen, flags) in EXPLORATIONS {
        let command = explore(flags).arg("--compare").arg(stored(earlier));
        let comparison = &Reported::new(command, &["field", screen]).report()["comparison"];

        assert_eq!([&comparison["new"], &comparison["fixed"]], [&json!([]); 2], "{comparison}");
        assert_ne!(comparison["still_there"], json!([]), "{comparison}");
    }
}

#[test]
fn each_trace_of_a_field_app_fails_with_its_bug_and_passes_without() {
    let reports = EXPLORATIONS.map(|(report, ..)| entries(&format!("{report}/findings")));
    for trace in reports.concat().into_iter().chain(entries("traces")) {
        // One trace names a variable, and a fixture at the place where it was recorded.
        let replay = |bug| {
            let flags = ["--env", bug, "--env", "LANG=C", "--fixture"];
            driver(["replay"]).arg(&trace).args(flags).arg(stored("home")).app("field").run()
        };
        replay("BUG=1").assert_code(1);
        replay("BUG=0").assert_code(0);
    }
}

#[test]
fn the_other_traces_replay_with_their_verdicts() {
    for (trace, args, code) in [
        ("reports/shard-1/findings/failed-check-cb7cce.trace", &[][..], 1),
        ("reports/shard-1/findings/failed-check-cb7cce.trace", &["till"], 0),
        ("reports/shard-2/findings/clipped-b87913-d65c.trace", &[], 1),
        ("reports/reviewed/findings/model-note-7f1590.trace", &[], 2),
        ("reports/lead/findings/inconsistent-548922-e8ea.trace", &[], 1),
        ("till/scenarios/till.traces/two-teas.trace", &["till"], 0),
        ("till/scenarios/till.traces/two-teas.trace", &["till", "overcharging"], 1),
        ("stopwatch.traces/a-used-stopwatch.trace", &["stopwatch"], 0),
    ] {
        driver(["replay"]).arg(stored(trace)).app("fixtures").args(args).run().assert_code(code);
    }
}

#[test]
fn recorded_scenarios_pass_with_no_model_and_keep_their_aims_and_judgements() {
    let programs = binary("fixtures").parent().unwrap();
    let as_configured = Reported::new(test("till/scenarios").env("PATH", programs), &[]);
    as_configured.run.assert_code(0).assert_stdout_has("3 of 3 cases passed");

    let run = |scenarios, args| test(scenarios).app("fixtures").args(args).run();
    run("stopwatch.md", &["stopwatch"][..]).assert_code(0);
    run("till/scenarios/visit.md", &["till", "rude"]).assert_code(1);
    run("till/scenarios/till.md", &["till", "rude"]).assert_code(2);
    run("till/scenarios/till.md", &["till", "renamed"])
        .assert_stdout_has("is now `click #one-more`");
}

#[test]
fn the_properties_hold_on_the_mended_app_and_one_fails_with_the_bug() {
    let statuses = |bug| {
        let command = driver(["explore", "--steps", "150", "--scenarios", TOWNS, "--env", bug]);
        let report = Reported::new(command, &["field", "lost_rows"]).report();
        json!(each(&report["cases"], "status")[1..])
    };
    assert_eq!(statuses("BUG=0"), json!(["passed", "passed"]));
    assert_eq!(statuses("BUG=1"), json!(["passed", "failed"]));
}

#[test]
fn each_form_of_silence_still_silences_its_finding() {
    let mut reasons = Vec::new();
    for (_, screen, flags) in EXPLORATIONS {
        let command = explore(flags).arg("--config").arg(stored("silences.toml"));
        let explored = Reported::new(command, &["field", screen]);
        explored.run.assert_code(0);

        for finding in explored.report()["findings"].as_array().unwrap() {
            reasons.push(format!("{}: {}", finding["kind"], finding["silenced"]).replace('"', ""));
        }
    }

    reasons.sort();
    reasons.dedup();
    let expected = [
        "broken-property: By its only id.",
        "crash: By its long id.",
        "inconsistent: By its short id.",
        "mouse-only: By the name of its trace.",
        "small-target: By its long id.",
        "unnamed: By its short id.",
    ];
    assert_eq!(reasons, expected);
}

/// A repository for `changed` to read. It has the till's source, whose lines are part of an id.
fn repository() -> TempDir {
    const SOURCE: &str = "examples/fixtures/src/till.rs";
    let folder = TempDir::new().unwrap();
    let copy = folder.path().join(SOURCE);
    fs::create_dir_all(copy.parent().unwrap()).unwrap();
    fs::copy(workspace().join(SOURCE), copy).unwrap();

    let commit = "-c user.name=a -c user.email=a@example.org -c commit.gpgsign=false commit -qm a";
    for args in ["init -q", "add .", commit] {
        let git = Command::new("git").args(args.split(' ')).current_dir(&folder).status();
        assert!(git.unwrap().success());
    }
    folder
}

#[test]
fn the_config_with_every_key_gives_its_scenarios_sweeps_and_silences() {
    let repository = repository();
    let run = |app| {
        let test = driver(["test", "--fail-on", "minor", "--config"]);
        Reported::new(test.arg(stored("till/llm-driver.toml")).within(&repository), app)
    };

    let sound = run(&["fixtures", "till"]);
    sound.run.assert_code(0).assert_stdout_has("12 of 12 cases passed");
    sound.run.assert_stdout_has("no check would miss step 1");
    assert_eq!(each(&sound.report()["findings"], "silenced"), ["By its long id."]);

    let faulty = run(&["fixtures", "till", "overcharging"]).report();
    assert!(
        each(&faulty["findings"], "silenced").contains(&&json!("By its short id.")),
        "{faulty}"
    );
}
