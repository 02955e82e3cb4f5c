//! One bug, and the way to it.

use std::fmt;

use clap::ValueEnum;
use llm_schema::{Ending, Outcome, Source, Status};
use serde::{Deserialize, Serialize};

use super::{Cause, Review};
use crate::digest;

/// One bug, and the way to it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// Names it in a config file. It outlasts edits that only move its line.
    pub id: String,
    /// What sort of bug it is.
    pub kind: Kind,
    /// What is wrong.
    pub title: String,
    /// How much it matters.
    pub severity: Severity,
    /// Whether it showed again on a replay in a fresh process, and, if it rests on a model's word,
    /// whether the `review` agrees.
    pub confirmed: bool,
    /// The action strings that lead to it, which run under `llm-driver do`.
    pub steps: Vec<String>,
    /// Where the app panicked, or else built the control that was last acted on: `src/cart.rs:41`.
    pub source: Option<String>,
    /// How often it was seen.
    pub count: usize,
    /// The names of the cases that showed it, if the run has several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cases: Vec<String>,
    /// A model's second opinion.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub review: Option<Review>,
    /// How many steps had led to it before they were shrunk, if that made them fewer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shrunk_from: Option<usize>,
    /// Why it may stay, if the config file says so. It then fails no run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub silenced: Option<String>,
    /// The trace of its steps, as a path from the report's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trace: Option<String>,
    /// The picture of the window after its steps, as a path from the report's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub screenshot: Option<String>,
}

/// What sort of bug a [`Finding`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// The app panicked, was killed, or exited with an error status.
    Crash,
    /// The app stopped answering.
    Hang,
    /// An `expect` did not hold.
    FailedCheck,
    /// A control is enabled, yet had no effect in any state that was tried.
    DeadControl,
    /// A control under a dialog takes input.
    ClickThrough,
    /// A control lies where the pointer cannot get to.
    Unreachable,
    /// A widget has no room, or too little for its label.
    Squeezed,
    /// A part of a text is cut off.
    Clipped,
    /// Two texts are drawn over each other.
    Overlap,
    /// A text shows `NaN`, `Some(…)`, `{}` or an icon that no font has.
    GarbledText,
    /// A model says that something is wrong.
    ModelNote,
    /// Nothing says what a control is for.
    Unlabelled,
    /// A text can hardly be told from its background.
    LowContrast,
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
            Kind::Unlabelled | Kind::LowContrast => Severity::Minor,
            _ => Severity::Major,
        };
        let title = title.into();
        Self {
            id: id(kind, &title, "", &steps),
            kind,
            title,
            severity,
            confirmed: false,
            steps,
            source: None,
            count: 1,
            cases: Vec::new(),
            review: None,
            shrunk_from: None,
            silenced: None,
            trace: None,
            screenshot: None,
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
        if let Some(source) = source.filter(|_| self.source.is_none()) {
            self.id = id(self.kind, &self.title, &source.file, &self.steps);
            self.source = Some(source.to_string());
        }
        self
    }

    /// Whether it fails a run that tolerates what is less severe than `fail_on`.
    pub fn fails(&self, fail_on: Severity) -> bool {
        self.confirmed && self.silenced.is_none() && self.severity >= fail_on
    }

    /// Whether its review has kept it from being confirmed.
    pub fn is_rejected(&self) -> bool {
        !self.confirmed && self.review.as_ref().is_some_and(|it| it.cause != Cause::AppBug)
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        fn words(title: &str) -> impl Iterator<Item = String> {
            title.trim_end_matches(['.', '!', ' ']).split_whitespace().map(str::to_lowercase)
        }
        let is_same_check = self.kind == Kind::FailedCheck && self.id == other.id;
        is_same_check || self.kind == other.kind && words(&self.title).eq(words(&other.title))
    }

    /// Takes in another sighting, keeping the better evidence of the two.
    pub(super) fn absorb(&mut self, mut other: Self) {
        let (count, mut cases) = (self.count + other.count, std::mem::take(&mut self.cases));
        other.cases.retain(|case| !cases.contains(case));
        cases.append(&mut other.cases);

        if other.confirmed && !self.confirmed {
            *self = other;
        }
        (self.count, self.cases) = (count, cases);
    }
}

/// The kind, and a digest of the title and the file that leaves out numbers, as they come and go.
/// A check is often about a number, so a failed one goes by its steps instead.
fn id(kind: Kind, title: &str, file: &str, steps: &[String]) -> String {
    let is_lasting = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    let digest = match kind {
        Kind::FailedCheck => digest::stable(steps.concat().bytes()),
        _ => digest::stable(title.bytes().chain(file.bytes()).filter(is_lasting)),
    };
    format!("{kind}-{:06x}", digest >> 8)
}

impl std::str::FromStr for Kind {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        serde_json::from_value(name.to_lowercase().into()).map_err(|error| error.to_string())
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
