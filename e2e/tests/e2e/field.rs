//! Bugs that users of real iced apps reported, each rebuilt as a small app.

use std::fs;

use e2e::{Run, driver, workspace};
use serde_json::Value;

fn cases() -> Vec<Value> {
    serde_json::from_str(
        &fs::read_to_string(workspace().join("examples/field/cases.json")).unwrap(),
    )
    .unwrap()
}

fn run(command: &[&str], name: &str, is_faulty: bool) -> Run {
    let bug = ["--env", "BUG=1"].into_iter().filter(|_| is_faulty);
    driver(command).args(bug).app("field").arg(name).run()
}

#[test]
fn the_steps_of_each_case_fail_with_its_bug_and_hold_without_it() {
    for case in cases() {
        let steps = case["steps"].as_array().unwrap().iter().filter_map(Value::as_str);
        let command: Vec<&str> = ["do"].into_iter().chain(steps).collect();
        let name = case["name"].as_str().unwrap();

        if command.len() > 1 {
            run(&command, name, false).assert_code(0);
            run(&command, name, true).assert_code(1);
        }
    }
}
