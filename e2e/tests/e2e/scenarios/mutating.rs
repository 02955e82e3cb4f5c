//! Whether a scenario's checks would notice a step that the app ignores.

use e2e::stand_in::StandIn;

use super::{ADD, PASS, Project, SIX, plan};

fn steps(steps: &[&str]) -> Project {
    Project::new(&steps.iter().map(|step| format!("- `{step}`\n")).collect::<String>())
}

#[test]
fn a_sound_scenario_is_quiet_and_one_whose_check_always_holds_fails() {
    steps(&[ADD, ADD, SIX]).run(&["--mutate"], &[]).assert_code(0).assert_lacks("would miss");

    let hollow = steps(&[ADD, ADD, r#"expect text "Welcome""#]);
    hollow.run(&[], &[]).assert_code(0);
    hollow
        .run(&["--mutate"], &[])
        .assert_code(1)
        .assert_stdout_has("no check would miss step 2: click #add-tea");
}

#[test]
fn a_step_that_no_check_misses_is_listed_and_fails_nothing() {
    let project = steps(&["click #clear", ADD, ADD, SIX]);
    project.write("llm-driver.toml", "mutate = true");
    project
        .run(&[], &[])
        .assert_code(0)
        .assert_stdout_has("would miss step 1")
        .assert_lacks("step 2");
}

#[test]
fn the_steps_of_a_set_up_are_not_listed_and_its_checks_do_not_count() {
    let set_up = format!("## Setup\n- `click #clear`\n- `{ADD}`\n- `expect text \"Total: 3\"`");
    let run = |check| {
        Project::new(&format!("{set_up}\n## More\n- `{ADD}`\n- `{check}`")).run(&["--mutate"], &[])
    };

    run(SIX).assert_code(0).assert_lacks("would miss");
    run(r#"expect text "Welcome""#)
        .assert_code(1)
        .assert_stdout_has("would miss step 4")
        .assert_lacks("miss step 1");
}

#[test]
fn a_models_check_that_holds_without_its_actions_is_not_recorded() {
    let project = Project::new(&format!("## A\n- `{ADD}`\n- A second tea costs 3 more"));
    let model =
        StandIn::saying([plan(&[ADD, r#"expect no text "Total: 0""#, PASS]), plan(&[SIX, PASS])]);
    project.run_with(&model, &[]).assert_code(0);
    assert!(model.requests()[1].prompt.contains("even if the app ignores your actions"));
}
