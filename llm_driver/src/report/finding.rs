//! One bug, and the way to it.

use llm_schema::{Action, Source, stable_hash};
use serde::{Deserialize, Serialize};

use super::{Case, Cause, Evidence, Folder, Kind, Review, Severity};
use crate::secrets;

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
    /// Whether the app may well mean it. A lead is never confirmed, and fails no run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lead: bool,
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
    /// What a replay of its steps showed.
    #[serde(default, skip_serializing_if = "Evidence::is_empty")]
    pub evidence: Evidence,
}

/// Findings that are known, and why they may stay.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Silence {
    pub rule: Option<Kind>,
    /// A finding's id, or the name of its trace without the extension.
    pub finding: Option<String>,
    pub reason: String,
}

impl Finding {
    /// An unconfirmed finding, as severe as its kind usually is.
    pub(crate) fn new(kind: Kind, title: impl Into<String>, steps: Vec<String>) -> Self {
        let title = title.into();
        Self {
            id: id(kind, &title, "", &steps),
            kind,
            title,
            severity: kind.severity(),
            confirmed: false,
            lead: false,
            steps,
            source: None,
            count: 1,
            cases: Vec::new(),
            review: None,
            shrunk_from: None,
            silenced: None,
            trace: None,
            screenshot: None,
            evidence: Evidence::default(),
        }
    }

    /// Points at `source`. If that is where the fault lies, a `line` hash tells the finding from
    /// others with the same title in the same file.
    pub(crate) fn at(mut self, source: &Source, line: impl FnOnce() -> u32) -> Self {
        self.id = id(self.kind, &self.title, &source.file, &self.steps);
        if self.kind.has_own_source() {
            self.id += &format!(".{:04x}", line() >> 16);
        }
        self.source = Some(source.to_string());
        self
    }

    /// Whether it fails a run that tolerates what is less severe than `fail_on`.
    pub fn fails(&self, fail_on: Severity) -> bool {
        self.confirmed && self.silenced.is_none() && self.severity >= fail_on
    }

    /// What a correct app would have done, and what this one did.
    pub(super) fn expected_and_actual(&self) -> (String, &str) {
        let last_step = self.steps.last().filter(|_| self.kind.ends_in_check());
        let foreseen = self.evidence.frames.last().map(|frame| &frame.expectation);

        match (last_step, foreseen.filter(|it| self.kind == Kind::ModelNote && !it.is_empty())) {
            (Some(step), _) => (
                step.clone(),
                self.title
                    .strip_prefix(step)
                    .unwrap_or(&self.title)
                    .trim()
                    .trim_start_matches("failed: "),
            ),
            (_, Some(foreseen)) => (foreseen.clone(), &self.title),
            _ => (self.kind.expectation().to_owned(), &self.title),
        }
    }

    pub(super) fn is_from(&self, case: &Case) -> bool {
        self.cases.is_empty() || self.cases.contains(&case.name)
    }

    /// Whether its review has kept it from being confirmed.
    pub fn is_rejected(&self) -> bool {
        !self.confirmed && self.review.as_ref().is_some_and(|it| it.cause != Cause::AppBug)
    }

    /// Whether both are one bug, seen twice in one run.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        fn words(title: &str) -> impl Iterator<Item = String> {
            title.trim_end_matches(['.', '!', ' ']).split_whitespace().map(str::to_lowercase)
        }
        let is_same_place =
            self.kind.has_own_source() && self.source.is_some() && self.source == other.source;
        (self.kind == Kind::FailedCheck || is_same_place) && self.id == other.id
            || self.kind == other.kind
                && words(&self.title).eq(words(&other.title))
                && (self.source == other.source || !self.kind.has_own_source())
    }

    /// Whether both are one bug, seen in two runs. An id with no line hash stands for any line.
    pub(super) fn is_still(&self, other: &Self) -> bool {
        [self.id.as_str(), self.id_in_file()].contains(&other.id.as_str())
            || self.id == other.id_in_file()
            || self.kind == Kind::Crash
                && other.kind == Kind::Crash
                && self.source.is_some()
                && self.source == other.source
    }

    /// Its id without the hash of its line.
    pub(crate) fn id_in_file(&self) -> &str {
        self.id.split('.').next().unwrap_or_default()
    }

    /// Whether code has said the same of the same place but for its numbers, as another seed will.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        // An id starts with the kind, a hyphen and six digits.
        let stem = |it: &Self| it.id.get(..self.kind.to_string().len() + 7).map(String::from);
        self.kind != Kind::ModelNote && self.source == other.source && stem(self) == stem(other)
    }

    /// Where its file with this `extension` belongs, as a path from the report's folder.
    pub(crate) fn file(&self, extension: &str) -> String {
        format!("{}/{}.{extension}", Folder::FINDINGS, self.file_stem())
    }

    fn file_stem(&self) -> String {
        // The id may be from a report that anybody wrote.
        self.id.replace(|c: char| !c.is_ascii_alphanumeric(), "-")
    }

    /// Takes in another sighting, keeping the evidence of the surer or else the graver of the two.
    pub(super) fn absorb(&mut self, mut other: Self) {
        let (count, mut cases) = (self.count + other.count, std::mem::take(&mut self.cases));
        let mut more = std::mem::take(&mut other.cases);
        more.retain(|case| !cases.contains(case));

        // The first case is the one that the steps are from.
        if (other.confirmed, other.severity) > (self.confirmed, self.severity) {
            *self = Self { id: std::mem::take(&mut self.id), ..other };
            std::mem::swap(&mut cases, &mut more);
        }
        cases.append(&mut more);
        (self.count, self.cases) = (count, cases);
    }
}

impl Silence {
    pub fn covers(&self, finding: &Finding) -> bool {
        let is_its = |id| [&finding.id, finding.id_in_file(), &finding.file_stem()].contains(&id);
        self.rule == Some(finding.kind) || self.finding.as_deref().is_some_and(is_its)
    }
}

/// The kind, and a hash of the title and the file that leaves out numbers, as they come and go.
/// A check is often about a number, so a failed one goes by its actions and itself instead.
fn id(kind: Kind, title: &str, file: &str, steps: &[String]) -> String {
    let mut text = String::new();
    if let (Kind::FailedCheck, [before @ .., last]) = (kind, steps) {
        let is_action = |step: &&String| !matches!(step.parse(), Ok(Action::Expect(_)));
        text.extend(before.iter().filter(is_action).chain([last]).map(|step| secrets::mask(step)));
    } else {
        text.extend(
            title.chars().chain(file.chars()).filter(|c| c.is_ascii_alphabetic() || !c.is_ascii()),
        );
    }
    format!("{kind}-{:06x}", stable_hash(text) >> 8)
}
