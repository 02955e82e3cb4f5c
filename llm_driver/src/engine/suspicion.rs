//! A sighting, with its kind and with who says so.

use std::fmt::Display;
use std::hash::Hash;

use llm_schema::Action;

use crate::fingerprint::hash;
use crate::monitor::{Origin, Sighting};
use crate::monitors::Kind;

#[derive(Debug, Clone)]
pub struct Suspicion {
    pub kind: Kind,
    pub origin: Origin,
    pub sighting: Sighting,
}

impl Suspicion {
    /// Something that no monitor has seen, such as what a model claims.
    pub fn new(kind: Kind, origin: Origin, key: impl Hash, title: impl Display) -> Self {
        Self { kind, origin, sighting: Sighting::new(key, title) }
    }

    /// What the monitor of this `kind` has seen.
    pub fn of(kind: Kind, sighting: Sighting) -> Self {
        let origin =
            sighting.property.as_ref().map_or(kind.about().origin, |property| property.origin);
        Self { kind, origin, sighting }
    }

    /// The same, shown by a step that did not go through.
    pub fn ending_with(mut self, step: Option<Action>) -> Self {
        self.sighting.last_step = step;
        self
    }

    /// Equal for all sightings of one fault. Leads get their own, so that a later proof of the
    /// same fault is not merged into one.
    pub fn cause(&self) -> u64 {
        hash((self.kind, self.sighting.key, self.sighting.is_lead))
    }

    /// As [`cause`](Self::cause), be it a lead or not.
    pub fn fault(&self) -> u64 {
        hash((self.kind, self.sighting.key))
    }

    pub fn title(&self) -> &str {
        &self.sighting.title
    }

    /// Whether code looks for it on any screen, so that other steps may show it as well.
    pub fn is_watched(&self) -> bool {
        matches!(self.origin, Origin::Rule | Origin::Invariant) || self.sighting.property.is_some()
    }
}
