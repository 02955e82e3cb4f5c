//! A request fails, and what the user has typed is gone.
//!
//! Text that a server has accepted is safe there, even if an error takes its place on the screen. Text
//! that was saved in a file is a proof, if a good reply would have kept it. Text that was only in an
//! input is a lead, as the app may hold it in memory and try again.

use llm_schema::{Action, NoteKind, Screen, quote};

use crate::error::Result;
use crate::monitor::{
    About, Delivery, Judgement, Monitor, Reads, Recurrence, Sighting, Sightings, Transition,
};
use crate::text::clip;

/// How many of the last texts that were typed are followed.
const MOST_TEXTS: usize = 8;
/// A shorter text is in a file or on a screen by chance.
const SHORTEST: usize = 4;

#[derive(Default)]
pub struct LostOnError {
    /// The typed texts that were in the app's files when the network last changed, if it has.
    saved: Option<Vec<String>>,
}

impl Monitor for LostOnError {
    fn about() -> About {
        About {
            reads: Reads::Step,
            watches_bad_replies: true,
            has_own_source: false,
            ..About::relation("A request that fails costs the user no data.")
        }
    }

    fn observe(&mut self, step: &Transition<'_>, found: &mut Sightings) {
        let texts = || typed(step.steps.iter().map(|step| &step.action));
        if step.action.is_some_and(Action::shapes_network) {
            self.saved =
                Some(texts().filter(|text| (step.has_saved)(text)).map(String::from).collect());
        }
        let has_request = step.outcome.notes.iter().any(|note| note.kind == NoteKind::Request);
        let may_fail = has_request || matches!(step.action, Some(Action::Wait(_)));
        let Some(saved) = self.saved.as_mut().filter(|_| may_fail && step.outcome.status.is_ok())
        else {
            return;
        };

        let has_reopened = step.action == Some(&Action::Reopen);
        for text in texts().filter(|text| !shows(step.screen(), text) && !(step.has_saved)(text)) {
            let (was_saved, name) = (saved.iter().any(|own| own == text), clip(text, 40));
            saved.retain(|own| own != text);
            found.add(match (step.delivery)(text) {
                Delivery::Accepted => None,
                _ if was_saved => Some(Sighting::new(
                    "saved",
                    format_args!(
                        "{} is gone from the app's files after a request has failed",
                        quote(&name)
                    ),
                )),
                Delivery::Failed if !has_reopened && shows(step.before, text) => Some(
                    Sighting::new(
                        "typed",
                        format_args!(
                            "{} is gone from the screen, although sending it has failed",
                            quote(&name)
                        ),
                    )
                    .lead(),
                ),
                _ => None,
            });
        }
    }

    /// The step may be meant to remove the text, and then does so with a good reply too.
    fn confirm(&self, recurrence: &Recurrence<'_>) -> Result<Judgement> {
        let spoiling = recurrence.steps.iter().rposition(Action::shapes_network);
        let Some(spoiling) = spoiling.filter(|_| !recurrence.sighting.is_lead) else {
            return Ok(Judgement::Lead);
        };
        let mut steps = recurrence.steps.to_vec();
        steps.remove(spoiling);

        let good = recurrence.lab.replay(&steps)?;
        let is_kept =
            |text: &str| shows(good.screen(), text) && !shows(&recurrence.outcome.screen, text);
        let is_proven = good.is_through && typed(steps.iter()).any(is_kept);
        Ok(if is_proven { Judgement::Proof } else { Judgement::Cleared })
    }
}

fn typed<'a>(steps: impl DoubleEndedIterator<Item = &'a Action>) -> impl Iterator<Item = &'a str> {
    let texts = steps.rev().filter_map(Action::typed).map(str::trim);
    texts.filter(|text| text.chars().count() >= SHORTEST).take(MOST_TEXTS)
}

fn shows(screen: &Screen, text: &str) -> bool {
    screen.nodes().iter().any(|node| node.shown().any(|shown| shown.contains(text)))
}
