//! What a model is sent, and what is done with its text.

use std::fs;

use e2e::driver;
use e2e::stand_in::StandIn;
use serde_json::json;

use super::{Out, SWAPPED, UP, task};

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

#[test]
fn the_next_prompt_sets_the_expectation_beside_the_change_and_ends_with_the_screen() {
    let model = StandIn::saying([json!({ "action": UP, "expectation": "It shows 1." })]);
    task(&model).counter().args(SWAPPED).run().assert_code(2);

    let [first, second] = &model.requests()[..] else { panic!("{:#?}", model.requests()) };
    assert_eq!(first.system, second.system);
    assert_has(&second.prompt, "You expected: It shows 1.\n   What happened: done");
    assert_has(&second.prompt, r#"~ text "0" → text "-1""#);
    assert_has(second.prompt.lines().last().unwrap(), "#info_input");

    let fields = first.schema.as_ref().unwrap()["properties"].as_object().unwrap();
    assert!(fields.keys().eq(["perception", "bugs", "tasking", "actions", "expectation"]));
}

#[test]
fn a_refused_action_goes_back_with_the_nearest_choices() {
    let model = StandIn::saying(["click #incremnt"]);
    task(&model).counter().run().assert_code(2);
    assert_has(&model.requests()[1].prompt, "choices are:\n     button \"Increment\"");
}

#[test]
fn a_long_run_that_makes_progress_is_no_loop_and_its_history_is_bounded() {
    let model = StandIn::saying([UP; 20].into_iter().chain([r#"expect text "20""#, "END"]));
    task(&model).counter().run().assert_code(0);
    let prompt = &model.requests()[20].prompt;
    assert_eq!((prompt.matches(UP).count(), prompt.matches("What happened").count()), (20, 6));
}

#[test]
fn a_reply_may_plan_several_steps_and_its_checks_cost_none_of_the_budget() {
    let plan = json!({ "actions": [UP, r#"expect text "2""#, r#"expect no text "1""#, "END"] });
    let model = StandIn::saying([UP.into(), r#"expect text "1""#.into(), plan.to_string()]);
    task(&model).args(["--max-steps", "2"]).counter().run().assert_code(0);

    assert_has(&model.requests()[0].prompt, "Actions left: 2");
    assert_has(&model.requests()[2].prompt, "Actions left: 1");
    assert_has(&model.requests()[2].prompt, r#"Not tried yet: button "Decrement""#);
}

#[test]
fn a_dialog_comes_before_what_it_covers() {
    let model = StandIn::saying([json!({ "actions": ["click #cart", r#"click "Empty cart""#] })]);
    task(&model).app("shop").run().assert_code(2);

    let prompt = &model.requests()[1].prompt;
    let (dialog, covered) =
        prompt.split_once("# The screen now").unwrap().1.split_once("… covered").unwrap();
    assert!(
        dialog.contains("Empty it") && !dialog.contains("Checkout") && covered.contains("Checkout"),
        "{prompt}"
    );
}

#[test]
fn the_classic_format_is_shown_and_its_actions_are_understood() {
    let typed = "Updates the info text: Hello";
    let model = StandIn::saying(["IncrementPressed", typed, r#"expect text "1""#, "END"]);
    task(&model).args(["--format", "classic"]).counter().run().assert_code(0);
    assert_has(&model.requests()[1].prompt, r#"[Text: "1"]"#);
}

#[test]
fn a_persona_and_a_screenshot_are_sent_when_asked_for() {
    for (persona, told) in [("hostile", "try to break"), ("a night nurse", "a night nurse")] {
        let model = StandIn::saying(["END"; 2]);
        task(&model).args(["--vision", "--persona", persona]).counter().run().assert_code(2);

        let request = &model.requests()[0];
        assert_has(&request.system, told);
        assert!(request.image.is_some());
    }
}

#[test]
fn exported_templates_can_be_edited_and_a_faulty_one_is_never_sent() {
    let folder = tempfile::tempdir().unwrap();
    let step = folder.path().join("step.md");
    let prompts_sent = |template| {
        fs::write(&step, template).unwrap();
        driver(["prompts"]).arg(folder.path()).run().assert_code(0);

        let model = StandIn::saying(["END"; 2]);
        task(&model).arg("--prompts").arg(folder.path()).counter().run().assert_code(2);
        model.requests().into_iter().map(|request| request.prompt).collect::<Vec<_>>()
    };

    assert_eq!(prompts_sent("Do: {{ goal }}"), ["Do: Count to one"; 2]);
    assert_eq!(prompts_sent("Do: {{ gaol }}"), [""; 0]);
    assert!(folder.path().join("system.md").exists());
}

#[test]
fn a_secret_is_named_to_the_model_and_its_value_appears_nowhere() {
    let reply = "!!! It is hunter2.\nAction: type #info_input $PIN";
    let (model, out) = (StandIn::saying([reply, "submit #info_input"]), Out::new());
    let task = driver(["task", "Enter hunter2", "--secret", "PIN"]).env("PIN", "hunter2");
    task.args(model.args()).args(out.args()).counter().run().assert_lacks("hunter");

    assert_has(&model.requests()[0].system, "$PIN");
    let sent = model.requests().into_iter().map(|request| request.body.to_string());
    for text in sent.chain([out.read("report.json"), out.read("transcript.txt")]) {
        assert!(!text.contains("hunter"), "{text}");
    }
}

#[test]
fn text_from_the_model_cannot_steer_the_terminal() {
    let evil = "\u{1b}[2J\u{7}\u{9b}1m";
    let action = format!("type #info_input {}", json!(evil));
    let model = StandIn::saying([json!({ "perception": evil, "bugs": [evil], "action": action })]);
    let run = task(&model).env("CLICOLOR_FORCE", "1").counter().run();
    run.assert_stderr_has(r"\u{1b}[2J");
    run.assert_lacks("\u{1b}[2J").assert_lacks("\u{7}").assert_lacks("\u{9b}");
}
