//! Mishaps in the middle of a run, and what lies past each limit.

use std::fs;
use std::path::Path;

use e2e::stand_in::{KEY, Provider, StandIn, Turn};
use e2e::{Host, driver};
use serde_json::json;

use crate::scenarios::{Project, review};

fn statuses(project: &Project) -> Vec<String> {
    let cases = project.report()["cases"].as_array().unwrap().clone();
    cases.iter().map(|case| case["status"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn an_app_that_exits_or_sticks_in_mid_action_fails_its_own_case_alone() {
    let case = |name| format!("## {name}\n- `click \"{name}\"`\n- `expect text \"Quit\"`\n");
    let fine = "## Fine\n- `expect text \"Quit\"`\n";
    let project = Project::new(&[&case("Exit"), &case("Hang"), &case("Quit"), fine].concat());

    let test = project.test().args(["--hang-after", "2s"]).app("fixtures").arg("endings");
    test.run().assert_code(1);
    assert_eq!(statuses(&project), ["failed", "failed", "failed", "passed"]);
    assert!(project.read("out/report.html").contains("last words before Exit"));
}

#[test]
fn an_app_that_floods_its_output_in_mid_action_goes_on_and_the_report_stays_small() {
    let project = Project::new("## Flood\n- `click #flood`\n- `expect #flood absent`");
    project.test().app("fixtures").arg("deep").run().assert_code(1);
    assert!(project.read("out/report.json").len() < 100_000);
}

#[test]
fn a_model_that_stalls_floods_or_talks_rubbish_leaves_the_other_cases_their_results() {
    for turn in [Turn::Stall, Turn::Flood, Turn::Malformed, Turn::say("\u{0}{{{")] {
        let project = Project::new("## Written\n- `expect text \"Day\"`\n## Prose\n- It works");
        let model = StandIn::start(Provider::LlamaCpp, vec![turn; 4]);
        let test = project.test().args(model.args()).args(["--model-timeout", "1"]);

        test.args(["--model-retries", "0"]).app("fixtures").arg("till").run().assert_code(2);
        assert_eq!(statuses(&project), ["passed", "undecided"]);
    }
}

#[test]
fn an_unwritable_out_folder_is_refused_before_the_app_is_started() {
    let project = Project::new("## A\n- `wait 1s`");
    let file = project.path("till.md");

    for command in [&["explore"][..], &["test", file.to_str().unwrap()], &["do", "wait 1s"]] {
        let run = driver(command).arg("--out").arg(file.join("out")).args(["--", "./absent"]).run();
        run.assert_code(2).assert_stderr_has("give --out a folder");
    }
}

#[test]
fn what_lies_past_a_limit_is_refused_and_says_so() {
    driver(["look"]).app("fixtures").arg("deep").run().assert_stdout_has("nest over 256 deep");

    let long = format!("type #info_input \"{}\"", "a".repeat(100_001));
    let refusal = Host::Headless.start("counter_app").refused(&long);
    assert!(refusal.contains("100000"), "{refusal}");

    // Windows takes no command line of this length.
    #[cfg(unix)]
    driver(["do", &long]).counter().run().assert_code(1).assert_stdout_has("refused");

    let project = Project::new(&"## A\n- `wait 1s`\n".repeat(300_000));
    project.run(&[], &[]).assert_code(2).assert_stderr_has("over 4 MiB");
}

#[test]
fn neither_an_api_key_nor_a_password_is_in_any_output() {
    const PASSWORD: &str = "correct-horse-battery";

    let actions =
        ["type #password $PASSWORD", "type #key $PASSWORD", r#"expect text "Using $PASSWORD""#];
    let typing =
        json!({ "actions": ([&actions[..], &["expect #key = $PASSWORD", "pass"]].concat()) });
    let sending =
        json!({ "bugs": [PASSWORD], "actions": ([&actions[..], &["click #send"]].concat()) });
    let turns = [Turn::say(typing), Turn::say(sending), Turn::say(review("app-bug")), Turn::BadKey];
    let model = StandIn::start(Provider::Anthropic, turns);

    let project = Project::new("## Typing\n- It takes a password\n## Sending\n- It sends it");
    let test = project.test().args(model.args()).args(["--jobs", "1", "--secret", "PASSWORD"]);
    let test = test.env("ANTHROPIC_API_KEY", KEY).env("PASSWORD", PASSWORD);
    let run = test.app("fixtures").args(["login", PASSWORD]).run();
    run.assert_code(1);
    assert_eq!(statuses(&project), ["passed", "failed"]);

    let mut outputs = vec![run.stdout, run.stderr];
    outputs.extend(model.requests().iter().map(|request| request.body.to_string()));
    read_all(&project.path(""), &mut outputs);
    assert!(outputs.iter().any(|output| output.starts_with("llm-driver trace")));

    for secret in [KEY, PASSWORD, &PASSWORD[..8]] {
        assert_eq!(outputs.iter().find(|output| output.contains(secret)), None);
    }
}

fn read_all(folder: &Path, texts: &mut Vec<String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        match path.is_dir() {
            true => read_all(&path, texts),
            false => texts.push(String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned()),
        }
    }
}

#[test]
fn an_app_that_refuses_the_setup_of_one_scenario_still_runs_the_others() {
    let project =
        Project::new("## Odd\nsetup: `--nonsense`\n- `wait 1s`\n## Fine\n- `expect text \"Cart\"`");
    project.test().app("shop").run().assert_code(2).assert_stdout_has("check its arguments");
    assert_eq!(statuses(&project), ["undecided", "passed"]);
}
