//! Tasks, subscriptions and executors.

use e2e::{Driven, Host, on_both_hosts};

use super::{app, start};

on_both_hosts!(
    ready_tasks_yield_in_their_order,
    tokio_serves_files_spawns_and_timers,
    an_aborted_task_is_no_longer_busy,
    a_check_waits_for_a_thread,
    a_missing_target_waits_for_a_thread,
    a_stream_starts_anew_each_time_it_is_subscribed_to,
    a_worker_takes_jobs_through_its_channel,
    a_listener_hears_only_the_keys_that_no_widget_took,
    a_listener_hears_of_its_window,
    tasks_run_on_the_apps_own_executor,
);

fn ready_tasks_yield_in_their_order(host: Host) {
    let mut tasks = start(host, "tasks");
    tasks.run("click #done\nclick #chain");
    tasks.run(r#"expect text "Results: booted, done, first, second, third""#);

    let mut batch = tasks.run("click #batch").messages;
    batch.sort();
    assert_eq!(batch, ["Batch", r#"Got("left")"#, r#"Got("right")"#]);
}

fn tokio_serves_files_spawns_and_timers(host: Host) {
    start(host, "tasks").run(
        r#"
        click #file
        expect text "stored"
        click #spawn
        expect text "spawned"
        click #blink
        wait 200ms
        expect text "blinked"
        "#,
    );
}

fn an_aborted_task_is_no_longer_busy(host: Host) {
    let mut tasks = start(host, "tasks");
    assert_eq!(e2e::texts(&tasks.run("click #nap").busy), ["a task started by Nap"]);

    let aborted = tasks.run("click #abort");
    assert_eq!((aborted.messages, aborted.busy), (vec!["Abort".to_owned()], vec![]));
}

fn a_check_waits_for_a_thread(host: Host) {
    start(host, "tasks").run("click #thread\nexpect text \"computed\"");
}

fn a_missing_target_waits_for_a_thread(host: Host) {
    let cleared = start(host, "tasks").run("click #thread\nclick \"Clear\"");
    assert_eq!(cleared.messages.last().unwrap(), "Clear");
}

fn a_stream_starts_anew_each_time_it_is_subscribed_to(host: Host) {
    let mut listener = start(host, "subscriptions");
    let started = ["Count", r#"Heard("one")"#, r#"Heard("two")"#];

    assert_eq!(listener.run("click #count").messages, started);
    assert_eq!(listener.run("click #count").messages, ["Count"]);
    assert_eq!(listener.run("click #count").messages, started);
}

fn a_worker_takes_jobs_through_its_channel(host: Host) {
    let squared = start(host, "subscriptions").run("click #square");
    assert_eq!(squared.messages, ["Square", r#"Heard("squared 49")"#]);
}

fn a_listener_hears_only_the_keys_that_no_widget_took(host: Host) {
    let mut listener = start(host, "subscriptions");
    assert_eq!(listener.run("press a").messages, [r#"Heard("key a")"#]);
    assert_eq!(listener.run(r#"type #draft "b""#).messages, [r#"Edit("b")"#]);
}

fn a_listener_hears_of_its_window(host: Host) {
    start(host, "subscriptions").run("resize 320x160\nexpect text \"opened 300, wide 320\"");
}

fn tasks_run_on_the_apps_own_executor(host: Host) {
    start(host, "executor").run("click #locate\nexpect text \"Thread: own-pool\"");
}

#[test]
fn an_app_on_a_thread_pool_is_driven_within_a_runtime_of_tokios() {
    let mut pooled = start(Host::Headless, "executor-within-tokio");
    pooled.run("click #locate\nexpect text \"Thread: own-pool\"");
    assert_eq!(pooled.run("click #start\nwait 3s").messages, ["Tick"; 3]);
}

#[test]
fn a_check_gives_up_on_a_task_that_never_ends() {
    let impatient = app(Host::Headless, "executor").patience(super::BRIEF);
    let mut pooled = Driven::start(&impatient);
    pooled.run("click #stall");

    let check = pooled.attempt(r#"expect text "done""#);
    assert!(matches!(check.status, llm_driver::Status::Failed(_)), "{check}");
    assert_eq!(e2e::texts(&check.busy), ["a task started by Stall"]);
}
