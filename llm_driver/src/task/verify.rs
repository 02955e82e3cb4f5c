//! Replays each candidate in a fresh process, and has a model that knows nothing else review it.

use std::sync::PoisonError;

use llm_schema::{Format, Outcome, Status};
use minijinja::context;
use serde::Deserialize;
use serde_json::json;

use super::counsel::{Counsel, Question};
use super::evidence::{Candidate, Standing};
use super::{Error, Journal};
use crate::Session;
use crate::error::last_output;
use crate::report::{Cause, Finding, Kind, Review, Severity};

/// How many of the last steps the reviewer sees the outcomes of.
const MOST_STEPS: usize = 30;

pub(super) struct Verifier<'a, 'b> {
    /// What the tester was to do.
    pub goal: &'a str,
    pub counsel: Option<&'a Counsel>,
    pub session: &'a mut Session,
    pub journal: &'a mut Journal<'b>,
}

#[derive(Deserialize)]
struct Answer {
    #[serde(flatten)]
    review: Review,
    #[serde(default)]
    severity: Severity,
    #[serde(default)]
    same_as: usize,
}

impl Verifier<'_, '_> {
    pub fn verify(&mut self, candidate: &mut Candidate) {
        let Candidate { finding, standing, .. } = candidate;
        if finding.kind == Kind::ModelNote && self.counsel.is_none() {
            return;
        }
        // An app that cannot be started again says nothing about the finding either way.
        let Ok(outcomes) = self.replay(&finding.steps) else { return };
        if !recurs(finding, &outcomes) {
            candidate.is_elusive = true;
            return;
        }

        // Without a second opinion, what code has seen stands and a model's word does not.
        if let Some(counsel) = self.counsel
            && let Err(error) = self.review(counsel, finding, &outcomes)
        {
            self.journal.remark(&self.session.redact(&format!("There is no review: {error}")));
        }
        let cause = finding.review.as_ref().map(|review| review.cause);
        finding.confirmed = match standing {
            Standing::Firm => true,
            Standing::Proposed => cause.is_none_or(|cause| cause == Cause::AppBug),
            Standing::Lead => cause == Some(Cause::AppBug),
        };
    }

    /// The first look, and the outcome of each step up to one that is not carried out.
    fn replay(&mut self, steps: &[String]) -> Result<Vec<Outcome>, crate::Error> {
        let mut outcomes = vec![self.session.restart()?];
        for step in steps {
            if outcomes.last().is_some_and(|last| last.status == Status::Done) {
                outcomes.push(self.session.act(step)?);
            }
        }
        Ok(outcomes)
    }

    fn review(
        &mut self,
        counsel: &Counsel,
        finding: &mut Finding,
        outcomes: &[Outcome],
    ) -> Result<(), Error> {
        let reviewed = || counsel.reviewed.lock().unwrap_or_else(PoisonError::into_inner);
        let mut known = reviewed().clone();
        if let Some(same) = known.iter().find(|it| it.is_same(finding) && it.steps == finding.steps)
        {
            (finding.review, finding.severity) = (same.review.clone(), same.severity);
            return Ok(());
        }
        known.retain(|it| it.review.as_ref().is_some_and(|review| review.cause == Cause::AppBug));

        let question = self.question(finding, outcomes, &known);
        let Some(Answer { review, severity, same_as }) =
            counsel.answer(question, self.session, self.journal)?
        else {
            return Ok(());
        };

        if finding.kind == Kind::ModelNote {
            finding.severity = severity;
            let original = same_as.checked_sub(1).and_then(|place| known.get(place));
            if let Some(original) = original.filter(|_| review.cause == Cause::AppBug) {
                *finding = Finding { count: finding.count, ..original.clone() };
                return Ok(());
            }
        }
        finding.review = Some(review);
        reviewed().push(finding.clone());
        Ok(())
    }

    fn question(&self, finding: &Finding, outcomes: &[Outcome], known: &[Finding]) -> Question {
        let screen = |outcome: &Outcome| outcome.screen.text(Format::Outline);
        let last_change = outcomes.iter().rposition(|outcome| !outcome.changes.is_empty());
        let shown = &outcomes[outcomes.len().saturating_sub(MOST_STEPS).max(1)..];

        let context = context! {
            goal => self.goal,
            is_note => finding.kind == Kind::ModelNote,
            claim => finding.title,
            source => finding.source,
            earlier => finding.steps[..finding.steps.len() - shown.len()],
            steps => shown.iter().map(|it| format!("{}: {it}", it.action)).collect::<Vec<_>>(),
            before => last_change.and_then(|place| place.checked_sub(1)).map(|it| screen(&outcomes[it])),
            screen => outcomes.last().map(screen),
            output => last_output(&self.session.output()).trim_start(),
            known => known.iter().map(|it| &it.title).collect::<Vec<_>>(),
        };
        let fields = json!({
            "reason": { "type": "string" },
            "cause": { "type": "string", "enum": ["app-bug", "test-bug", "environment"] },
            "severity": { "type": "string", "enum": ["minor", "major", "blocker"] },
            "same_as": { "type": "integer" },
            "next_step": { "type": "string" },
        });
        Question { name: "verify", context, fields }
    }
}

/// Whether a replay has come to the same end. For a note, that is to have got there at all.
fn recurs(finding: &Finding, outcomes: &[Outcome]) -> bool {
    let is_refused =
        |last: &Outcome| matches!(last.status, Status::Refused(_) | Status::Invalid(_));

    outcomes.get(finding.steps.len()).is_some_and(|last| match finding.kind {
        Kind::ModelNote => last.status == Status::Done,
        Kind::FailedCheck if is_refused(last) => true,
        kind => Finding::of(last, &[]).is_some_and(|again| again.kind == kind),
    })
}
