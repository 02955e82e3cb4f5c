//! Has a model that knows nothing else review the replay of a finding.

use std::sync::PoisonError;
use std::time::Instant;

use llm_schema::Format;
use minijinja::context;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::json;

use super::client::{ModelClient, Question};
use super::prompts;
use crate::engine::{Author, Class, Player, Record, Verified};
use crate::error::Result;
use crate::fingerprint::text_hash;
use crate::monitor::Origin;
use crate::report::{Cause, Finding, Kind, Review, Severity};
use crate::text::{brief, last_output};

/// How many of the last steps the reviewer sees the outcomes of.
const MOST_STEPS: usize = 30;
const MOST_LOG_LINES: usize = 6;

/// Its numbers count from 1.
#[derive(Deserialize)]
struct Answer {
    #[serde(flatten)]
    review: Review,
    #[serde(default)]
    severity: Severity,
    #[serde(default)]
    same_as: usize,
    #[serde(default)]
    title: String,
    #[serde(default)]
    faulty_step: usize,
    #[serde(default)]
    needed_steps: Vec<usize>,
}

impl ModelClient {
    /// Reviews a finding that has recurred in `player`, on the way to `goal`, and that the tester
    /// has described in these `notes`. Without a review, what code has seen stands and a model's
    /// word does not.
    pub fn review(
        &self,
        verified: &mut Verified,
        player: &mut Player,
        goal: &str,
        notes: &[&str],
        deadline: Option<Instant>,
    ) -> Result<()> {
        let (finding, origin) = (&mut verified.finding, verified.origin);
        let reviewed = || self.reviewed.lock().unwrap_or_else(PoisonError::into_inner);
        let mut known = reviewed().clone();

        if let Some(same) = known.iter().find(|it| it.is_same(finding) && it.steps == finding.steps)
        {
            finding.review.clone_from(&same.review);
            finding.severity = same.severity;
        } else {
            known.retain(|it| it.review.as_ref().is_some_and(|it| it.cause == Cause::AppBug));
            let question = Question { deadline, ..question(finding, player, goal, notes, &known) };
            let Some(answer) = self.answer::<Answer>(question, player)? else { return Ok(()) };
            let Review { cause, reason, next_step } = &answer.review;
            let (is_bug, is_note) = (*cause == Cause::AppBug, origin == Origin::ModelNote);

            match answer.same_as.checked_sub(1).and_then(|index| known.get(index)) {
                Some(original) if is_note && is_bug => {
                    *finding = Finding { count: finding.count, ..original.clone() };
                }
                _ => {
                    if is_note || finding.lead && is_bug {
                        finding.severity = answer.severity;
                    }
                    finding.review = Some(Review {
                        cause: *cause,
                        reason: brief(reason),
                        next_step: brief(next_step),
                    });
                    if is_bug && is_note {
                        sharpen(finding, &answer, notes, player)?;
                    }
                    reviewed().push(finding.clone());
                    if is_bug && origin == Origin::ModelCheck {
                        sharpen(finding, &answer, notes, player)?;
                    }
                }
            }
        }
        if finding.lead
            || matches!(origin, Origin::ModelCheck | Origin::ModelClaim | Origin::ModelNote)
        {
            finding.confirmed = finding.review.as_ref().is_some_and(|it| it.cause == Cause::AppBug);
            finding.lead &= !finding.confirmed;
        }
        Ok(())
    }
}

