//! Window tasks, scale factors, and a daemon with several windows.

use e2e::{Driven, Host, on_both_hosts};
use llm_schema::{Ending, Role, Status};

use super::start;

on_both_hosts!(
    a_window_is_resized_by_its_user_and_by_a_task,
    sizes_are_logical_under_a_scale_factor,
    an_application_exits_when_a_task_closes_its_window,
    keys_go_to_the_chosen_window,
    a_window_that_asks_first_stays_until_the_app_closes_it,
    a_daemon_outlives_its_last_window,
);

fn titles(app: &mut Driven) -> Vec<String> {
    let screen = app.look().unwrap().screen;
    let windows = screen.nodes().iter().filter(|node| node.role == Role::Window);
    windows.map(|window| window.name.clone()).collect()
}

fn a_window_is_resized_by_its_user_and_by_a_task(host: Host) {
    start(host, "window").run(
        r#"
        resize 240x140
        click #measure
        expect text "Size 240x140"
        click #grow
        click #measure
        expect text "Size 200x120"
        "#,
    );
}

fn sizes_are_logical_under_a_scale_factor(host: Host) {
    start(host, "window 2").run(
        r#"
        click #measure
        expect text "Size 160x100"
        click #shoot
        expect text "Pixels 320x200"
        resize 180x110
        click #measure
        expect text "Size 180x110"
        click #shoot
        expect text "Pixels 360x220"
        "#,
    );
}

fn an_application_exits_when_a_task_closes_its_window(host: Host) {
    let closed = start(host, "window").attempt("click #close");
    assert_eq!(closed.status, Status::Ended(Ending::Exited { code: 0 }));
}

fn keys_go_to_the_chosen_window(host: Host) {
    let mut drafts = start(host, "daemon");
    drafts.run(
        r#"
        click #new
        click #new
        type "Body 1" "a"
        type "Body 2" "b"
        window "Draft 1"
        press c
        expect "Body 1" = "ac"
        expect "Body 2" = "b"
        "#,
    );

    assert_eq!(titles(&mut drafts), ["Main", "Draft 1", "Draft 2"]);
    assert!(drafts.refused(r#"window "Draft 3""#).contains(r#""Draft 2""#));
}

fn a_window_that_asks_first_stays_until_the_app_closes_it(host: Host) {
    let mut drafts = start(host, "daemon");
    drafts.run("click #new\nclose");
    assert_eq!(titles(&mut drafts), ["Main", "Draft 1"]);

    let discarded = drafts.run("click #discard");
    assert!(discarded.messages.last().unwrap().starts_with("Closed("), "{discarded}");
    assert_eq!(titles(&mut drafts), ["Main"]);
}

fn a_daemon_outlives_its_last_window(host: Host) {
    let mut drafts = start(host, "daemon");
    drafts.run("close");

    assert_eq!(titles(&mut drafts), [""; 0]);
    assert_eq!(drafts.refused("press a"), "the app has no window open");
}
