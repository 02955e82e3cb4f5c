//! The app does something other than its base. That takes both, so the engine's twin looks for it.

use crate::monitor::{About, Monitor, Needs, Reads, Scope, Sightings, Transition};

#[derive(Default)]
pub struct Difference;

impl Monitor for Difference {
    fn about() -> About {
        About {
            scope: Scope::Comparing,
            reads: Reads::Step,
            needs: Needs { base: true, ..Needs::NOTHING },
            ..About::rule("The app behaves as its base does.")
        }
    }

    fn observe(&mut self, _: &Transition<'_>, _: &mut Sightings) {}
}
