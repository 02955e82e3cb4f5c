//! The monitors that take steps of their own during a search.

use fastrand::Rng;

use crate::engine::Rules;
use crate::error::Result;
use crate::monitor::{Cue, Halt, Host, Monitor, Probe, Property, Scope, Subject, Tries};
use crate::monitors::Kind;
use crate::monitors::broken_property::{BrokenProperty, Tally};

/// They serve one launch at a time, and keep their state for the next.
pub struct Provokers {
    properties: BrokenProperty,
    others: Vec<Box<dyn Monitor>>,
    random: Rng,
}

/// Who may start an experiment now.
#[derive(Clone, Copy)]
pub(super) struct Leave {
    pub properties: bool,
    pub monitors: bool,
}

impl Provokers {
    /// With no `rules`, only properties take steps.
    pub fn new(rules: Option<&Rules>, host: Host, random: Rng) -> Self {
        // The steps of a monitor that is silenced may still bring out a crash.
        let provokes = |kind: &&Kind| {
            rules.is_some_and(|rules| kind.about().scope == Scope::Exploring || rules.has(**kind))
                && host.can_run(kind.about())
        };
        Self {
            properties: BrokenProperty::default(),
            others: Kind::ALL.iter().filter(provokes).map(|kind| kind.monitor()).collect(),
            random,
        }
    }

    pub fn add(&mut self, property: Property) {
        self.properties.add(property);
    }

    /// How many properties it has.
    pub fn properties(&self) -> usize {
        self.properties.tallies.len()
    }

    /// Tells each monitor of `cue`. The result is whether any but a property has taken steps.
    pub(super) fn cue(
        &mut self,
        cue: Cue<'_>,
        leave: Leave,
        tries: &mut Tries,
        subject: &mut dyn Subject,
    ) -> Result<bool> {
        let mut probe = Probe::new(subject, &mut self.random, tries, leave.properties);
        Halt::error(self.properties.provoke(cue, &mut probe))?;

        let steps = probe.subject.steps().len();
        probe.may_interrupt = leave.monitors;
        self.others
            .iter_mut()
            .try_for_each(|monitor| Halt::error(monitor.provoke(cue, &mut probe)))?;
        Ok(probe.subject.steps().len() > steps)
    }

    /// What came of the tries of each property.
    pub fn tallies(self) -> Vec<Tally> {
        self.properties.tallies
    }
}
