//! What `explore` finds by comparing screens, and what it rightly lets pass.

use std::fs;

use e2e::{Run, driver};
use serde_json::Value;
use tempfile::TempDir;

use self::Standing::{Lead, Proof};

enum Standing {
    Proof,
    Lead,
}

fn field(command: &[&str], name: &str, is_faulty: bool) -> Run {
    let bug = ["--env", "BUG=1"].into_iter().filter(|_| is_faulty);
    driver(command).args(bug).app("field").arg(name).run()
}

/// The report of exploring for this many steps, and its folder.
fn explore(flags: &[&str], name: &str, is_faulty: bool) -> (Value, TempDir) {
    let out = TempDir::new().unwrap();
    let command = [&["explore", "--out", out.path().to_str().unwrap(), "--steps"], flags].concat();
    let run = field(&command, name, is_faulty);
    let report = fs::read_to_string(out.path().join("report.json"));
    (serde_json::from_str(&report.unwrap_or_else(|_| panic!("{run}"))).unwrap(), out)
}

fn kinds(report: &Value) -> Vec<&str> {
    let findings = report["findings"].as_array().unwrap().iter();
    let confirmed = findings.filter(|it| it["confirmed"] == true);
    let mut kinds: Vec<_> = confirmed.filter_map(|it| it["kind"].as_str()).collect();
    kinds.dedup();
    kinds
}

/// Explores the faulty app, and replays the finding's trace on it and on the mended one.
#[track_caller]
fn finds(name: &str, steps: &str, kind: &str, standing: Standing) -> Value {
    let (mut report, out) = explore(&[steps], name, true);
    let [finding] = &report["findings"].as_array().unwrap()[..] else {
        panic!("in {name}: {report}")
    };
    let (flag, verdict) = match standing {
        Proof => ("confirmed", "failed"),
        Lead => ("lead", "passed"),
    };
    assert!(finding["kind"] == kind && finding[flag] == true, "in {name}: {finding}");
    assert_eq!(report["cases"][0]["status"], verdict, "in {name}");

    let trace = out.path().join(report["findings"][0]["trace"].as_str().unwrap());
    let replay = |bug| field(&["replay", trace.to_str().unwrap(), "--env", bug], name, false);
    replay("BUG=1").assert_code(1).assert_stdout_has(kind);
    replay("BUG=0").assert_code(0);
    report["findings"][0].take()
}

