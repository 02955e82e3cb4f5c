//! Ways in which a broken app could pass, or a sound one fail.

use std::time::Duration;

use e2e::{Driven, Host, Run, driver, on_both_hosts};
use llm_driver::{Format, Status};

use crate::scenarios::Project;

on_both_hosts!(a_check_waits_for_the_work_that_could_break_it, looking_changes_no_custom_widget);

fn act(actions: &[&str]) -> Run {
    driver(["do"]).args(actions).app("fixtures").arg("chores").run()
}

fn a_check_waits_for_the_work_that_could_break_it(host: Host) {
    let mut chores = Driven::start(&host.app("fixtures chores").patience(Duration::from_mins(1)));
    chores.run("click #save");
    assert!(matches!(chores.attempt(r#"expect no text "Error""#).status, Status::Failed(_)));
}

fn looking_changes_no_custom_widget(host: Host) {
    let mut tally = host.start("fixtures tally");
    tally.text(Format::Classic);
    tally.run("expect text \"Clicks: 0\"\nclick #button\nexpect text \"Clicks: 1\"");
}

#[test]
fn a_timer_and_an_endless_task_cost_a_check_no_wait() {
    e2e::eventually("the checks end long before the patience", || {
        for (app, start) in
            [("fixtures tasks", "click #nap"), ("fixtures executor", "click #stall")]
        {
            let mut app = Driven::start(&Host::Headless.app(app).patience(Duration::from_hours(1)));
            app.run(&format!("{start}\nexpect no text \"Error\""));
        }
    });
}

#[test]
fn a_panic_in_the_last_task_on_a_thread_or_in_a_spawned_task_is_a_crash() {
    for (button, words) in
        [("sync", "sync went wrong"), ("index", "indexer"), ("spawn", "spawned task")]
    {
        act(&[&format!("click #{button}")]).assert_code(1).assert_stdout_has(words);
    }
}

#[test]
fn in_reads_no_neighbour() {
    act(&[r#"expect text "Milk" in #list"#]).assert_code(1);
    act(&[r#"expect no text "Milk" in #list"#]).assert_code(0);
    driver(["do", r#"expect text "Decrement" in #increment_button"#])
        .counter()
        .run()
        .assert_code(1);
}

#[test]
fn what_was_typed_is_no_text_of_the_app() {
    let typed = r#"type #draft "hello""#;
    act(&[typed, r#"expect text "hello""#]).assert_code(1).assert_stdout_has("only in an input");
    act(&[typed, r#"expect #draft = "hello""#]).assert_code(0);
}

#[test]
fn a_check_that_cannot_fail_or_cannot_be_evaluated_is_no_pass() {
    act(&["expect #typo absent"]).assert_code(2).assert_stderr_has("cannot fail");
    act(&["expect no text $UNDECLARED"]).assert_code(2);
    driver(["do", r#"expect no text "Error""#]).app("fixtures").arg("deep").run().assert_code(2);
}

#[test]
fn an_invariant_that_cannot_be_evaluated_or_is_broken_passes_nowhere() {
    let project = Project::new("## A\n- `click \"Decrement\"`\n- `expect text \"-1\"`");
    for command in [
        &["test", "till.md"][..],
        &["task", "click Decrement, expect -1"],
        &["explore", "--steps", "60"],
    ] {
        let run =
            |flags: &[&str]| driver(command).within(project.path("")).args(flags).counter().run();

        run(&["--always", r#""Increment" checked"#])
            .assert_code(2)
            .assert_stdout_has("cannot be evaluated");
        run(&["--always", r#"no text "-1""#, "--fail-on", "blocker"]).assert_code(1);
    }
}

#[test]
fn a_row_that_takes_over_an_id_is_not_clicked_in_its_place() {
    let project = Project::new("");
    let aim = r#"aim: button "Remove" in "Tea" sends "Remove(0)""#;
    project.write(
        "a.trace",
        &format!("llm-driver trace 1\nclick #remove\n  {aim}\nexpect no text \"Tea\""),
    );
    let replay = |row| {
        driver(["replay"]).arg(project.path("a.trace")).app("fixtures").args(["chores", row]).run()
    };

    replay("Tea").assert_code(0);
    replay("Eggs").assert_code(2).assert_stderr_has("#remove is no longer");
}

#[test]
fn the_explorer_sends_no_avoided_message_and_finds_no_fault_in_a_button_that_starts_a_thread() {
    let project = Project::new("");
    let avoided = ["Send", "Save", "Sync", "Index", "Spawn"].map(|name| ["--avoid", name]);
    let explore = driver(["explore", "--steps", "200", "--always", r#"no text "Sent""#])
        .args(avoided.concat());

    explore.within(project.path("")).app("fixtures").arg("chores").run().assert_code(0);
}

#[test]
fn a_script_that_repeats_a_step_to_no_effect_finds_no_dead_control() {
    let clicks = "- `click #clear`\n".repeat(8);
    Project::new(&format!("## Again\n{clicks}- `expect text \"Total: 0\"`"))
        .run(&[], &[])
        .assert_code(0);
}

#[test]
fn the_seed_alone_decides_the_steps() {
    let coverage = |jobs| {
        let project = Project::new("");
        let explore = driver(["explore", "--steps", "120", "--out", "out", "--jobs", jobs]);
        explore.within(project.path("")).app("shop").run().assert_code(0);
        project.report()["coverage"].take()
    };
    assert_eq!(coverage("1"), coverage("3"));
}

#[test]
fn a_findings_trace_brings_back_its_fixture() {
    let project = Project::new("## Fresh\n- `expect text \"Visits: 0\"`");
    std::fs::create_dir(project.path("home")).unwrap();
    project.write("home/visits", "7");
    project
        .test()
        .arg("--fixture")
        .arg(project.path("home"))
        .app("fixtures")
        .arg("home")
        .run()
        .assert_code(1);

    let trace =
        project.path("out").join(project.report()["findings"][0]["trace"].as_str().unwrap());
    driver(["replay"])
        .arg(trace)
        .app("fixtures")
        .run()
        .assert_code(1)
        .assert_stdout_has("Visits: 7");
}

#[test]
fn a_password_is_in_the_trace_and_nowhere_else() {
    let project =
        Project::new("## In\n- `type #password \"tr0ub4dor\"`\n- `expect text \"Welcome\"`");
    project.test().app("fixtures").arg("login").run().assert_code(1).assert_lacks("tr0ub");

    for file in ["report.json", "report.html", "junit.xml", "transcript.txt"] {
        assert!(!project.read(&format!("out/{file}")).contains("tr0ub"), "{file}");
    }
    let trace = format!("out/{}", project.report()["findings"][0]["trace"].as_str().unwrap());
    assert!(project.read(&trace).contains("tr0ub4dor"));
}

#[test]
fn a_secret_shows_in_no_picture_and_not_once_it_is_edited() {
    let project = Project::new("");
    let picture = |value: &str| {
        let actions = [
            "do",
            "--secret",
            "KEY",
            "--screenshot",
            "a.png",
            "type #key $KEY",
            "press home",
            "press delete",
            "click #password",
        ];
        let run = driver(actions)
            .within(project.path(""))
            .env("KEY", value)
            .app("fixtures")
            .arg("login")
            .run();
        run.assert_code(0).assert_lacks(&value[1..]);
        std::fs::read(project.path("a.png")).unwrap()
    };
    // Digits are all as wide as each other, so the same areas are blank.
    assert!(picture("10203040") == picture("10302040"));
}
