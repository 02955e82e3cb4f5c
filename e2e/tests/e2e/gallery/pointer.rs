//! What the pointer does, and that looking does none of it.

use e2e::{Host, on_both_hosts};
use llm_driver::Format;

on_both_hosts!(
    an_area_takes_each_kind_of_click,
    two_clicks_are_never_a_double_click,
    an_area_notices_the_pointer_and_the_wheel,
    a_tip_reads_the_same_open_or_closed,
    what_shows_only_on_hover_is_clicked,
    looking_leaves_later_messages_unchanged,
    a_component_is_updated_only_by_clicks,
);

fn an_area_takes_each_kind_of_click(host: Host) {
    let mut app = host.start("gallery mouse_area");

    assert_eq!(app.run("click #pad").messages, ["Page(Press)"]);
    assert_eq!(app.run("right-click #pad").messages, ["Page(Menu)"]);
    assert_eq!(app.run("click #page-clear").messages, ["Page(Clear)"]);
    app.run("double-click #pad\nexpect text \"Presses: 2, double clicks: 1\"");
}

fn two_clicks_are_never_a_double_click(host: Host) {
    let mut app = host.start("gallery mouse_area");
    app.run(&"click #pad\nright-click #pad\nclick #pad\nclick #pad\n".repeat(3));

    app.run(r#"expect text "Presses: 9, double clicks: 0""#);
}

fn an_area_notices_the_pointer_and_the_wheel(host: Host) {
    let mut app = host.start("gallery mouse_area");

    assert_eq!(app.run("hover #sensor").messages, ["Page(Hover(true))"]);
    assert_eq!(app.run("scroll #wheel down").messages, ["Page(Hover(false))", "Page(Turn)"]);
}

fn a_tip_reads_the_same_open_or_closed(host: Host) {
    let mut app = host.start("gallery tooltip");
    let closed = (app.outline(), app.screenshot().expect("there is a window"));

    app.run(r#"hover "Copies: 0""#);
    assert_eq!(app.outline(), closed.0);
    assert!(app.screenshot().expect("there is a window") != closed.1);
    app.run("click #duplicate\nexpect text \"Copies: 1\"");
}

fn what_shows_only_on_hover_is_clicked(host: Host) {
    assert_eq!(host.start("gallery hover").run("click #page-copy").messages, ["Page(Copy)"]);
}

fn looking_leaves_later_messages_unchanged(host: Host) {
    for (page, actions) in [
        ("mouse_area", ["hover #sensor", "click #pad", "click #page-clear"]),
        ("hover", ["click #page-copy", "hover \"Copies: 1\"", "click #page-copy"]),
        ("component", ["click #button"; 3]),
        ("canvas", ["click at 50,90", "hover #canvas", "click at 90,90"]),
        ("modal", ["click #delete-account", "click #page-dismiss", "click #delete-account"]),
    ] {
        let messages = |formats: &[Format]| {
            let mut app = host.start(&format!("gallery {page}"));
            actions.map(|action| {
                formats.iter().for_each(|format| drop(app.text(*format)));
                app.run(action).messages
            })
        };
        let formats = [Format::Outline, Format::Classic, Format::Json];

        assert_eq!(messages(&formats), messages(&[]), "on the page {page}");
    }
}

fn a_component_is_updated_only_by_clicks(host: Host) {
    assert_eq!(host.start("gallery component").run("click #button").messages, ["Page(Total(1))"]);
}
