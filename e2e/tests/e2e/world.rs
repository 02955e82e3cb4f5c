//! The app's world: its life, its files, its dialogs, the clipboard and its tasks.

use e2e::{Host, driver, on_both_hosts};
use llm_driver::Status;

on_both_hosts!(
    reopening_runs_what_saves_on_exit_and_keeps_the_files,
    a_file_dialog_is_answered_whether_it_blocks_or_not,
    the_clipboard_and_links_can_be_checked,
    a_pointer_action_can_hold_modifiers_and_be_repeated,
    held_results_arrive_in_the_order_in_which_they_are_released,
);

fn reopening_runs_what_saves_on_exit_and_keeps_the_files(host: Host) {
    host.start("fixtures notebook").run(
        r#"type "Note" "Milk"
           expect "Note" focused
           expect no file "note.txt"
           reopen
           expect "Note" = "Milk"
           expect text "Milk" in file "note.txt""#,
    );
}

#[test]
fn files_can_be_changed_and_checked_after_the_app_has_exited() {
    let steps = [
        r#"click "Quit""#,
        "expect exited",
        r#"expect file "note.txt""#,
        r#"write "note.txt" "Tea""#,
        "reopen",
        r#"expect "Note" = "Tea""#,
    ];
    driver(["do"]).args(steps).app("fixtures").arg("notebook").run().assert_code(0);
    driver(["do", "expect exited"]).app("fixtures").arg("notebook").run().assert_code(1);
}

fn a_file_dialog_is_answered_whether_it_blocks_or_not(host: Host) {
    let mut notebook = host.start("fixtures notebook");
    let opened = notebook.run("write \"in/a.txt\" \"Eggs\"\nclick \"Import\"");
    assert!(opened.to_string().contains("a file dialog"), "{opened}");

    notebook.run(
        r#"choose "in/a.txt"
           expect "Note" = "Eggs"
           click "Export"
           choose "out.txt"
           expect text "Exported"
           expect text "Eggs" in file "out.txt"
           click "Import"
           choose nothing
           expect text "Nothing was chosen"
           write "b.txt" "Tea"
           drop "b.txt" on "Pad"
           expect "Note" = "Tea"
           delete "b.txt"
           click "Import"
           choose "b.txt"
           expect text "That file cannot be read""#,
    );
}

fn the_clipboard_and_links_can_be_checked(host: Host) {
    let mut notebook = host.start("fixtures notebook");
    notebook.run(
        r#"copy "Bread"
           click "Note"
           press ctrl+v
           expect "Note" = "Bread"
           type "Note" "Jam"
           click "Copy"
           expect text "Jam" in clipboard
           expect no text "Bread" in clipboard
           click "Help"
           expect opened "https://example.org/help""#,
    );
    let other = notebook.attempt(r#"expect opened "https://example.org""#);
    assert!(matches!(other.status, Status::Failed(_)), "{other}");
}

fn a_pointer_action_can_hold_modifiers_and_be_repeated(host: Host) {
    host.start("fixtures notebook").run(
        r#"click "Pad" with ctrl+shift
           expect text "left, ctrl true, shift true"
           middle-click "Pad"
           expect text "middle, ctrl false, shift false"
           click "Fetch A" 3 times
           expect text "[AAA]""#,
    );
}

fn held_results_arrive_in_the_order_in_which_they_are_released(host: Host) {
    host.start("fixtures notebook").run(
        r#"hold
           click "Fetch A"
           click "Fetch B"
           expect text "Results: []"
           release 2
           expect text "[B]"
           release
           click "Fetch B"
           expect text "[BAB]""#,
    );
}

#[test]
fn what_makes_no_sense_is_refused_with_the_cause() {
    let mut notebook = Host::Headless.start("fixtures notebook");
    for (action, cause) in [
        (r#"write "../a.txt" "x""#, "home"),
        (r#"delete "/etc/hostname""#, "home"),
        (r#"expect no file "a/../../b""#, "home"),
        (r#"choose "a.txt""#, "no file dialog"),
        ("release", "hold"),
    ] {
        let refusal = notebook.refused(action);
        assert!(refusal.contains(cause), "{action}: {refusal}");
    }
}

#[test]
fn a_crash_as_a_closed_app_is_reopened_has_that_step() {
    let steps = ["close", r#"write "visits" "many""#, "reopen"];
    let bullets = steps.map(|step| format!("- `{step}`\n")).concat();
    let project = crate::scenarios::Project::new(&format!("## Damage\n{bullets}"));

    let test = e2e::driver(["test", "till.md", "--out", "out"]).within(project.path(""));
    let run = test.app("fixtures").arg("home").run();
    assert_eq!(project.report()["findings"][0]["steps"], serde_json::json!(steps), "{run}");
}
