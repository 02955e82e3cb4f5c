//! Answers the server's calls, and turns whatever ends the app into an outcome.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use iced_core::mouse;
use llm_schema::wire::Options;
use llm_schema::{Action, Status};

use super::ledger::Ledger;
use super::{Attempt, Interrupted, Performer};
use crate::read::{Ids, Reading};
use crate::remote::hosts::{Alive, Detail, Host, Time};
use crate::remote::rpc::{Call, Calls, Request};
use crate::remote::runtime::log::{self, StepReply, log};
use crate::remote::runtime::{activity, os};

/// How long to look out for the next call before sleeping. A driver with no model sends it within
/// that time, and to wake a thread costs a good part of a step.
const SPIN_TIME: Duration = Duration::from_micros(400);

/// How long the app's own clocks run on between two calls, where time is virtual.
const THINKING_TIME: Duration = Duration::from_millis(250);

/// Longer than any tester thinks.
const LONGEST_PAUSE: Duration = Duration::from_hours(365 * 24);

fn next(calls: &Calls, time: Time) -> Option<Call> {
    let started = Instant::now();

    while started.elapsed() < SPIN_TIME {
        match calls.try_recv() {
            Ok(call) => return call,
            Err(_) => std::thread::yield_now(),
        }
    }
    match calls.recv_timeout(THINKING_TIME) {
        Ok(call) => call,
        Err(_) if time == Time::Real => calls.recv().ok().flatten(),
        Err(_) => os::held(LONGEST_PAUSE, || calls.recv().ok().flatten()),
    }
}

impl Performer {
    /// Boots the app and answers calls until the driver has gone.
    pub fn serve(host: Box<dyn Host>, calls: &Calls) {
        let mut performer = Self {
            host,
            options: Options::default(),
            ids: Ids::default(),
            reading: Reading::default(),
            detail: Detail::default(),
            windows: Vec::new(),
            current: None,
            cursor: mouse::Cursor::Unavailable,
            clicks: VecDeque::new(),
            last_press: None,
            modifiers: Default::default(),
            is_dragging: false,
            source: None,
            ledger: Ledger::default(),
        };

        // An ending is in the log, from where the first call tells it.
        let _ = performer.guarded(|this| this.host.boot());

        // A client that has stopped waiting needs no reply.
        while let Some(call) = next(calls, performer.host.time()) {
            match call {
                Call::Step(request, options, reply) => {
                    drop(reply.send(performer.step(request, options)))
                }
                Call::Screenshot(reply) => drop(reply.send(performer.fetch(Self::png))),
                Call::State(reply) => drop(reply.send(performer.fetch(Self::json))),
            }
        }
    }

    /// Runs `work` unless the app has ended, and records it if the app ends meanwhile.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Alive<T>) -> Alive<T> {
        log::alive()?;
        log::guard(|| work(self))?.inspect_err(|ending| log().ending = Some(ending.clone()))
    }

    fn fetch<T>(&mut self, get: fn(&mut Self) -> Alive<Result<T, String>>) -> Result<T, String> {
        let fetched = self.guarded(|this| this.refresh().and_then(|()| get(this)));
        fetched.unwrap_or_else(|ending| Err(log().secrets.message(&ending.to_string())))
    }

    fn step(&mut self, request: Request, options: Options) -> StepReply {
        log().is_dropping = options.drops_messages;
        self.options = options;
        self.source = None;

        match &request {
            Request::Act(text) => text.trim().clone_into(&mut log().action),
            Request::Look => log().action.clear(),
            Request::Reset => log().clear(),
        }
        let status = self.guarded(|this| {
            let attempt = match request {
                Request::Look => this.look(),
                Request::Reset => this.reset(),
                Request::Act(text) => this.interpret(&text).and_then(|action| {
                    log().action = action.to_string();
                    this.begin(&action)?;
                    this.perform(&action)
                }),
            };
            match attempt {
                Err(Interrupted(Status::Ended(ending))) => Err(ending),
                Ok(status) | Err(Interrupted(status)) => {
                    // A frame may start work too, as when a list has come into view.
                    this.host.settle()?;
                    this.await_new_work()?;
                    this.await_answer()?;
                    this.refresh().map(|()| status)
                }
            }
        });

        let mut reply = match status {
            Ok(status) => {
                let mut reply = log().step_reply(status, Some(&self.reading.screen));
                reply.outcome.busy = activity::pending();
                reply.outcome.busy.extend(self.host.busy_reason());
                reply.outcome.slow_tasks.extend(self.ledger.slow_kinds.iter().cloned());
                reply
            }
            Err(ending) => log().step_reply(Status::Ended(ending), None),
        };
        reply.outcome.source = self.source.take();
        reply
    }

    fn look(&mut self) -> Attempt<Status> {
        if self.options.needs_results
            && let Some(unfinished) = self.await_results()?
        {
            return Err(unfinished.into());
        }
        if self.options.fires_timers {
            self.fire_timers()?;
        } else if self.options.awaits_work || self.options.needs_results {
            self.await_all_work()?;
        }
        Ok(Status::Done)
    }

    fn reset(&mut self) -> Attempt<Status> {
        (self.ids, self.reading, self.ledger) = Default::default();
        self.current = None;
        self.cursor = mouse::Cursor::Unavailable;
        activity::resume();
        self.clicks.clear();
        self.host.boot()?;
        Ok(Status::Done)
    }

    fn interpret(&mut self, text: &str) -> Attempt<Action> {
        if let Some(action) = Action::unmistakable(text) {
            return Ok(action);
        }

        let with_messages = std::mem::replace(&mut self.options.with_messages, true);
        self.refresh()?;
        self.options.with_messages = with_messages;

        Action::interpret(text, &self.reading.screen)
            .map_err(|refusal| Interrupted(Status::Invalid(refusal)))
    }

    fn json(&mut self) -> Alive<Result<String, String>> {
        Ok(self.host.state()?.map(|mut state| {
            log().secrets.json(&mut state);
            state.to_string()
        }))
    }
}
