//! Both hosts run an app as iced would, and give the same text.

mod booting;
mod endings;
mod parity;
mod runtime;
mod secrets;
mod settling;
mod tasks;
mod time;
mod windows;
mod work;

use std::time::Duration;

use e2e::{Driven, Host, on_both_hosts};
use llm_driver::{App, Format};

/// For a limit that a test means to run into.
const BRIEF: Duration = Duration::from_millis(50);

/// A fixture with its arguments, under limits that even a loaded machine does not reach.
fn app(host: Host, fixture: &str) -> App {
    let ample = Duration::from_mins(1);
    host.app(&format!("fixtures {fixture}")).patience(ample).hang_after(ample)
}

#[track_caller]
fn start(host: Host, fixture: &str) -> Driven {
    Driven::start(&app(host, fixture))
}

on_both_hosts!(
    the_counter_reads_as_its_classic_line,
    a_hotkey_reaches_a_subscription,
    a_screenshot_is_a_png_of_the_window_as_it_is_now,
);

fn the_counter_reads_as_its_classic_line(host: Host) {
    let mut counter = host.start("counter_app");
    counter.run(&"click #increment_button\n".repeat(5));
    let typed = counter.run(r#"type "Info" "cinq""#);

    assert_eq!(
        typed.messages,
        [r#"SetText("c")"#, r#"SetText("ci")"#, r#"SetText("cin")"#, r#"SetText("cinq")"#]
    );
    assert_eq!(
        counter.text(Format::Classic),
        concat!(
            r#"[Button: "Increment" (ID: "increment_button", Status: enabled, Action: IncrementPressed)] "#,
            r#"[Text: "5"] "#,
            r#"[Button: "Decrement" (ID: "decrement_button", Status: enabled, Action: DecrementPressed)] "#,
            r#"[TextInput: "cinq" (ID: "info_input", Placeholder: "Info", Status: enabled, "#,
            r#"OnInput: "Updates the info text", OnSubmit: "Submits the current input.")]"#,
        )
    );
}

fn a_hotkey_reaches_a_subscription(host: Host) {
    let mut notes = host.start("fixtures hotkey");
    let saved = notes.run("type #note \"Milk\"\npress s\npress ctrl+s");

    assert_eq!(saved.messages, ["Save"]);
    assert_eq!(
        notes.outline(),
        "window \"Notes\"\n  textbox \"Note\" #note = \"Milks\" focused\n  text \"Saved: Milks\""
    );
}

fn a_screenshot_is_a_png_of_the_window_as_it_is_now(host: Host) {
    let mut counter = host.start("counter_app");
    let mut after = |action| {
        counter.run(action);
        counter.screenshot().expect("there is a window")
    };
    let (one, zero, one_again) = (
        after("click #increment_button"),
        after("click #decrement_button"),
        after("click #increment_button"),
    );

    assert_eq!(one[..8], *b"\x89PNG\r\n\x1a\n");
    assert_eq!(one[16..24], [480_u32.to_be_bytes(), 400_u32.to_be_bytes()].concat());
    assert!(one != zero && one == one_again);
}
