//! `expect picture`, and the looks of a widget in an expression.

use std::fs;

use e2e::driver;

use super::Project;

const SCENARIO: &str = r#"## It looks as it did
- `click "Increment"`
- `expect picture "one"`
- `expect picture "plus" of "Increment"`
"#;

#[test]
fn a_picture_is_stored_only_when_asked_and_a_failure_shows_both() {
    let project = Project::new(SCENARIO);
    let test =
        |flags: &[&str], args: &[&str]| project.test().args(flags).counter().args(args).run();

    test(&["--record"], &[]).assert_code(2).assert_stdout_has("--update-pictures");
    assert!(!project.path("pictures").exists());
    test(&["--update-pictures"], &[]).assert_code(0);
    test(&[], &[]).assert_code(0);
    test(&["--setting", "dark"], &[]).assert_code(2).assert_stdout_has("one.dark.png");

    let stored = fs::read(project.path("pictures/one.png")).unwrap();
    test(&[], &["--bug", "swapped"]).assert_code(1).assert_stdout_has("differ from");
    assert_eq!(fs::read(project.path("pictures/one.png")).unwrap(), stored);

    let report = project.report();
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
    let file = |field: &str| project.path("out").join(finding[field].as_str().unwrap());
    let width = |png: &[u8]| u32::from_be_bytes(png[16..20].try_into().unwrap());
    assert!(width(&fs::read(file("screenshot")).unwrap()) >= 3 * width(&stored));
    driver(["replay"]).arg(file("trace")).counter().run().assert_code(1);
}

#[test]
fn an_expression_reads_how_a_widget_is_drawn() {
    let act = |check: &str| driver(["do", &format!("expect that {check}")]).counter().run();
    act(r##"widget("Increment").background != widget("0").background"##).assert_code(0);
    act(r##"widget("0").color == "#123456" || widget("0").bold || widget("0").struck"##)
        .assert_code(1);
}
