//! Has a model decide what code cannot: whether the app is at fault for a failed test, or for a lead.

use std::mem;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::desk::{Desk, State};
use crate::agent::foresee;
use crate::engine::{Author, Confirmer, Log, Player, Replay, Suspect, Verified};
use crate::error::Result;
use crate::explore::docket::is_drafted;
use crate::fingerprint::{digest, hash};
use crate::report::{Cause, Review};
use crate::text::brief;

/// How long a counterexample is shrunk, in a run that goes by time.
const SHRINKING: Duration = Duration::from_secs(6);
const MOST_LEADS: usize = 6;

#[derive(Default)]
pub(super) struct Reviews {
    /// The causes that have been dealt with.
    done: Vec<u64>,
    /// The review of each way in which a test has failed.
    by_symptom: FxHashMap<u64, Review>,
}

impl Reviews {
    /// Confirms and reviews each new counterexample to a draft, and says what came of each.
    pub fn counterexamples(
        &mut self,
        desk: &mut Desk<'_>,
        state: &mut State<'_, '_>,
    ) -> Vec<String> {
        let suspects = state.walked.run.suspects.list().into_iter();
        let is_new = |suspect: &&Suspect| !self.done.contains(&suspect.suspicion.cause());
        let suspects =
            Vec::from_iter(suspects.filter(|suspect| is_drafted(suspect)).filter(is_new));

        let review = |suspect: &Suspect| {
            let cause = suspect.suspicion.cause();
            self.done.push(cause);
            let (outcome, result) = self.counterexample(suspect, desk);
            state.docket.overrule(cause, outcome);
            format!("{}. {result}", brief(suspect.suspicion.sighting.full_title()))
        };
        suspects.into_iter().map(review).collect()
    }

    /// The finding, unless another stands for it, and what the drafting model is to be told.
    fn counterexample(
        &mut self,
        suspect: &Suspect,
        desk: &mut Desk<'_>,
    ) -> (Option<Verified>, String) {
        let (app, campaign) = (desk.app.clone(), desk.campaign);
        let shrinking = campaign.clock.limit.map(|_| desk.within(SHRINKING));
        let confirmer = Confirmer { shrinking, ..Confirmer::new(&app, &campaign.rules) };
        let property = suspect.suspicion.sighting.property.as_ref();
        let goal = format!(
            "Test a guess at how this app must behave: {}",
            property.map_or("", |test| &test.title)
        );

        let mut earlier = None;
        let verified = confirmer.confirm(suspect, |verified, player| {
            let [check, screen] = symptoms(player);
            // A test that was mistaken may be right once it has other steps.
            let steps = hash((
                check,
                Vec::from_iter(verified.finding.steps.iter().map(ToString::to_string)),
            ));
            earlier =
                [steps, check, screen].iter().find_map(|key| self.by_symptom.get(key)).cloned();
            if earlier.is_some() {
                return;
            }
            review(desk, verified, player, &goal, &[]);
            if let Some(review) = &verified.finding.review {
                let keys: &[u64] =
                    if review.cause == Cause::AppBug { &[check, screen] } else { &[steps] };
                self.by_symptom.extend(keys.iter().map(|&key| (key, review.clone())));
            }
        });

        // A test that fails only at times shows nothing, and so is only left out of the suite.
        let verified = verified.filter(|verified| verified.replay != Replay::NotReproduced);
        let review =
            earlier.as_ref().or(verified.as_ref().and_then(|it| it.finding.review.as_ref()));
        let result = match review {
            Some(Review { cause, reason, .. }) => format!("Reviewed as {cause}: {reason}"),
            None if verified.is_none() => "It did not fail again on a replay.".into(),
            None => "It got no review.".into(),
        };
        (verified.filter(|_| earlier.is_none()), result)
    }

    /// Makes a finding of each lead that the model finds the app at fault for.
    pub fn leads(&mut self, desk: &mut Desk<'_>, state: &mut State<'_, '_>) -> Result<()> {
        let mut leads = state.docket.leads();
        leads.truncate(if desk.may_review() { MOST_LEADS } else { 0 });
        let replay = |(_, lead): &(u64, Verified)| {
            let mut player = Player::start(&desk.app, &desk.campaign.rules, Log::with_history())?;
            player.play_all(&lead.finding.steps, Author::Explorer).map(|_| player)
        };
        let players = leads.iter().map(replay).collect::<Result<Vec<_>>>()?;
        if players.is_empty() {
            return Ok(());
        }

        let histories = Vec::from_iter(players.iter().map(|player| &*player.history));
        let expectations = foresee::ask(desk.client, &histories, &mut desk.log)?;

        for (((cause, mut lead), mut player), expected) in
            leads.into_iter().zip(players).zip(expectations)
        {
            let expected = format!("Before seeing the result, I expected: {}", brief(expected));
            let baseline = lead.finding.evidence.baseline.iter();
            let differences = baseline.flat_map(|baseline| &baseline.difference);
            let notes = Vec::from_iter([expected].into_iter().chain(differences.map(brief)));

            let notes = Vec::from_iter(notes.iter().map(String::as_str));
            review(
                desk,
                &mut lead,
                &mut player,
                "Explore the app, and note what seems odd.",
                &notes,
            );
            state.docket.overrule(cause, Some(lead));
        }
        Ok(())
    }
}

/// Gives `verified`, which `player` has just shown, a review if there is room for one.
fn review(
    desk: &mut Desk<'_>,
    verified: &mut Verified,
    player: &mut Player,
    goal: &str,
    notes: &[&str],
) {
    if desk.may_review() {
        player.log = mem::take(&mut desk.log);
        let reviewed = desk.client.review(verified, player, goal, notes, None);
        desk.log = mem::take(&mut player.log);
        desk.note_loss(reviewed);
    }
}

/// What two tests that fail on one bug may share: the control that was used last, with the check
/// that failed, or with the screen that it failed on.
fn symptoms(player: &Player) -> [u64; 2] {
    let acted =
        player.history.iter().rfind(|record| record.action.iter().any(|step| !step.is_passive()));
    let control = acted
        .map(|record| (&record.outcome.source, record.action.as_ref().map(ToString::to_string)));
    let failure = (&player.last.outcome.action, player.last.outcome.status.to_string());
    [hash((&control, failure)), hash((&control, digest(player.screen())))]
}
