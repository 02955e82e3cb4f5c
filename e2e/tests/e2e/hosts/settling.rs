//! Apps that never come to rest can still be operated, and their outcomes say what is busy.

use e2e::{Driven, Host, on_both_hosts};

use super::{app, start};

on_both_hosts!(
    a_stream_that_never_pauses_is_reported,
    a_boot_task_that_never_pauses_is_reported,
    a_boot_task_that_waits_for_ever_is_reported,
    an_animation_is_reported,
    a_subscription_that_blocks_its_thread_is_reported,
);

/// What is busy after a click, which must have counted.
fn busy_after_a_click(host: Host, way: &str) -> String {
    // On one core tokio has one thread, and a subscription that blocks it stops stock iced too.
    let app = app(host, &format!("restless {way}"))
        .env("TOKIO_WORKER_THREADS", "4")
        .patience(super::BRIEF);
    e2e::texts(&Driven::start(&app).run("click #click\nexpect text \"Clicks: 1\"").busy).join("; ")
}

fn a_stream_that_never_pauses_is_reported(host: Host) {
    let busy = busy_after_a_click(host, "flood");
    assert!(busy.contains("a stream of messages that does not pause"), "{busy}");
}

fn a_boot_task_that_never_pauses_is_reported(host: Host) {
    let busy = busy_after_a_click(host, "flooding-boot");
    assert!(busy.contains("a task started by boot") && busy.contains("does not pause"), "{busy}");
}

fn a_boot_task_that_waits_for_ever_is_reported(host: Host) {
    assert_eq!(busy_after_a_click(host, "waiting-boot"), "a task started by boot");
}

fn an_animation_is_reported(host: Host) {
    let busy = busy_after_a_click(host, "animation");
    assert!(busy.contains("an animation"), "{busy}");
}

fn a_subscription_that_blocks_its_thread_is_reported(host: Host) {
    assert_eq!(busy_after_a_click(host, "block"), "a task or subscription that blocks its thread");
}

#[test]
fn a_wait_plays_an_animation_at_sixty_frames_a_second() {
    let mut animated = start(Host::Headless, "restless animation");
    let frames = animated.run("wait 1s").messages.len();

    // Settling adds a few frames of its own.
    assert!((62..75).contains(&frames), "{frames} frames");
}
