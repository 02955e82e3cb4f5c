//! A sighting that has shown again, and what its monitor makes of that.

use llm_schema::{Action, Node, Outcome};

use super::{Lab, Replay, Sighting};
use crate::error::Result;
use crate::record::Step;

/// A sighting that has shown again in a fresh process.
pub struct Recurrence<'a> {
    pub sighting: &'a Sighting,
    /// The fewest steps that are known to show it.
    pub steps: &'a [Action],
    /// What came of the last of them.
    pub outcome: &'a Outcome,
    /// The launches in which it was first seen.
    pub ways: &'a [Way],
    /// Whether controls may be used that the user's own steps left alone.
    pub may_try_controls: bool,
    pub lab: &'a dyn Lab,
}

/// The steps of one launch, and after how many of them a sighting was made.
#[derive(Debug, Clone)]
pub struct Way {
    pub steps: Vec<Step>,
    pub length: usize,
}

/// What a sighting amounts to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Judgement {
    /// No correct app shows this.
    Proof,
    /// The app may mean it. It is listed, and fails no run.
    Lead,
    /// The replays have shown that nothing is wrong.
    Cleared,
}

impl Recurrence<'_> {
    /// What the monitor took it for when it saw it.
    pub fn as_seen(&self) -> Judgement {
        Judgement::proof_if(!self.sighting.is_lead)
    }

    pub fn node(&self) -> Option<&Node> {
        self.sighting.node.as_deref()
    }

    /// Takes its steps and then `more`, in a fresh launch.
    pub fn replay_with(&self, more: &[Action]) -> Result<Replay> {
        self.lab.replay(&[self.steps, more].concat())
    }
}

impl Judgement {
    pub fn proof_if(is_proven: bool) -> Self {
        if is_proven { Self::Proof } else { Self::Lead }
    }
}
