//! What a monitor is, and what it has to work with. The monitors themselves are in `monitors`.
//!
//! ```text
//! provoke ─► steps ─► observe ─► Sighting ─► replay and shrink ─► confirm ─► proof, lead or nothing
//! ```

mod about;
pub mod difference;
pub mod layout;
mod moment;
mod probe;
mod property;
mod recurrence;
mod replay;
mod sighting;
mod transition;
pub mod widget;

pub use about::{About, Host, Kin, Needs, Origin, Reads, Scope, Severity};
pub use moment::Moment;
pub use probe::{Cue, Halt, PAUSE, Probe, REST, Subject, Tries, Use};
pub use property::Property;
pub use recurrence::{Judgement, Recurrence, Way};
pub use replay::{Lab, Replay};
pub use sighting::{Contrast, Reference, Sighting, Sightings};
pub use transition::{Delivery, TINY_WINDOW, Transition};

use crate::error::Result;

/// Looks for one kind of bug.
///
/// Each launch is observed by a fresh monitor, so what `observe` keeps lasts for one launch. The
/// launches of a search are provoked by a few others in turn, so what `provoke` keeps lasts longer.
pub trait Monitor: Send {
    /// What it needs, when it runs, and how much its findings matter.
    fn about() -> About
    where
        Self: Sized;

    /// Reports what seems wrong after a step.
    fn observe(&mut self, step: &Transition<'_>, found: &mut Sightings);

    /// Takes steps that may bring its bug out, and that random steps would hardly ever make.
    fn provoke(&mut self, _cue: Cue<'_>, _probe: &mut Probe<'_>) -> Result<(), Halt> {
        Ok(())
    }

    /// Weighs a sighting that has shown again in a fresh process, with more replays if need be.
    fn confirm(&self, recurrence: &Recurrence<'_>) -> Result<Judgement> {
        Ok(recurrence.as_seen())
    }

    /// Whether `confirm` may find `lead` to be a proof, so that a run cannot pass until it has tried.
    fn may_prove(&self, _lead: &Sighting) -> bool {
        false
    }
}
