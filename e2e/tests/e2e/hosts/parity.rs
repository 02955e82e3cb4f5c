//! An app with no window behaves as one in a window does.

use e2e::{Host, on_both_hosts};

use super::start;

on_both_hosts!(tasks_and_updates_may_block_on_the_runtime, a_thread_that_sleeps_is_waited_for);

const STEPS: [(&str, &str); 4] = [
    ("timing", "click \"Block\"\nexpect text \"Blocked\""),
    ("notebook", "type \"Note\" \"Milk\"\nclick \"Pad\" with shift\nclick \"Fetch A\"\nreopen"),
    ("foreign modal", "click \"Remove\"\nclick \"Confirm\""),
    ("hotkey", "type #note \"Milk\"\npress ctrl+s"),
];

#[test]
#[ignore = "needs a display"]
fn the_same_steps_give_the_same_messages_and_screens() {
    for (fixture, steps) in STEPS {
        let [headless, windowed] = [Host::Headless, Host::Window].map(|host| {
            let mut app = start(host, fixture);
            steps.lines().map(|step| (app.run(step).messages, app.outline())).collect::<Vec<_>>()
        });
        assert_eq!(headless, windowed, "for {fixture}");
    }
}

/// In a window the two race, and the operation mostly wins.
#[test]
fn an_operation_that_is_chained_to_a_message_runs_before_that_is_handled() {
    let mut app = start(Host::Headless, "timing");
    app.run(r#"click "Reveal""#);
    assert!(app.outline().contains(r#"textbox "Field" #field = """#));
    assert!(!app.outline().contains("focused"));
}

fn tasks_and_updates_may_block_on_the_runtime(host: Host) {
    start(host, "timing").run(
        "click \"Block on IO\"\nexpect text \"Connected\"\nclick \"Block\"\nexpect text \"Blocked\"",
    );
}

fn a_thread_that_sleeps_is_waited_for(host: Host) {
    host.start("fixtures timing").run("click \"Listen\"\nexpect text \"Device found\"");
}

#[cfg(target_os = "linux")]
#[test]
fn a_wait_moves_the_clocks_that_the_app_reads_itself() {
    start(Host::Headless, "timing").run(
        r#"click "Notify"
           wait 1s
           expect text "Saved just now"
           wait 2s
           expect no text "Saved just now"
           wait 24h
           click "Date"
           expect text "Day 1""#,
    );
}

#[cfg(target_os = "linux")]
#[test]
fn slow_ticks_do_not_make_a_wait_longer() {
    start(Host::Headless, "timing").run("click \"Start\"\nwait 15s\nexpect text \"15 seconds\"");
}

#[cfg(target_os = "linux")]
#[test]
fn the_clocks_that_the_app_reads_stand_still_while_a_tester_thinks() {
    let mut app = start(Host::Headless, "timing");
    // The clocks run during a step, and the first that shows a text may be slow.
    app.run("click \"Notify\"\nclick \"Notify\"");
    std::thread::sleep(std::time::Duration::from_millis(2200));
    app.run("wait 1s\nexpect text \"Saved just now\"");
}