#[test]
fn steps_that_cancel_out_must_end_where_they_began() {
    let finding = finds("lost_rows", "10", "inconsistent", Proof);
    let baseline = &finding["evidence"]["baseline"];
    assert_eq!(baseline["difference"][0], r#"- text "Oslo""#);
    assert!(baseline["frame"]["screen"].as_str().unwrap().contains("Oslo"));

    finds("doubled_rows", "60", "inconsistent", Proof);
    finds("leaky_cancel", "200", "inconsistent", Lead);
}

#[test]
fn a_result_must_not_depend_on_when_a_task_finishes() {
    finds("late_load", "500", "race", Lead);
    finds("stale_answer", "300", "race", Lead);
    finds("slow_answer", "300", "race", Proof);
}

#[test]
fn typed_text_must_land_in_its_input() {
    finds("stolen_focus", "150", "lost-input", Proof);
}

#[test]
fn a_value_that_is_kept_must_always_be() {
    finds("lost_setting", "300", "lost-on-reopen", Proof);
    finds("late_save", "80", "lost-on-reopen", Lead);
}

#[test]
fn an_app_must_not_stay_busy_with_no_work_left() {
    finds("stuck_status", "200", "stuck", Proof);
}

#[test]
fn a_click_on_a_disabled_entry_must_not_reach_what_lies_under_it() {
    let folder = TempDir::new().unwrap();
    let trace = folder.path().join("menu.trace");
    fs::write(&trace, "llm-driver trace 1\nkind: click-through\nclick \"More\"\nclick at 40,70")
        .unwrap();

    field(&["replay", trace.to_str().unwrap()], "leaky_menu", true).assert_code(1);
    field(&["replay", trace.to_str().unwrap()], "leaky_menu", false).assert_code(0);
}

/// Replays `steps` on an app, as if they had shown a finding of this kind.
#[track_caller]
fn lets_pass(kind: &str, app: &str, args: &[&str], steps: &[&str]) {
    let folder = TempDir::new().unwrap();
    let trace = folder.path().join("finding.trace");
    let (count, steps) = (steps.len(), steps.join("\n"));
    fs::write(&trace, format!("llm-driver trace 1\nkind: {kind}\nsteps: {count}\n\n{steps}\n"))
        .unwrap();

    driver(&["replay", trace.to_str().unwrap()]).app(app).args(args).run().assert_code(0);
}

#[test]
fn a_number_that_comes_back_into_an_emptied_field_is_no_bug() {
    let steps = [r#"type textbox """#, "resize 120x120", "resize 600x400"];
    lets_pass("inconsistent", "fixtures", &["foreign", "copies"], &steps);
}

#[cfg(target_os = "linux")]
#[test]
fn the_answer_to_a_file_dialog_is_never_late() {
    let steps = [
        "hold",
        "reopen",
        "click #import",
        r#"choose "note.txt""#,
        r#"type #note "new""#,
        "release",
    ];
    lets_pass("race", "fixtures", &["notebook"], &steps);
}

#[test]
fn what_an_app_intends_is_no_bug() {
    let (report, _) = explore(&["1500"], "intended", false);
    assert_eq!(kinds(&report), [""; 0], "{}", report["findings"]);
    assert_eq!(report["cases"][0]["status"], "passed");
}

#[test]
fn the_audit_adds_its_rules_only_when_it_is_asked_for() {
    let audit = |flags, is_faulty| explore(flags, "cramped", is_faulty).0;
    let all = ["weak-contrast", "small-target", "unnamed", "mouse-only"];

    assert_eq!(kinds(&audit(&["20", "--audit"], true)), all);
    assert_eq!(kinds(&audit(&["20", "--audit"], false)), [""; 0]);
    assert_eq!(kinds(&audit(&["20"], true)), [""; 0]);

    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("a.md"), "## Size\n- `expect text \"Size 0\"`").unwrap();
    let test = ["test", folder.path().to_str().unwrap(), "--audit", "--fail-on", "minor"];
    field(&test, "cramped", true).assert_code(1).assert_stdout_has("Tab does not reach");
    field(&test, "cramped", false).assert_code(0);
}

#[test]
fn coverage_tells_the_buttons_of_one_helper_apart_and_lists_what_was_never_used() {
    let (report, _) = explore(&["200", "--avoid", "Settings"], "intended", false);
    let controls = report["coverage"]["controls"].as_array().unwrap();
    let uses = |example: &str| {
        let alike = controls.iter().filter(|it| it["example"] == example);
        alike.map(|it| it["uses"].as_u64().unwrap()).collect::<Vec<_>>()
    };

    assert_eq!(uses(r#"button "Settings""#), [0]);
    assert!(matches!(uses(r#"button "Compose""#)[..], [uses] if uses > 0));
    assert!(matches!(uses(r#"button "Fetch""#)[..], [uses] if uses > 0));
}

#[test]
fn an_added_row_is_no_doubled_list_although_its_buttons_repeat() {
    let leave_one = ["click #delete-send-invitations", "click #delete-sort-old-photos"];

    for (before, name) in [(&[][..], "1"), (&[], "Renew passport"), (&leave_one, "Renew passport")]
    {
        // Add returns to the list of all tasks, as a tab would.
        let typing = format!("type #new-task {name:?}");
        let steps = ["click #clear-finished", &typing, "click #finished", "click #add"];
        lets_pass("inconsistent", "planner", &[], &[before, &steps].concat());
    }
}

#[test]
fn a_monitor_that_cannot_run_says_so_and_passes_no_replay() {
    let folder = TempDir::new().unwrap();
    let trace = folder.path().join("race.trace");
    fs::write(&trace, "llm-driver trace 1\nkind: race\ntype #amount \"2\"").unwrap();

    let replay = field(&["replay", trace.to_str().unwrap(), "--clock", "real"], "late_load", true);
    replay.assert_code(2).assert_stdout_has("it needs the virtual clock");
}
