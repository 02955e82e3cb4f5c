//! Which monitors are on in a run.

use llm_schema::Check;

use crate::monitor::Scope;
use crate::monitors::Kind;
use crate::report::Silence;

/// What is watched for in a run, beside what [always](Scope::Always) is.
#[derive(Debug, Clone, Default)]
pub struct Rules {
    pub kinds: Vec<Kind>,
    /// The user's own invariants.
    pub always: Vec<Check>,
    pub silences: Vec<Silence>,
    /// Whether code picks the steps, so that any control may be used.
    pub is_exploring: bool,
}

impl Rules {
    /// Those of a task or a scenario.
    pub fn testing(always: &[Check], silences: &[Silence]) -> Self {
        let rules =
            Self { always: always.to_vec(), silences: silences.to_vec(), ..Self::default() };
        rules.with(Kind::of_scope(Scope::Testing))
    }

    pub fn exploring(self) -> Self {
        Self { is_exploring: true, ..self.with(Kind::of_scope(Scope::Exploring)) }
    }

    pub fn auditing(self) -> Self {
        self.with(Kind::of_scope(Scope::Audit))
    }

    /// Those under which the steps of a finding of this `kind` show it as they did.
    pub fn replaying(kind: Option<Kind>) -> Self {
        Self::testing(&[], &[]).with(Kind::of_scope(Scope::Exploring).chain(kind))
    }

    /// The same invariants, and nothing else.
    pub fn invariants(&self) -> Self {
        Self { always: self.always.clone(), ..Self::default() }
    }

    /// Also looks for those of these `kinds` that are not silenced.
    pub fn with(mut self, kinds: impl IntoIterator<Item = Kind>) -> Self {
        let is_on = |kind: &Kind| self.silences.iter().all(|silence| silence.rule != Some(*kind));
        self.kinds.extend(kinds.into_iter().filter(is_on));
        self
    }

    /// The kinds whose monitors are off.
    pub fn off(&self) -> Vec<Kind> {
        Kind::ALL
            .iter()
            .copied()
            .filter(|&kind| !self.has(kind) && kind != Kind::Difference)
            .collect()
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.kinds.contains(&kind) || kind.about().scope == Scope::Always
    }
}
