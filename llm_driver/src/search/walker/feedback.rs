//! What a step has reached, and what follows from that.

use std::sync::Arc;

use llm_schema::{Action, Ending, Outcome, Screen, Status, message};

use super::Walker;
use crate::fingerprint::{hash, outcome_kind, text_hash};
use crate::network::Network;
use crate::record::{Record, Step};
use crate::search::choices::Choices;
use crate::search::corpus::{Entry, Feature};
use crate::search::inputs::replies::Sample;
use crate::search::knowledge::{Lesson, Trigger};
use crate::search::moves::Gain;
use crate::search::typing::Taken;

impl Walker<'_> {
    /// Learns from the step that was just taken on the screen `before`.
    pub(super) fn count(&mut self, before: &Screen) {
        let Record { action, outcome, class, duration } = &self.player.last;
        let effect = effect(outcome);
        let is_silent = effect == Gain::Nothing && outcome.messages.is_empty();
        let shapes_state = action.as_ref().is_some_and(|action| shapes_state(action, is_silent));
        self.tally.steps += 1;
        self.tally.cost += if self.settings.is_timed { duration.as_secs_f32() } else { 1.0 };

        if let (Status::Ended(Ending::Hung { .. }), Some(action)) = (&outcome.status, action) {
            return self.learn_hang(action.clone(), before);
        }

        let mut taken = None;
        if let Some(step) = self.player.steps.last_mut().filter(|_| class.is_ok()) {
            step.place.get_or_insert(self.choices.place);
            taken = shapes_state.then(|| Arc::new(step.clone()));
        }
        self.way.extend(taken.clone());
        if let Some(step) = &taken {
            let is_start = step.action == Action::Reopen || step.action.shapes_network();
            self.note_requests(Some(&**step).filter(|_| !is_start));
        }

        let from = self.choices.place;
        let fresh =
            Vec::from_iter(self.player.ran.iter().copied().filter(|id| !self.seen.contains(*id)));
        let gain = self.look_around(Some(before)).max(effect);
        if self.settings.keeps_sights && self.goes_on() && !self.is_spoiled() && taken.is_some() {
            self.keep_sight();
        }
        if let Some(step) = &taken {
            let has_left = self.is_free
                && self.choices.place != from
                && matches!(step.action, Action::Click(_));
            let lessons = self.typing.see(Taken { step, before, fresh: &fresh, gain, has_left });
            lessons.into_iter().for_each(|lesson| self.learn(lesson));
        }

        self.gain = self.gain.max(gain);
        self.tally.barren = if gain > Gain::Effect { 0 } else { self.tally.barren + 1 };
        self.tally.idle = if self.choices.has_controls() { 0 } else { self.tally.idle + 1 };
    }

    /// Learns which requests `step` has led to, or with none, the app's start.
    pub(super) fn note_requests(&mut self, step: Option<&Step>) {
        let network = self.player.session.network().filter(|_| !self.is_spoiled());
        for exchange in network.map(Network::latest).unwrap_or_default() {
            let subject = exchange.pattern().map(|pattern| text_hash(&pattern.to_string()));
            let key = hash((step.map(|step| step.place), subject));
            if self.known.wants_trigger(key)
                && let Some(sample) = Sample::of(&exchange)
            {
                self.learn(Lesson::Requested(Arc::new(Trigger {
                    key,
                    step: step.cloned(),
                    sample,
                })));
            }
        }
    }

    fn learn_hang(&mut self, action: Action, before: &Screen) {
        self.learn(Lesson::Hung(action));
        self.look_around(Some(before));
    }

    /// Keeps the way here for a model, if it is the shortest to a region, a widget or an outcome.
    fn keep_sight(&mut self) {
        let kinds =
            self.choices.fingerprint.widgets().chain([outcome_kind(&self.player.last.outcome)]);
        let regions = self.player.ran.iter().copied().map(Feature::Region);
        let is_wanted = |feature: &Feature| self.known.sights.wants(*feature, self.way.len());
        let features = Vec::from_iter(regions.chain(kinds.map(Feature::Sight)).filter(is_wanted));
        if !features.is_empty() {
            let (way, place) = (self.way.clone(), self.choices.place);
            self.learn(Lesson::Sighted(Arc::new(Entry { way, place, features })));
        }
    }

    /// Reads the player's screen, and keeps the way here if it is the shortest to anything.
    pub(super) fn look_around(&mut self, before: Option<&Screen>) -> Gain {
        self.choices = Choices::on(self.screen(), &self.player.session.app.options.avoid);
        self.observer.see(self.player, &self.choices, before);
        self.seen.extend(self.player.ran.iter().copied());

        let (corpus, place) = (&self.known.corpus, self.choices.place);
        let regions = self.player.ran.iter().copied().map(Feature::Region);
        let features = regions.chain([Feature::Screen(place)]);
        let features: Vec<_> =
            features.filter(|feature| corpus.wants(*feature, self.way.len())).collect();
        let gain = match features.iter().find(|feature| corpus.is_new(**feature)) {
            Some(Feature::Region(_)) => Gain::NewCode,
            Some(_) => Gain::NewScreen,
            None => Gain::Nothing,
        };

        if !self.player.is_running() || self.tally.is_ended || self.is_spoiled() {
            self.learn(Lesson::Ended(features));
        } else if !features.is_empty() {
            self.learn(Lesson::Reached(Arc::new(Entry { way: self.way.clone(), place, features })));
        }
        gain
    }
}

/// What a step has done, new or not.
fn effect(outcome: &Outcome) -> Gain {
    if !outcome.changes.is_empty() || outcome.has_unseen_effect {
        Gain::Effect
    } else if outcome.messages.iter().any(|text| !message::is_echo(text)) {
        Gain::Heard
    } else {
        Gain::Nothing
    }
}

/// Whether `action` belongs in a way. One that `is_silent` brought no message and changed nothing.
fn shapes_state(action: &Action, is_silent: bool) -> bool {
    match action {
        // These are a monitor's experiments, and no state to go on from.
        Action::Hold
        | Action::Release(_)
        | Action::Resize(..)
        | Action::Expect(_)
        | Action::Let(..) => false,
        Action::Write(..) | Action::Delete(_) | Action::Copy(_) | Action::Reopen => true,
        _ => !is_silent || action.shapes_network(),
    }
}