/// Gives a model's finding a title in words, the source of the step that went wrong, and no more
/// steps than it needs. Code cannot drop steps by itself, as most checks fail without them too.
fn sharpen(finding: &mut Finding, answer: &Answer, notes: &[&str], player: &Player) -> Result<()> {
    let steps = steps(player);
    let faulty = answer.faulty_step.checked_sub(1).and_then(|index| steps.get(index));
    if let Some(source) = faulty.and_then(|step| step.outcome.source.as_ref()) {
        finding.source = Some(source.to_string());
    }

    let words: Vec<&str> = [answer.title.trim()]
        .into_iter()
        .filter(|it| !it.is_empty())
        .chain(notes.iter().copied())
        .collect();
    if finding.kind.ends_in_check() && !words.is_empty() {
        finding.title = format!("{}\n{}", brief(words.join("\n")), finding.title);
    }

    let is_needed = |(number, step): &(usize, &&Record)| match &answer.needed_steps[..] {
        _ if *number == steps.len() => true,
        [] => step.class != Class::Held,
        needed => needed.contains(number),
    };
    let kept = (1..).zip(&steps).filter(is_needed).flat_map(|(_, step)| &step.action);
    let kept: Vec<String> = kept.map(ToString::to_string).collect();
    if finding.kind == Kind::BrokenProperty
        || kept.len() >= finding.steps.len()
        || steps.len() != finding.steps.len()
    {
        return Ok(());
    }

    let mut replay = player.scratch()?;
    replay.play_all(&kept, Author::Borrowed)?;
    let (now, then) = (&replay.last, steps[steps.len() - 1]);
    let went_through = replay.history[..replay.history.len() - 1].iter().all(|it| it.class.is_ok());
    let ends_alike = now.outcome.status == then.outcome.status
        && (then.class == Class::Failed || now.outcome.screen.reads_as(&then.outcome.screen));
    if went_through && ends_alike {
        finding.shrunk_from = Some(std::mem::replace(&mut finding.steps, kept).len());
    }
    Ok(())
}

fn steps(player: &Player) -> Vec<&Record> {
    player.history.iter().filter(|it| it.action.is_some()).collect()
}

fn question(
    finding: &Finding,
    player: &Player,
    goal: &str,
    notes: &[&str],
    known: &[Finding],
) -> Question {
    let screen = |record: &Record| prompts::screen(&record.outcome.screen, Format::Outline);
    let last_change = player.history.iter().rposition(|it| !it.outcome.changes.is_empty());
    let steps: Vec<_> = steps(player).into_iter().map(|it| &it.outcome).collect();
    let (earlier, shown) = steps.split_at(steps.len().saturating_sub(MOST_STEPS));

    let context = context! {
        goal,
        notes,
        is_note => finding.kind == Kind::ModelNote,
        is_lead => finding.lead,
        claim => finding.title,
        source => finding.source,
        earlier => earlier.iter().map(|it| brief(&it.action)).collect::<Vec<_>>(),
        steps => shown.iter().map(|it| format!("{}: {it}", brief(&it.action))).collect::<Vec<_>>(),
        before => last_change.and_then(|index| index.checked_sub(1)).map(|it| screen(&player.history[it])),
        screen => screen(&player.last),
        output => last_output(&telling_output(player)).trim_start(),
        known => known.iter().map(|it| &it.title).collect::<Vec<_>>(),
    };
    let (text, number) = (json!({ "type": "string" }), json!({ "type": "integer" }));
    let fields = json!({
        "reason": text,
        "cause": { "type": "string", "enum": ["app-bug", "test-bug", "environment"] },
        "severity": { "type": "string", "enum": ["minor", "major", "blocker"] },
        "same_as": number,
        "title": text,
        "faulty_step": number,
        "needed_steps": { "type": "array", "items": number },
        "next_step": text,
    });
    Question { name: "verify", context, fields, deadline: None }
}

/// What the app has written. While it runs, that is a log, of which a few unlike lines are enough.
fn telling_output(player: &Player) -> String {
    let output = player.session.output();
    if !player.is_running() {
        return output;
    }
    let mut seen = FxHashSet::default();
    let unlike = output.lines().rev().filter(|line| seen.insert(text_hash(line)));
    let mut last = Vec::from_iter(unlike.take(MOST_LOG_LINES).map(brief));
    last.reverse();
    last.join("\n")
}
