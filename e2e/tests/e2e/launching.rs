//! How the driver gets an app, and what it says when it cannot.

mod attaching;
mod packages;
#[cfg(unix)]
mod processes;

use e2e::{binary, driver};
use llm_driver::{App, Format, Status};
use llm_schema::environment::LISTEN;

fn counter() -> App {
    App::program(binary("counter_app"))
}

#[test]
fn outside_a_project_the_ways_to_name_an_app_are_shown() {
    let folder = tempfile::tempdir().unwrap();
    let run = driver(["look"]).within(folder.path()).run();
    run.assert_code(2).assert_stderr_has("`-- PROGRAM ARGS…` or `--attach ADDRESS`");
}

#[test]
fn a_missing_program_is_named() {
    let run = driver(["look", "--", "./no-such-program"]).run();
    run.assert_code(2).assert_stderr_has("cannot run ./no-such-program").assert_lacks("panicked");
}

#[test]
fn a_missing_fixture_is_named() {
    let run = driver(["look", "--fixture", "no-such-folder"]).counter().run();
    run.assert_code(2).assert_stderr_has("cannot copy the fixture no-such-folder");
}

#[test]
fn an_unknown_preset_is_named() {
    let run = driver(["look", "--preset", "no-such-preset"]).counter().run();
    run.assert_code(2).assert_stderr_has("no-such-preset");
}

#[cfg(target_os = "linux")]
#[test]
fn a_window_with_no_display_says_what_to_do() {
    driver(["look", "--window"]).counter().run().assert_code(2).assert_stderr_has("xvfb-run");
}

#[test]
fn the_app_refuses_to_listen_beyond_loopback() {
    let error = counter().env(LISTEN, "0.0.0.0:0").start().unwrap_err();
    assert!(error.to_string().contains("loopback"), "{error}");
}

#[test]
fn a_session_reads_operates_and_restarts_an_app() {
    let mut session = counter().start().unwrap();
    session.set_format(Format::Classic);
    let first = session.look().unwrap().screen;
    assert_eq!(first.get("increment_button").unwrap().action, "IncrementPressed");

    assert_eq!(session.act("click #increment_button").unwrap().messages, ["IncrementPressed"]);
    assert_eq!(session.state().unwrap()["value"], 1);

    assert_eq!(session.restart().unwrap().screen, first);
    assert_eq!(session.state().unwrap()["value"], 0);
}

#[test]
fn a_wait_may_outlast_the_limit_for_a_hang() {
    let app = counter().real_clock(true).hang_after(std::time::Duration::from_secs(2));
    assert_eq!(app.start().unwrap().act("wait 3s").unwrap().status, Status::Done);
}

#[test]
fn one_app_starts_separate_sessions_on_many_threads() {
    let app = &counter();
    std::thread::scope(|scope| {
        for clicks in 1..=3 {
            scope.spawn(move || {
                let mut session = app.start().unwrap();
                (0..clicks).for_each(|_| drop(session.act("click #increment_button")));
                assert_eq!(session.state().unwrap()["value"], clicks);
            });
        }
    });
}
