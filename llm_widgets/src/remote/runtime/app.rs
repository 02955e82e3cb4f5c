//! The app's program, with each `boot` and `update` recorded.

use std::fmt::Debug;
use std::time::Duration;

use native::{Program, Task};

use super::log::{self, log};
use super::{activity, effects, os};

/// How much newer than it is a file may look that was written in the midst of a `wait`. To be exact
/// would cost each tick that does I/O some milliseconds.
const FILE_TIME_ERROR: Duration = Duration::from_secs(30);

pub(crate) type ToJson<State> = fn(&State) -> serde_json::Result<serde_json::Value>;

/// A program, and how it is to be driven.
pub(crate) struct App<P: Program> {
    pub program: P,
    pub preset: Option<usize>,
    pub state: Option<ToJson<P::State>>,
}

impl<P: Program<Message: Debug>> App<P> {
    pub fn boot(&self) -> (P::State, Task<P::Message>) {
        activity::forget_tasks();

        let (state, task) = match self.preset {
            Some(index) => self.program.presets()[index].boot(),
            None => self.program.boot(),
        };
        (state, activity::follow(task, activity::BOOT.to_owned()))
    }

    pub fn update(&self, state: &mut P::State, message: P::Message) -> Task<P::Message> {
        let task = log::update(message, |message, kind| {
            let (task, effects) = effects::watch(|| self.program.update(state, message));
            if effects.did_io || effects.started_thread || task.units() > 0 {
                log().has_unseen_effect = true;
                os::date_files_within(FILE_TIME_ERROR);
            }
            if effects.started_thread {
                activity::thread_started(&kind);
            }
            activity::follow(task, kind)
        });
        task.unwrap_or_else(Task::none)
    }

    pub fn json(&self, state: &P::State) -> Result<serde_json::Value, String> {
        let write = self.state.ok_or(
            "this app does not expose its state; derive `Serialize` for it and call \
             `.expose_state()` before `.run()`",
        )?;
        write(state).map_err(|error| format!("the app's state has no JSON form: {error}"))
    }
}
