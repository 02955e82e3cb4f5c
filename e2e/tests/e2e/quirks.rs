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

#[cfg(target_os = "linux")]
#[test]
fn a_tick_that_changes_nothing_gets_no_hint_at_the_real_clock() {
    let mut app = Host::Headless.start("fixtures quirks");
    let told = format!("{}{}", app.run("wait 2s"), app.attempt(r#"expect text "Later""#));
    assert!(told.contains("Tick") && !told.contains("--clock real"), "{told}");
}
