//! What `explore` finds by comparing screens, and what it rightly lets pass.

use std::fs;

use e2e::{Run, driver};
use serde_json::Value;
use tempfile::TempDir;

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
fn finds(name: &str, steps: &str, kind: &str) -> Value {
    let (mut report, out) = explore(&[steps], name, true);
    assert_eq!(kinds(&report), [kind], "in {name}");

    let trace = out.path().join(report["findings"][0]["trace"].as_str().unwrap());
    let replay = |bug| field(&["replay", trace.to_str().unwrap(), "--env", bug], name, false);
    replay("BUG=1").assert_code(1).assert_stdout_has(kind);
    replay("BUG=0").assert_code(0);
    report["findings"][0].take()
}

#[test]
fn steps_that_cancel_out_must_end_where_they_began() {
    let finding = finds("lost_rows", "10", "inconsistent");
    let baseline = &finding["evidence"]["baseline"];
    assert_eq!(baseline["difference"][0], r#"- text "Oslo""#);
    assert!(baseline["frame"]["screen"].as_str().unwrap().contains("Oslo"));

    finds("doubled_rows", "60", "inconsistent");
    finds("leaky_cancel", "200", "inconsistent");
}

#[test]
fn a_result_must_not_depend_on_when_a_task_finishes() {
    finds("late_load", "600", "race");
    finds("stale_answer", "300", "race");
}

#[test]
fn typed_text_must_land_in_its_input() {
    finds("stolen_focus", "80", "lost-input");
}

#[test]
fn a_value_that_is_kept_must_always_be() {
    finds("lost_setting", "200", "lost-on-reopen");
    finds("late_save", "80", "lost-on-reopen");
}

#[test]
fn an_app_must_not_stay_busy_with_no_work_left() {
    finds("stuck_status", "100", "stuck");
}

#[test]
fn the_layout_is_seen_as_a_person_sees_it() {
    finds("long_path", "2", "squeezed");
    finds("narrow_pick_list", "40", "clipped");
    finds("thin_slider", "10", "squeezed");
}

#[test]
fn shortcuts_are_pressed() {
    finds("undo_after_revert", "600", "crash");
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
fn coverage_tells_the_buttons_of_one_helper_apart_and_lists_what_was_never_reached() {
    let (report, _) = explore(&["200", "--avoid", "Settings"], "intended", false);
    let controls = report["coverage"]["controls"].as_array().unwrap();
    let uses = |example: &str| {
        let alike = controls.iter().filter(|it| it["example"] == example);
        alike.map(|it| it["uses"].as_u64().unwrap()).collect::<Vec<_>>()
    };

    assert_eq!(uses(r#"button "Settings""#), [0]);
    assert!(matches!(uses(r#"button "Compose""#)[..], [uses] if uses > 0));
    assert!(matches!(uses(r#"button "Fetch""#)[..], [uses] if uses > 0));
    assert!(
        report["coverage"]["unsent"]
            .to_string()
            .contains("Dark, at examples/field/src/intended.rs:")
    );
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
