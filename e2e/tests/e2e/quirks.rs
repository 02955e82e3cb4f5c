//! What real apps and third-party widgets do that a host could get wrong.

use e2e::Host;

#[test]
fn the_first_click_in_a_pane_grid_is_not_lost() {
    let outcome = Host::Headless.start("fixtures quirks").run(r#"click "Press""#);
    assert_eq!(outcome.messages, ["Focused", "Pressed"]);
}

#[test]
fn text_that_is_reported_in_the_wrong_place_is_listed_once_where_it_is_drawn() {
    let outline = Host::Headless.start("fixtures quirks").outline();
    let lines: Vec<&str> = outline.lines().filter(|line| line.contains("Foreign")).collect();
    assert_eq!(lines, [r#"  text "Foreign""#]);
}

#[test]
fn a_wait_that_may_need_the_real_clock_says_so() {
    let mut app = Host::Headless.start("fixtures quirks");
    let waited = app.run("wait 2s").to_string();
    assert!(waited.contains("a widget is waiting on the real clock"), "{waited}");
    assert!(!waited.contains("on its ticks"), "a tick may rightly change nothing: {waited}");

    let failed = app.attempt(r#"expect text "Later""#).to_string();
    assert!(failed.contains("--clock real"), "{failed}");
}
