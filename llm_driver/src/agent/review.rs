//! Has a model that knows nothing else review the replay of a finding.

use std::sync::PoisonError;
use std::time::Instant;

use llm_schema::Format;
use minijinja::context;
use serde::Deserialize;
use serde_json::json;

use super::client::{ModelClient, Question};
use crate::engine::{Player, Record, Verified};
use crate::error::Result;
use crate::report::{Cause, Finding, Kind, Review, Severity};
use crate::rules::Origin;
use crate::text::{brief, last_output};

/// How many of the last steps the reviewer sees the outcomes of.
const MOST_STEPS: usize = 30;

#[derive(Deserialize)]
struct Answer {
    #[serde(flatten)]
    review: Review,
    #[serde(default)]
    severity: Severity,
    #[serde(default)]
    same_as: usize,
}

impl ModelClient {
    /// Reviews a finding that has recurred in `player`, on the way to `goal`. Without a review, what
    /// code has seen stands and a model's word does not.
    pub(super) fn review(
        &self,
        verified: &mut Verified,
        player: &mut Player,
        goal: &str,
        deadline: Option<Instant>,
    ) -> Result<()> {
        let finding = &mut verified.finding;
        let reviewed = || self.reviewed.lock().unwrap_or_else(PoisonError::into_inner);
        let mut known = reviewed().clone();

        if let Some(same) = known.iter().find(|it| it.is_same(finding) && it.steps == finding.steps)
        {
            finding.review.clone_from(&same.review);
            finding.severity = same.severity;
        } else {
            known.retain(|it| it.review.as_ref().is_some_and(|it| it.cause == Cause::AppBug));
            let question = Question { deadline, ..question(finding, player, goal, &known) };
            let Some(Answer { review, severity, same_as }) = self.answer(question, player)? else {
                return Ok(());
            };

            let original = same_as.checked_sub(1).and_then(|index| known.get(index));
            match original
                .filter(|_| finding.kind == Kind::ModelNote && review.cause == Cause::AppBug)
            {
                Some(original) => *finding = Finding { count: finding.count, ..original.clone() },
                None => {
                    if finding.kind == Kind::ModelNote {
                        finding.severity = severity;
                    }
                    finding.review = Some(Review {
                        reason: brief(&review.reason),
                        next_step: brief(&review.next_step),
                        ..review
                    });
                    reviewed().push(finding.clone());
                }
            }
        }
        if matches!(verified.origin, Origin::ModelCheck | Origin::ModelClaim | Origin::ModelNote) {
            finding.confirmed = finding.review.as_ref().is_some_and(|it| it.cause == Cause::AppBug);
        }
        Ok(())
    }
}

fn question(finding: &Finding, player: &Player, goal: &str, known: &[Finding]) -> Question {
    let screen = |record: &Record| record.outcome.screen.text(Format::Outline);
    let last_change = player.history.iter().rposition(|it| !it.outcome.changes.is_empty());
    let steps: Vec<_> =
        player.history.iter().filter(|it| it.action.is_some()).map(|it| &it.outcome).collect();
    let (earlier, shown) = steps.split_at(steps.len().saturating_sub(MOST_STEPS));

    let context = context! {
        goal,
        is_note => finding.kind == Kind::ModelNote,
        claim => finding.title,
        source => finding.source,
        earlier => earlier.iter().map(|it| brief(&it.action)).collect::<Vec<_>>(),
        steps => shown.iter().map(|it| format!("{}: {it}", brief(&it.action))).collect::<Vec<_>>(),
        before => last_change.and_then(|index| index.checked_sub(1)).map(|it| screen(&player.history[it])),
        screen => screen(&player.last),
        output => last_output(&player.session.output()).trim_start(),
        known => known.iter().map(|it| &it.title).collect::<Vec<_>>(),
    };
    let fields = json!({
        "reason": { "type": "string" },
        "cause": { "type": "string", "enum": ["app-bug", "test-bug", "environment"] },
        "severity": { "type": "string", "enum": ["minor", "major", "blocker"] },
        "same_as": { "type": "integer" },
        "next_step": { "type": "string" },
    });
    Question { name: "verify", context, fields, deadline: None }
}
