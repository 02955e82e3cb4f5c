//! What a performer needs from whatever runs the app.

use std::time::Duration;

use iced_core::window::{Id, Screenshot};
use iced_core::{Event, Rectangle, Size, mouse};
use llm_schema::Ending;
use native::{Program, Task};

use super::activity;
use super::journal::{self, journal};
use crate::program::ToJson;
use crate::read::Sight;

/// Anything that runs the app may find that it has ended.
pub(super) type Flow<T> = Result<T, Ending>;

pub(super) trait Stage {
    /// Boots the app, in place of any that ran before.
    fn boot(&mut self) -> Flow<()>;

    /// Gives one event to a window and its subscriptions, and their messages to `update`. Of a move,
    /// it returns the layout bounds of the wrappers that the cursor reached.
    fn send(&mut self, window: Id, event: Event, cursor: mouse::Cursor) -> Flow<Vec<Rectangle>>;

    /// Runs the app until it has nothing to do but wait. Tells whether its screen may differ from
    /// the last survey.
    fn settle(&mut self) -> Flow<bool>;

    /// What went on without end at the last settling, besides tasks.
    fn unrest(&self) -> Option<&'static str>;

    /// Reads each window, oldest first.
    fn survey(&mut self, detail: Detail) -> Flow<Vec<(Id, Sight)>>;

    /// A number that changes when a window's pixels do, where that is cheap to tell.
    fn digest(&mut self, _window: Id) -> Flow<Option<u64>> {
        Ok(None)
    }

    /// Lets `duration` pass on the app's clock. Returns how long tasks that are left over could
    /// still need in real time, if their timers are not virtual.
    fn pass_time(&mut self, duration: Duration) -> Flow<Lag>;

    /// Waits briefly, in real time, for the app to have something to do.
    fn idle(&mut self, limit: Duration) -> Flow<()>;

    /// Resizes a window, as its user would.
    fn resize(&mut self, window: Id, size: Size) -> Flow<()>;

    /// Asks a window to close, as its user would.
    fn close(&mut self, window: Id) -> Flow<()>;

    fn screenshot(&mut self, window: Id) -> Flow<Option<Screenshot>>;

    /// The state as JSON, or why there is none.
    fn state(&mut self) -> Flow<Result<serde_json::Value, String>>;
}

/// What a survey finds out beyond the outline.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Detail {
    pub messages: bool,
    pub ink: bool,
}

/// What a wait has left undone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Lag {
    /// Real time has passed.
    None,
    /// Virtual time has passed, which does nothing for real I/O and threads.
    Work,
    /// Virtual time has passed, but the timers of the app's executor do not follow it.
    Timers,
}

/// A program, and how it is to be driven.
pub(super) struct App<P: Program> {
    pub program: P,
    pub preset: Option<usize>,
    pub state: Option<ToJson<P::State>>,
}

impl<P: Program> App<P> {
    pub fn boot(&self) -> (P::State, Task<P::Message>) {
        activity::forget_tasks();

        let (state, task) = match self.preset {
            Some(index) => self.program.presets()[index].boot(),
            None => self.program.boot(),
        };
        (state, activity::follow(task, "boot".to_owned()))
    }

    pub fn update(&self, state: &mut P::State, message: P::Message) -> Task<P::Message>
    where
        P::Message: std::fmt::Debug,
    {
        journal::update(message, |message, kind| {
            let (task, did_io) = super::syscalls::watch(|| self.program.update(state, message));
            journal().has_unseen_effect |= did_io || task.units() > 0;
            activity::follow(task, kind)
        })
    }

    pub fn json(&self, state: &P::State) -> Result<serde_json::Value, String> {
        let write = self.state.ok_or(
            "this app does not expose its state; derive `Serialize` for it and call \
             `.expose_state()` before `.run()`",
        )?;
        write(state).map_err(|error| format!("the app's state has no JSON form: {error}"))
    }
}
