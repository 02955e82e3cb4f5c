//! One bug, and the way to it.

use std::fmt;

use clap::ValueEnum;
use llm_schema::{Ending, Outcome, Source, Status};
use serde::{Deserialize, Serialize};

/// One bug, and the way to it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// What sort of bug it is.
    pub kind: Kind,
    /// What is wrong.
    pub title: String,
    /// How much it matters.
    pub severity: Severity,
    /// Whether code saw it again, on replaying the steps in a fresh process.
    pub confirmed: bool,
    /// The action strings that lead to it, which run under `llm-driver do`.
    pub steps: Vec<String>,
    /// Where the app panicked, or else built the control that was last acted on: `src/cart.rs:41`.
    pub source: Option<String>,
    /// How often it was seen.
    pub count: usize,
}

/// What sort of bug a [`Finding`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// The app panicked, was killed, or exited with an error status.
    Crash,
    /// The app stopped answering.
    Hang,
    /// An `expect` did not hold.
    FailedCheck,
    /// A model says that something is wrong.
    ModelNote,
}

/// How much a [`Finding`] matters.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// A blemish
    Minor,
    /// Something does not work
    #[default]
    Major,
    /// The app cannot be used any further
    Blocker,
}

impl Finding {
    /// An unconfirmed finding, as severe as its kind usually is.
    pub fn new(kind: Kind, title: impl Into<String>, steps: Vec<String>) -> Self {
        let severity = match kind {
            Kind::Crash | Kind::Hang => Severity::Blocker,
            Kind::FailedCheck | Kind::ModelNote => Severity::Major,
        };
        Self {
            kind,
            title: title.into(),
            severity,
            confirmed: false,
            steps,
            source: None,
            count: 1,
        }
    }

    /// The crash, hang or failed check in `outcome`, if there is one. `steps` end with its action.
    pub fn of(outcome: &Outcome, steps: &[String]) -> Option<Self> {
        let (kind, source) = match &outcome.status {
            Status::Failed(_) => (Kind::FailedCheck, None),
            Status::Ended(Ending::Exited { code: 0 }) => return None,
            Status::Ended(Ending::Hung { .. }) => (Kind::Hang, None),
            Status::Ended(Ending::Crashed { source, .. }) => (Kind::Crash, source.as_ref()),
            Status::Ended(_) => (Kind::Crash, None),
            _ => return None,
        };
        let title = match kind {
            Kind::FailedCheck => format!("{} {}", outcome.action, outcome.status),
            _ => outcome.status.to_string(),
        };
        Some(Self::new(kind, title, steps.to_vec()).at(source.or(outcome.source.as_ref())))
    }

    /// Points at `source`, unless it points somewhere already.
    pub fn at(mut self, source: Option<&Source>) -> Self {
        self.source = self.source.or_else(|| source.map(Source::to_string));
        self
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        fn words(title: &str) -> impl Iterator<Item = String> {
            title.trim_end_matches(['.', '!', ' ']).split_whitespace().map(str::to_lowercase)
        }
        self.kind == other.kind && words(&self.title).eq(words(&other.title))
    }

    /// Takes in another sighting, keeping the better evidence of the two.
    pub(super) fn absorb(&mut self, other: Self) {
        let count = self.count + other.count;
        if other.confirmed && !self.confirmed {
            *self = other;
        }
        self.count = count;
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
