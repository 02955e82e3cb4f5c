//! What the host says of its clock, and the timers that fire before a verdict.

use e2e::{Invocation, program};
use llm_schema::{Capabilities, Ending, Outcome, Status, environment};

use super::{TOKEN, act, open, with_gate_of};

/// The outcome of firing the timers after `action`.
fn fired(app: Invocation, action: &str) -> Outcome {
    with_gate_of(app, async |gate| {
        let app = open(&gate, TOKEN).await?;
        act(&app, action).await?;

        let mut request = app.screen_request();
        request.get().init_options().set_fires_timers(true);
        Outcome::read(request.send().promise.await?.get()?.get_outcome()?)
    })
}

#[test]
fn the_gate_says_whether_the_clock_is_virtual() {
    for clock in ["virtual", "real"] {
        let can =
            with_gate_of(program("counter_app").env(environment::CLOCK, clock), async |gate| {
                let mut request = gate.open_request();
                request.get().set_token(TOKEN);
                Ok(Capabilities::read(request.send().promise.await?.get()?.get_capabilities()?))
            });
        assert_eq!((can.virtual_clock, can.drawn_text), (clock == "virtual", true));
    }
}

#[test]
fn a_crash_that_a_timer_brings_is_seen_on_any_clock() {
    for clock in ["virtual", "threaded", "real"] {
        let app =
            program("verdicts").arg("late_panic").env("BUG", "1").env(environment::CLOCK, clock);
        let status = fired(app, r#"click "Save""#).status;
        assert!(matches!(status, Status::Ended(Ending::Crashed { .. })), "{clock}: {status}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_chain_of_a_timer_a_thread_and_a_timer_runs_to_its_end() {
    for clock in ["virtual", "threaded"] {
        let app = program("verdicts").arg("launch").env(environment::CLOCK, clock);
        let messages = fired(app, r#"click "Start""#).messages;
        assert_eq!(messages, ["Fuelling", "Fuelled", "Launched"], "{clock}");
    }
}

#[test]
fn a_timer_that_is_due_later_does_not_fire() {
    assert_eq!(fired(program("fixtures").arg("tasks"), "click #nap").messages, [""; 0]);
}

#[test]
fn an_endless_animation_gets_few_frames() {
    let animated = program("fixtures").args(["restless", "animation"]);
    let frames = fired(animated, "click #click").messages.len();
    assert!((1..100).contains(&frames), "{frames} frames");
}
