//! A property, as a person or a model has written it.

use llm_schema::{Action, Check};

use super::Origin;

/// Steps whose checks must hold from any state in which the `when` checks do.
#[derive(Debug, Clone)]
pub struct Property {
    pub title: String,
    /// With none, it applies to a fresh app alone.
    pub when: Vec<Check>,
    pub steps: Vec<Action>,
    /// [`Origin::Invariant`] if a person wrote it, and [`Origin::ModelNote`] if a model has just.
    pub origin: Origin,
}

impl Property {
    /// Whether it only reads the screen.
    pub fn is_invariant(&self) -> bool {
        self.steps.iter().all(|step| match step.check() {
            Some(check) => !matches!(check, Check::World(..)),
            None => matches!(step, Action::Let(..)),
        })
    }
}
