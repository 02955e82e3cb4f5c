//! The monitors that take steps of their own during one walk.

use fastrand::Rng;

use super::campaign::Campaign;
use super::scripts::Scripts;
use crate::error::Result;
use crate::monitor::{Cue, Halt, Host, Monitor, Probe, Scope, Subject, Tries};
use crate::monitors::Kind;
use crate::monitors::broken_property::{BrokenProperty, Tally};

pub(super) struct Provokers {
    properties: BrokenProperty,
    others: Vec<Box<dyn Monitor>>,
    random: Rng,
    tries: Tries,
}

impl Provokers {
    pub fn new(campaign: &Campaign, scripts: &Scripts, host: Host, random: Rng) -> Self {
        // The steps of a monitor that is silenced may still bring out a crash.
        let provokes = |kind: &&Kind| {
            (kind.about().scope == Scope::Exploring || campaign.rules.has(**kind))
                && host.can_run(kind.about())
                && !campaign.options.uniform
        };
        let properties = scripts.properties.iter().map(|(property, _)| property.clone());
        Self {
            properties: BrokenProperty::new(properties.collect()),
            others: Kind::ALL.iter().filter(provokes).map(|kind| kind.monitor()).collect(),
            random,
            tries: Tries::default(),
        }
    }

    /// Tells each monitor of `cue`. The explorer `is_free` unless it is in the middle of something.
    pub fn cue(&mut self, cue: Cue<'_>, is_free: bool, subject: &mut dyn Subject) -> Result<()> {
        let mut probe = Probe::new(subject, &mut self.random, &mut self.tries, is_free);
        Halt::error(self.properties.provoke(cue, &mut probe))?;
        self.others.iter_mut().try_for_each(|monitor| Halt::error(monitor.provoke(cue, &mut probe)))
    }

    /// What came of the tries of each property.
    pub fn tallies(self) -> Vec<Tally> {
        self.properties.tallies
    }
}
