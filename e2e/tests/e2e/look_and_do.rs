//! `llm-driver look` and `llm-driver do`, on the counter.

use std::{fs, io};

use e2e::{Run, driver};
use serde_json::{Value, json};

const INCREMENT: &str = "click #increment_button";

fn act<const N: usize>(args: [&str; N]) -> Run {
    driver(["do"]).args(args).counter().run()
}

fn look<const N: usize>(args: [&str; N]) -> Run {
    driver(["look"]).args(args).counter().run()
}

#[test]
fn the_classic_screen_is_one_exact_line() {
    let run = driver(["do", "--format", "classic"])
        .args([INCREMENT; 5])
        .arg(r#"type #info_input "cinq""#)
        .counter()
        .run();

    let expected = concat!(
        r#"[Button: "Increment" (ID: "increment_button", Status: enabled, "#,
        r#"Action: IncrementPressed)] [Text: "5"] "#,
        r#"[Button: "Decrement" (ID: "decrement_button", Status: enabled, "#,
        r#"Action: DecrementPressed)] "#,
        r#"[TextInput: "cinq" (ID: "info_input", Placeholder: "Info", Status: enabled, "#,
        r#"OnInput: "Updates the info text", OnSubmit: "Submits the current input.")]"#,
    );
    assert_eq!(run.assert_code(0).stdout.lines().last(), Some(expected));
}

#[test]
fn look_prints_an_outline_by_default() {
    let run = look([]);
    let lines: Vec<_> = run.assert_code(0).stdout.lines().map(str::trim_start).collect();

    assert!(lines[0].starts_with("window "), "{run}");
    assert_eq!(
        lines[1..],
        [
            r#"button "Increment" #increment_button"#,
            r#"text "0""#,
            r#"button "Decrement" #decrement_button"#,
            r#"textbox "Info" #info_input = """#,
        ]
    );
}

#[test]
fn json_holds_bounds_and_source_places() {
    let lines = look(["--format", "json"]).assert_code(0).json_lines();
    let nodes = lines[0]["nodes"].as_array().unwrap();
    let button = nodes.iter().find(|node| node["id"] == "increment_button").unwrap();

    assert_eq!(button["action"], "IncrementPressed");
    assert!(button["bounds"]["width"].as_f64().unwrap() > 0.0, "{button}");
    assert!(button["source"].to_string().contains("main.rs"), "{button}");
}

#[test]
fn with_json_each_outcome_and_the_screen_get_one_line() {
    let run = act(["--format", "json", INCREMENT, r#"expect text "7""#]);
    let [click, check, screen] = &run.assert_code(1).json_lines()[..] else { panic!("{run}") };

    assert_eq!(click["action"], INCREMENT);
    assert_eq!(click["status"], "done");
    assert_eq!(click["messages"], json!(["IncrementPressed"]));
    assert!(check["status"]["failed"].is_string(), "{check}");
    assert!(screen["nodes"].is_array(), "{screen}");
}

#[test]
fn the_screen_can_be_searched_narrowed_and_bounded() {
    look(["--find", "decr"]).assert_stdout_has("#decrement_button").assert_lacks("#info_input");
    look(["--within", "#info_input"]).assert_stdout(r#"textbox "Info" #info_input = """#);
    look(["--within", "#nowhere"]).assert_code(2).assert_stderr_has("#info_input");

    let bounded = look(["--limit", "110"]);
    assert!(bounded.assert_stdout_has("left out").stdout.trim_end().len() <= 110, "{bounded}");
}

#[test]
fn look_can_add_the_state_and_a_screenshot() {
    let folder = tempfile::tempdir().unwrap();
    let png = folder.path().join("counter.png");
    let run = look(["--format", "json", "--state", "--screenshot", png.to_str().unwrap()]);

    assert_eq!(run.assert_code(0).json_lines()[1]["state"]["value"], 0);
    assert!(fs::read(png).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_screenshot_that_cannot_be_saved_does_not_hide_a_failed_check() {
    let folder = tempfile::tempdir().unwrap();
    let png = folder.path().join("missing/counter.png");
    let png = png.to_str().unwrap();

    act(["--screenshot", png, INCREMENT]).assert_code(2).assert_stderr_has("cannot save");
    act(["--screenshot", png, r#"expect text "7""#]).assert_code(1);
}

#[test]
fn an_outcome_tells_the_messages_and_the_changes() {
    act([r#"click "Increment""#])
        .assert_code(0)
        .assert_stdout_has("message IncrementPressed")
        .assert_stdout_has(r#"~ text "0" → text "1""#);
}

#[test]
fn classic_actions_are_understood() {
    act([
        "IncrementPressed",
        "Updates the info text: Hello",
        "Submits the current input.",
        r#"expect text "1""#,
        r#"expect #info_input = "Hello""#,
    ])
    .assert_code(0)
    .assert_stdout_has("click #increment_button: done")
    .assert_stdout_has("message Submitted");
}

#[test]
fn a_failed_check_stops_the_run() {
    let actions = [INCREMENT, r#"expect text "1""#, r#"type #info_input "too late""#];
    let run = driver(["do"]).args(actions).counter().args(["--bug", "swapped"]).run();

    run.assert_code(1)
        .assert_stdout_has(r#"expect text "1": failed"#)
        .assert_stdout_has(r#"text "-1""#)
        .assert_lacks("too late");
}

#[test]
fn an_ending_stops_the_run_with_its_verdict() {
    act(["END", INCREMENT]).assert_code(0).assert_lacks("IncrementPressed");
    act([r#"pass "fine""#, INCREMENT]).assert_code(0).assert_lacks("IncrementPressed");
    act([r#"fail "ugly""#, INCREMENT]).assert_code(1).assert_stdout_has(r#"failed: "ugly""#);
}

#[test]
fn a_clean_exit_passes_unless_actions_are_left_over() {
    act(["close"]).assert_code(0).assert_stdout_has("exited with status 0");
    act(["close", "END"]).assert_code(0);
    act(["close", INCREMENT]).assert_code(1).assert_stderr_has("failed: the app has exited");
}

#[test]
fn an_unknown_target_is_refused_with_the_nearest_choices() {
    act([r#"click "Incremnt""#])
        .assert_code(1)
        .assert_stdout_has("the nearest choices are:\n  button \"Increment\" #increment_button");
}

#[test]
fn bad_syntax_is_found_before_the_app_is_started() {
    for (action, remedy) in [("clik #a", "click #id"), ("type #a", r#"type #id "text""#)] {
        let run = driver(["do", INCREMENT, action, "--", "./no-such-program"]).run();
        run.assert_code(2).assert_stderr_has("action 2").assert_stderr_has(remedy);
    }
}

#[test]
fn a_classic_action_that_the_screen_lacks_gives_no_verdict() {
    act(["IncrementPresed"]).assert_code(2).assert_stdout_has(INCREMENT);
}

#[test]
fn a_secret_is_typed_but_never_shown() {
    let actions = ["type #info_input $PIN", "submit #info_input", "expect #info_input = $PIN"];
    let run = driver(["do", "--secret", "PIN"]).args(actions).env("PIN", "zq81xv7").counter().run();

    run.assert_code(0).assert_stdout_has(r#"#info_input = "$PIN""#).assert_lacks("zq81");
}

#[test]
fn a_secret_must_be_the_name_of_a_variable_that_is_set() {
    look(["--secret", "UNSET_PIN"]).assert_code(2).assert_stderr_has("variable UNSET_PIN");
    look(["--secret", "PIN=zq81xv7"]).assert_code(2).assert_lacks("zq81");
}

#[test]
fn the_apps_text_cannot_steer_the_terminal() {
    for format in ["outline", "classic", "json"] {
        let run = act(["--format", format, r#"type #info_input "a\u202eb\u009bc\u001b[2J""#]);
        run.assert_stdout_has(r"\u202e").assert_lacks("\u{202e}");
        run.assert_lacks("\u{9b}").assert_lacks("\u{1b}");
    }
}

#[test]
fn out_receives_a_report_whose_steps_lead_to_the_finding() {
    let folder = tempfile::tempdir().unwrap();
    act(["--out", folder.path().to_str().unwrap(), "IncrementPressed", r#"expect text "7""#])
        .assert_code(1);

    let report = fs::read(folder.path().join("report.json")).unwrap();
    let report: Value = serde_json::from_slice(&report).unwrap();
    assert_eq!(report["cases"][0]["status"], "failed");
    assert_eq!(report["findings"][0]["kind"], "failed-check");
    assert_eq!(report["findings"][0]["steps"], json!([INCREMENT, r#"expect text "7""#]));
    assert_eq!(report["stats"]["steps"], 2);
}

#[test]
fn a_closed_stdout_changes_nothing_about_the_verdict() {
    let (_, closed) = io::pipe().unwrap();
    let mut command = driver(["do", INCREMENT, r#"expect text "1""#]).counter().into_command();
    let run = Run::from(command.stdout(closed).output().unwrap());

    assert_eq!(run.assert_code(0).stderr, "");
}
