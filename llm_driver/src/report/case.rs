//! One goal or scenario, and how it ended.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Kind, Stats, Verdict};

/// One goal, or one scenario under one combination of settings, and how it ended.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Case {
    /// The goal, or the scenario's title with its settings: `Paying [dark, small]`.
    pub name: String,
    /// How it ended.
    pub status: Verdict,
    /// Why it ended so.
    pub reason: String,
    /// The actions that were carried out and the checks that were decided, as action strings.
    pub steps: Vec<String>,
    /// Where the scenario is written: `scenarios/cart.md:12`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The scenario's tags.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// The names of the settings that it ran under.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sweep: Vec<String>,
    /// Where the scenario's steps came from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub played: Option<Played>,
    /// How each bullet of the scenario fared.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bullets: Vec<Bullet>,
    /// How a scenario would have ended without its `recoveries`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_attempt: Option<Verdict>,
    /// Each step that was healed, and each attempt that was made again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub recoveries: Vec<String>,
    /// With `--mutate`, the steps whose effect no check would miss.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unnoticed: Vec<String>,
    /// The monitors that could not run, so that the case says nothing about their kinds of bug.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unchecked: Vec<Unchecked>,
    /// What the sandbox blocked or kept private, each with the flag that allows it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sandbox: Vec<String>,
    /// What this case alone cost, if the run has others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stats: Option<Stats>,
}

/// A monitor that could not run in a case.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Unchecked {
    /// The kind of bug that it looks for.
    pub kind: Kind,
    /// Why it could not run: `it needs the headless host`.
    pub reason: String,
}

/// Where a scenario's steps came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Played {
    /// The scenario spells them out.
    AsWritten,
    /// A model worked them out in this run.
    Recorded,
    /// They were in a trace.
    Replayed,
    /// They were in a trace, and some needed a new target.
    Healed,
}

/// One bullet of a scenario.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bullet {
    /// What it says.
    pub text: String,
    /// Whether it held. One that was not reached is undecided.
    pub status: Verdict,
    /// Why it did not hold.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// The checks that held for it.
    pub checks: Vec<String>,
    /// Whether it rests on a model's judgement.
    pub model_judged: bool,
}

impl Unchecked {
    /// One line for each reason among `cases`: `clipped, overlap: it needs the headless host`.
    pub(super) fn lines<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Vec<String> {
        let mut by_reason: BTreeMap<&str, BTreeSet<Kind>> = BTreeMap::new();
        for Self { kind, reason } in cases.into_iter().flat_map(|case| &case.unchecked) {
            by_reason.entry(reason).or_default().insert(*kind);
        }
        let line = |(reason, kinds): (&str, BTreeSet<Kind>)| {
            let kinds: Vec<_> = kinds.iter().map(Kind::to_string).collect();
            format!("{}: {reason}", kinds.join(", "))
        };
        by_reason.into_iter().map(line).collect()
    }
}

impl Bullet {
    pub(crate) fn new(text: String, status: Verdict) -> Self {
        Self { text, status, reason: String::new(), checks: Vec::new(), model_judged: false }
    }
}

impl Case {
    pub(crate) fn new(name: impl Into<String>, status: Verdict, reason: impl Into<String>) -> Self {
        Self { name: name.into(), status, reason: reason.into(), ..Self::default() }
    }

    /// A case that has yet to end.
    pub(crate) fn unfinished(name: impl Into<String>) -> Self {
        Self::new(name, Verdict::Undecided, "the run did not finish")
    }

    /// The texts of its bullets that have this `status`.
    pub(super) fn bullets_with(&self, status: Verdict) -> impl Iterator<Item = &str> {
        let bullets = self.bullets.iter().filter(move |bullet| bullet.status == status);
        bullets.map(|bullet| bullet.text.as_str())
    }

    /// Whether any of its bullets rests on a model's judgement.
    pub fn is_model_judged(&self) -> bool {
        self.bullets.iter().any(|bullet| bullet.model_judged)
    }
}
