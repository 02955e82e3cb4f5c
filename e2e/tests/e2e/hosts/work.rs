//! A check waits for the app's work, and a `wait` reaches its threads and its files.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use std::time::Duration;

use e2e::{Driven, Host};
use llm_schema::Status;

use super::BRIEF;

/// The fixture with the default limits, which its sleeps are measured against.
fn jobs() -> Driven {
    Host::Headless.start("fixtures jobs")
}

fn status_after(mut app: Driven, job: &str, check: &str) -> Status {
    app.run(&format!("click \"{job}\""));
    app.attempt(check).status
}

#[test]
fn each_check_that_could_hold_for_lack_of_a_result_waits_for_it() {
    for check in [
        r#"expect no text "Failed""#,
        r#"expect count text "Failed" = 0"#,
        r#"expect text "Ready""#,
        r#"expect that texts("Failed").size() == 0"#,
    ] {
        let status = status_after(jobs(), "Export", check);
        assert!(matches!(status, Status::Failed(_)), "{check}: {status}");
    }
}

#[test]
fn a_check_waits_for_work_in_chunks_and_in_a_child_process() {
    for job in ["Chunks", "Child"] {
        let app = Driven::start(&Host::Headless.app("fixtures jobs").patience(BRIEF));
        let status = status_after(app, job, r#"expect no text "Failed""#);
        assert!(matches!(status, Status::Failed(_)), "{job}: {status}");
    }
}

#[test]
fn a_check_cannot_be_evaluated_while_a_result_is_overdue() {
    let app =
        Host::Headless.app("fixtures jobs").patience(BRIEF).hang_after(Duration::from_secs(3));
    for (job, worker, check) in [
        ("Archive", "a thread", r#"expect no text "Failed""#),
        ("Archive", "a thread", r#"expect no file "note""#),
        ("Archive", "a thread", "let one = 1"),
        ("Request", "a network connection", r#"expect no text "Failed""#),
    ] {
        let status = status_after(Driven::start(&app), job, check);
        let Status::Refused(refusal) = status else { panic!("{job}, {check}: {status}") };
        assert!(refusal.reason.starts_with(worker) && refusal.reason.contains("--hang-after"));
    }
}

#[test]
fn a_check_of_what_a_later_action_changed_leaves_the_work_under_way() {
    jobs().run("click \"Archive\"\nclick \"Save\"\nexpect text \"Saved\"");
}

#[test]
fn a_thread_that_polls_or_sleeps_for_ever_leaves_no_check_undecided() {
    for job in ["Poll", "Doze"] {
        assert_eq!(status_after(jobs(), job, r#"expect no text "Failed""#), Status::Held, "{job}");
    }
}

#[test]
fn a_wait_ends_any_timed_wait_of_a_thread_on_time() {
    for job in ["Archive", "Condvar", "Park", "Runtime", "Blocking"] {
        let mut app = jobs();
        app.run(&format!("click \"{job}\""));
        assert_eq!(app.run("wait 58m").messages, [""; 0], "{job}");
        assert_eq!(app.run("wait 2m").messages, [r#"Status("Failed")"#], "{job}");
    }
}

#[test]
fn a_wait_gives_a_thread_that_polls_each_of_its_ticks() {
    let mut app = jobs();
    app.run(r#"click "Poll""#);
    assert!(app.run("wait 100s").messages.len() >= 100);
}

#[test]
fn a_task_may_block_on_another_executor_as_on_a_worker_of_tokio() {
    jobs().run("click \"Nested\"\nexpect text \"Nested well\"");
}

#[test]
fn files_age_with_the_clocks_of_the_app_also_across_a_reopen() {
    jobs().run(
        r#"click "Save"
           wait 1h
           click "Age"
           expect text "60 minutes old"
           click "Save"
           wait 5m
           reopen
           click "Age"
           expect text "5 minutes old"
           write "note" "Tea"
           click "Age"
           expect text "0 minutes old"
           click "Backdate"
           click "Age"
           expect text "60 minutes old""#,
    );
}

#[test]
fn logging_is_no_effect_but_storing_is() {
    let mut app = jobs();
    let has_effect =
        ["Print", "Log", "Store"].map(|job| app.run(&format!("click \"{job}\"")).has_unseen_effect);
    assert_eq!(has_effect, [false, false, true]);
}

#[test]
fn fonts_that_load_at_the_start_are_never_held() {
    let mut app = jobs();
    let reopened = app.run("hold\nreopen");
    assert_eq!(reopened.busy, []);
    app.run(r#"expect text "Ready""#);
}
