//! The virtual clock, and what happens where there is none.

use std::thread;
use std::time::Duration;

use e2e::{Driven, Host, on_both_hosts};

use super::{BRIEF, app, start};

on_both_hosts!(a_timed_app_logs_its_messages_without_the_time);

fn a_timed_app_logs_its_messages_without_the_time(host: Host) {
    assert_eq!(start(host, "stopwatch").run("click #lap").messages, ["Lap"]);
}

#[test]
fn an_hour_holds_exactly_its_ticks_and_update_is_told_the_virtual_time() {
    start(Host::Headless, "stopwatch").run(
        r#"
        click #start
        wait 1h
        expect text "Ticks: 3600"
        wait 999ms
        click #lap
        expect text "Ticks: 3600"
        expect text "Elapsed: 3600.999s"
        wait 1ms
        expect text "Ticks: 3601"
        "#,
    );
}

#[test]
fn no_tick_passes_between_calls() {
    let mut watch = start(Host::Headless, "stopwatch");
    watch.run("click #start");
    thread::sleep(Duration::from_millis(1200));

    assert_eq!(watch.run("click #lap").messages, ["Lap"]);
    watch.run(r#"expect text "Elapsed: 0ns""#);
}

#[test]
fn a_sleeping_task_wakes_at_its_virtual_time() {
    let mut tasks = Driven::start(&app(Host::Headless, "tasks").patience(BRIEF));
    assert_eq!(e2e::texts(&tasks.run("click #nap\nwait 3599s").busy), ["a task started by Nap"]);
    assert_eq!(tasks.run("wait 1s").messages, [r#"Got("woke")"#]);
}

#[test]
fn ticks_are_virtual_on_a_thread_pool_too() {
    let mut pooled = start(Host::Headless, "executor");
    let waited = pooled.run("click #start\nwait 1m");

    assert_eq!(waited.messages, ["Tick"; 60]);
    assert_eq!(e2e::texts(&waited.notes), [""; 0]);
}

#[test]
#[cfg(target_os = "linux")]
fn on_another_executor_a_timer_of_smol_and_a_blocking_sleep_are_virtual() {
    for button in ["Nap", "Doze"] {
        let mut pooled = Driven::start(&app(Host::Headless, "executor").patience(BRIEF));
        let early = pooled.run(&format!("click \"{button}\"\nwait 59m"));
        assert!(early.messages.is_empty() && early.notes.is_empty(), "{early}");
        assert_eq!(pooled.run("wait 1m").messages, ["Woke"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_timer_that_another_starts_is_on_time_once_the_app_has_blocked_in_place() {
    let script = ["click \"Relay\"", "wait 59s", "expect no text \"Relayed\"", "wait 2s"];
    let run = e2e::driver(["do"]).args(script).arg(r#"expect text "Relayed""#);
    run.app("fixtures").arg("timing").run().assert_code(0);
}

#[test]
#[ignore = "needs a display"]
fn a_wait_in_a_window_says_that_it_was_real() {
    let waited = start(Host::Window, "stopwatch").run("wait 50ms");
    assert!(
        e2e::texts(&waited.notes).concat().contains("time is not virtual in a window"),
        "{waited}"
    );
}

#[test]
fn on_the_real_clock_ticks_come_without_a_wait() {
    e2e::eventually("a tick comes", || {
        let mut watch = Driven::start(&app(Host::Headless, "stopwatch").real_clock(true));
        watch.run("click #start");

        while watch.look().unwrap().messages.is_empty() {
            thread::sleep(BRIEF);
        }
        watch.run(r#"expect no text "Ticks: 0""#);
    });
}
