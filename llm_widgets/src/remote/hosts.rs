//! The two ways to run a driven app, and what a performer needs from either.

pub(super) mod headless;
pub(super) mod windowed;

mod foreign;
mod layers;
mod messages;
mod root;
mod surface;

use std::time::Duration;

use iced_core::window::{Id, Screenshot};
use iced_core::{Event, Rectangle, Size, mouse};
use llm_schema::{Ending, Note};

use crate::read::RowCache;
use crate::tree::WidgetNode;

/// Anything that runs the app may find that it has ended.
pub(crate) type Alive<T> = Result<T, Ending>;

pub(crate) trait Host {
    /// Boots the app, in place of any that ran before.
    fn boot(&mut self) -> Alive<()>;

    /// Gives one event to a window and its subscriptions, and their messages to `update`. Of a move
    /// or a press, it returns the layout bounds of the wrappers that the cursor reached.
    fn send(&mut self, window: Id, event: Event, cursor: mouse::Cursor) -> Alive<Vec<Rectangle>>;

    /// Passes what tasks and subscriptions have yielded to `update`, until they pause.
    fn drain(&mut self) -> Alive<()>;

    /// Runs the app until it has nothing to do but wait. Tells whether its screen may differ from
    /// the last reading.
    fn settle(&mut self) -> Alive<bool>;

    /// What went on without end at the last settling, besides tasks.
    fn busy_reason(&self) -> Option<Note>;

    /// Reads each window, oldest first. It may leave out the rows that are as `cache` knows them.
    fn read_windows(
        &mut self,
        detail: Detail,
        cache: &mut RowCache,
    ) -> Alive<Vec<(Id, WidgetNode)>>;

    /// A number that changes when a window's pixels do, where that is cheap to tell.
    fn pixel_hash(&mut self, _window: Id) -> Alive<Option<u64>> {
        Ok(None)
    }

    /// How the app's time passes.
    fn time(&self) -> Time;

    /// Lets time pass on the app's clock until the app has something to do, and returns how much of
    /// `left` is still to pass. An animation gets a frame after each `slice`.
    fn pass_time(&mut self, left: Duration, slice: Duration) -> Alive<Duration>;

    /// Waits briefly, in real time, for the app to have something to do.
    fn idle(&mut self, limit: Duration) -> Alive<()>;

    fn is_resizable(&mut self, window: Id) -> bool;

    /// Gives a window the keyboard.
    fn focus(&mut self, window: Id) -> Alive<()>;

    /// Puts `text` on the clipboard, as another program would.
    fn copy(&mut self, text: String) -> Alive<()>;

    /// Resizes a window, as its user would.
    fn resize(&mut self, window: Id, size: Size) -> Alive<()>;

    /// Asks a window to close, as its user would.
    fn close(&mut self, window: Id) -> Alive<()>;

    fn screenshot(&mut self, window: Id) -> Alive<Option<Screenshot>>;

    /// The state as JSON, or why there is none.
    fn state(&mut self) -> Alive<Result<serde_json::Value, String>>;
}

/// What a reading finds out beyond the outline.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Detail {
    pub messages: bool,
    pub drawn_text: bool,
}

/// How an app's time passes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Time {
    Real,
    Virtual,
    /// Ticks are virtual, but the timers of the app's executor are real.
    VirtualTicks,
}
