//! A model says that something is wrong. Code cannot see that, so only a review confirms it.

use crate::monitor::{About, Monitor, Needs, Origin, Sightings, Transition};

#[derive(Default)]
pub struct ModelNote;

impl Monitor for ModelNote {
    fn about() -> About {
        About {
            needs: Needs { model: true, ..Needs::NOTHING },
            origin: Origin::ModelNote,
            ..About::invariant("The app does what its user would expect.")
        }
    }

    fn observe(&mut self, _: &Transition<'_>, _: &mut Sightings) {}
}
