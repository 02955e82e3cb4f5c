//! Ordinary tests that drive the counter. Copy them to start your own.

use llm_driver::{App, TestApp};

fn counter() -> App {
    App::program(env!("CARGO_BIN_EXE_counter_app"))
}

#[test]
fn it_counts_and_takes_a_text() {
    let mut app = TestApp::start(&counter());
    app.act(r#"click "Increment""#).expect(r#"text "1""#);
    app.act(r#"type "Info" "one""#);

    insta::assert_snapshot!(app, @r#"
    window "Counter"
      button "Increment" #increment_button
      text "1"
      button "Decrement" #decrement_button
      textbox "Info" #info_input = "one" focused
    "#);
}

#[test]
#[should_panic = "button \"Increment\" #increment_button\n  text \"-1\""]
fn a_check_that_fails_prints_the_screen() {
    let mut app = TestApp::start(&counter().args(["--bug", "swapped"]));
    app.act(r#"click "Increment""#).expect(r#"text "1""#);
}
