//! What the launches of an exploration have seen.

use std::time::Duration;

use super::coverage::Reached;
use crate::engine::Run;
use crate::monitors::broken_property::Tally;

#[derive(Default)]
pub(super) struct Walked {
    pub run: Run,
    pub reached: Reached,
    /// One for each property.
    pub tallies: Vec<Tally>,
    /// The ids of the earlier run's findings that their steps no longer show.
    pub gone: Vec<String>,
    /// What the clock showed when the search ended.
    pub search_time: Duration,
}

impl Walked {
    pub fn add_tallies(&mut self, tallies: Vec<Tally>) {
        self.tallies.resize_with(self.tallies.len().max(tallies.len()), Tally::default);
        for (ours, theirs) in self.tallies.iter_mut().zip(tallies) {
            ours.merge(theirs);
        }
    }
}
