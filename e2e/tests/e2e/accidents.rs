//! No check holds, and no action is done, unless it would be so for a person.

use e2e::{Driven, Host, driver, on_both_hosts};
use llm_driver::Status;

on_both_hosts!(
    a_line_that_its_widget_has_no_room_for_does_not_show,
    a_control_that_scrolling_only_brings_under_a_bar_is_covered,
    an_open_pick_list_is_closed_before_another_control_is_used,
    a_slider_whose_track_follows_its_value_is_set,
);

#[track_caller]
fn assert_unseen(app: &mut Driven, texts: &[&str]) {
    for text in texts {
        let outcome = app.attempt(&format!("expect text \"{text}\""));
        assert!(matches!(outcome.status, Status::Failed(_)), "{text}: {outcome}");
        app.run(&format!("expect no text \"{text}\""));
    }
}

fn a_line_that_its_widget_has_no_room_for_does_not_show(host: Host) {
    let mut app = host.start("fixtures accidents cut");
    app.run("expect text \"First line\"\nexpect text \"Far line\"");
    assert_unseen(&mut app, &["Second line", "First line Second", "Far and cut"]);
}

#[test]
fn words_that_are_cut_away_or_too_faint_or_small_do_not_show() {
    let mut app = Host::Headless.start("fixtures accidents cut");
    for text in ["Plain line", "Halved line", "Transfer of", "Answer"] {
        app.run(&format!("expect text \"{text}\""));
    }
    assert_unseen(&mut app, &["Sliver", "declined", "Lost label", "spoiled", "Microscopic"]);
}

fn a_control_that_scrolling_only_brings_under_a_bar_is_covered(host: Host) {
    host.start("fixtures accidents bar").run(
        r#"click "Open"
           expect "Order" covered
           expect "Help" enabled
           click "Close"
           expect "Order" enabled"#,
    );
}

#[test]
fn a_click_does_not_scroll_to_its_target_through_a_dialog_but_does_through_a_tint() {
    let mut app = Host::Headless.start("fixtures accidents dialog");
    app.run("click \"Open\"");
    let outcome = app.attempt("click \"Order\"");
    assert!(matches!(outcome.status, Status::Refused(_)), "{outcome}");

    let steps = "click \"Open\"\nclick \"Order\"\nexpect text \"1 ordered\"";
    Host::Headless.start("fixtures accidents tint").run(steps);
}

fn an_open_pick_list_is_closed_before_another_control_is_used(host: Host) {
    host.start("fixtures accidents form").run(
        r#"click #size
           click "Order"
           expect text "1 ordered"
           click #size
           click "Gift"
           expect "Gift" checked
           click #size
           click #size
           expect count option = 0"#,
    );
}

#[test]
fn a_click_that_only_closes_a_foreign_menu_is_repeated() {
    Host::Headless.start("fixtures accidents form").run(
        r#"click "Colour"
           expect count menu = 1
           click "Order"
           expect text "1 ordered""#,
    );
}

fn a_slider_whose_track_follows_its_value_is_set(host: Host) {
    let mut app = host.start("fixtures accidents form");
    for value in [65, 100, 21, 0, 99] {
        app.run(&format!("set #volume {value}\nexpect #volume = \"{value}\""));
    }
}

#[test]
fn a_text_that_is_masked_for_being_like_a_secret_can_still_be_checked_and_clicked() {
    let run = |steps: &[&str]| {
        let driver = driver(["do", "--secret", "MAIL"]).args(steps).env("MAIL", "ann@example.org");
        driver.app("fixtures").args(["accidents", "mail"]).run()
    };
    run(&[
        r#"expect text "Signed in as $MAIL""#,
        r#"expect text "bob@example.org""#,
        r#"click "bob@example.org""#,
        r#"expect text "1 ordered""#,
    ])
    .assert_code(0)
    .assert_lacks("@example.org");
    run(&[r#"expect no text "bob@example.org""#]).assert_code(1);
}
