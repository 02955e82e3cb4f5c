//! Replays a suspect in a fresh process, with its steps shrunk where that is safe.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use llm_schema::{Action, NoteKind, Screen};

use super::shrink::shrink;
use super::step::Step;
use super::suspects::Repro;
use super::trials::{Replayed, Trials};
use super::{Author, Log, Player, Replay, Suspect, Tester, Verified};
use crate::app::App;
use crate::error::Result;
use crate::report::{Finding, Kind};
use crate::rules::{Origin, Rules, Suspicion};

/// How long an animation gets to end before what it shows is taken to last.
const ANIMATION: Duration = Duration::from_secs(2);
/// The longest that a finding's waits may add up to, for it to be replayed on the real clock too.
const REAL_WAITING: Duration = Duration::from_secs(10);
/// How many steps the shrinking of one finding may replay. Where each step of a long way matters,
/// the work grows with the square of its length.
const MOST_EFFORT: u64 = 30_000;
/// How many steps a second spent in one slow step counts as.
const EFFORT_OF_A_SECOND: u64 = 1_000;

pub struct Confirmer<'a> {
    pub app: &'a App,
    pub rules: &'a Rules,
    /// What an earlier run has found.
    pub known: &'a [Finding],
}

/// Takes steps until a suspicion shows again.
struct Search<'a> {
    steps: std::slice::Iter<'a, Step>,
    suspicion: &'a Suspicion,
    last_step: Option<&'a Action>,
}

impl Confirmer<'_> {
    /// The finding, confirmed or not, unless the replays show that there is no bug. If it recurs,
    /// `review` gets it with the app in which it did.
    pub fn confirm(
        &self,
        suspect: &Suspect,
        review: impl FnOnce(&mut Verified, &mut Player),
    ) -> Option<Verified> {
        // An app that cannot be started again says nothing about the finding either way.
        let replayed = self.app.can_replay().then(|| self.replay(suspect, review).ok()).flatten();
        replayed.unwrap_or_else(|| Some(suspect.unconfirmed(self.app, self.rules)))
    }

    fn replay(
        &self,
        suspect: &Suspect,
        review: impl FnOnce(&mut Verified, &mut Player),
    ) -> Result<Option<Verified>> {
        let (suspicion, seen) = (&suspect.suspicion, suspect.steps());
        if suspicion.kind == Kind::DeadControl && self.finds_late_effect(&suspect.repros)? {
            return Ok(None);
        }
        // Almost any check fails once the steps before it are dropped, so those all stay.
        let is_watched = suspicion.is_watched();
        let shrunk = if is_watched { self.shrink(suspect)? } else { None };

        for steps in shrunk.as_deref().into_iter().chain([seen]) {
            let mut player = Player::start(self.app, self.rules, Log::with_history())?;
            // Shrinking uses a short timeout, so a hang may really be a slow crash.
            let sighting = search(&mut player, steps, suspicion, true)?.or_else(|| {
                player
                    .raised
                    .iter()
                    .find(|it| {
                        suspicion.origin != Origin::ModelNote
                            && is_watched
                            && it.kind == Kind::Crash
                    })
                    .cloned()
            });
            let Some(sighting) = sighting else { continue };

            let steps = player.steps.clone();
            if !outlasts_animation(&mut player, &sighting)? {
                return Ok(None);
            }
            let is_blind = sighting.kind == Kind::DeadControl && ticks_in_vain(&mut player)?;
            let recurs =
                !is_blind && (!is_watched || self.recurs_in_real_time(&sighting, &steps)?);

            let mut verified = Verified::new(&sighting, &steps, self.app, self.rules);
            verified.replay = if recurs { Replay::Reproduced } else { Replay::NotReproduced };
            verified.finding.confirmed = recurs
                && !sighting.is_lead
                && !matches!(sighting.origin, Origin::ModelClaim | Origin::ModelNote);
            verified.finding.count = suspect.count;
            verified.finding.shrunk_from = (seen.len() > steps.len())
                .then(|| seen.len() + verified.finding.steps.len() - steps.len());
            review(&mut verified, &mut player);
            return Ok(Some(verified));
        }
        Ok(Some(Verified {
            replay: Replay::NotReproduced,
            ..suspect.unconfirmed(self.app, self.rules)
        }))
    }

    fn quick_app(&self) -> App {
        // Nobody reads its output, and to print a backtrace takes longer than a launch.
        let mut app = self.app.clone().env("RUST_BACKTRACE", "0");
        app.options.is_quick = true;
        app
    }

    /// The fewest steps that still show the suspect, if a quick replay shows it at all.
    fn shrink(&self, suspect: &Suspect) -> Result<Option<Vec<Step>>> {
        let patient = self.app.options.hang_after;
        let durations = suspect.steps().iter().map(|step| step.duration);
        let slowest = durations.filter(|&duration| duration < patient).max().unwrap_or_default();
        let app = Mutex::new(self.quick_app());
        let app = || app.lock().unwrap_or_else(PoisonError::into_inner);

        let replay = |steps: &[Step], awaits_work| -> Result<Replayed> {
            let next = app().clone();
            let mut player = Player::start(&next, self.rules, Log::default())?;
            player.session.app.options.hang_after = (slowest * 3).clamp(patient / 10, patient);
            let sighting = search(&mut player, steps, &suspect.suspicion, awaits_work)?;
            player.teach(&mut app());

            let seconds: u64 = player.steps.iter().map(|step| step.duration.as_secs()).sum();
            let effort = 1 + steps.len() as u64 + seconds * EFFORT_OF_A_SECOND;
            Ok(Replayed { steps: sighting.map(|_| player.steps), effort })
        };

        let seen = suspect.unconfirmed(self.app, self.rules).finding;
        for steps in self.earlier_ways(&seen).filter(|_| suspect.suspicion.property.is_none()) {
            let way = replay(&steps, true)?.steps.filter(|way| way.len() <= suspect.steps().len());
            if way.is_some() {
                return Ok(way);
            }
        }
        // Nobody will follow the steps to a bug that is known and may stay.
        if seen.silenced.is_some() {
            return Ok(None);
        }

        for awaits_work in [false, true] {
            let replay = |steps: &[Step]| replay(steps, awaits_work);
            let mut trials = Trials::new(MOST_EFFORT, &replay);
            let ways = suspect.repros.iter().map(|it| ((), it.steps[..it.length].to_vec()));
            if let Some(((), steps)) = trials.first(ways)? {
                return shrink(steps, &mut trials).map(Some);
            }
        }
        Ok(None)
    }

    /// The steps, shrunk already, by which an earlier run came to findings at the place of this one.
    fn earlier_ways(&self, seen: &Finding) -> impl Iterator<Item = Vec<Step>> {
        // They may lead over a control that is to be avoided now.
        let known = if self.app.options.avoid.is_empty() { self.known } else { &[] };
        let is_like = move |it: &&Finding| {
            it.confirmed
                && it.silenced.is_none()
                && it.kind == seen.kind
                && (it.id == seen.id || it.source.is_some() && it.source == seen.source)
        };
        let steps =
            |it: &Finding| it.steps.iter().map(|it| it.parse().ok().map(Step::of)).collect();
        known.iter().filter(is_like).filter_map(steps)
    }

    /// An app that also reads the real clock sees virtual time jump, which is no fault of its own.
    fn recurs_in_real_time(&self, suspicion: &Suspicion, steps: &[Step]) -> Result<bool> {
        let waited =
            |step: &Step| if let Action::Wait(time) = step.action { time } else { Duration::ZERO };
        let waiting: Duration = steps.iter().map(waited).sum();
        if waiting.is_zero() || waiting > REAL_WAITING || self.app.launch.real_clock {
            return Ok(true);
        }
        let mut player =
            Player::start(&self.app.clone().real_clock(true), self.rules, Log::default())?;
        Ok(search(&mut player, steps, suspicion, true)?.is_some())
    }

    /// Whether an effect of a control that seemed dead shows later, as that of an Apply does on
    /// another page: the same steps then lead to other screens with it than without it.
    fn finds_late_effect(&self, repros: &[Repro]) -> Result<bool> {
        for Repro { steps, length } in repros {
            let actions: Vec<Action> = steps.iter().map(|step| step.action.clone()).collect();
            let ([before @ .., tried], after) = actions.split_at(*length) else { continue };

            // The screen after each later step, apart from where the focus is.
            let screens = |middle: Option<Action>| -> Result<Vec<Screen>> {
                let mut player = Player::start(&self.quick_app(), self.rules, Log::default())?;
                let mut screens = Vec::new();
                player.play_all(before.iter().chain(&middle), Author::Explorer, |_| Ok(()))?;

                let later = [&Action::Wait(ANIMATION)]
                    .into_iter()
                    .chain(after.iter().filter(|it| *it != tried));
                player.play_all(later, Author::Explorer, |player| {
                    for node in screens.push_mut(player.screen().clone()).nodes_mut() {
                        node.focused = false;
                    }
                    Ok(())
                })?;
                Ok(screens)
            };
            let differ = |a: &[Screen], b: &[Screen]| a.iter().zip(b).any(|(a, b)| !a.reads_as(b));

            // Pointing at it scrolls as a click does, and leaves the click as the only difference.
            // An app that shows the time or random numbers differs from itself as well.
            let hover = tried.target().cloned().map(Action::Hover);
            let without = screens(hover.clone())?;
            if differ(&without, &screens(Some(tried.clone()))?)
                && !differ(&without, &screens(hover)?)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Plays `steps` on a fresh app until `suspicion` shows again. For a model's claim, which code
/// cannot see, that is to get to their end.
fn search(
    player: &mut Player,
    steps: &[Step],
    suspicion: &Suspicion,
    awaits_work: bool,
) -> Result<Option<Suspicion>> {
    let last_step = suspicion.last_step.as_ref().filter(|_| suspicion.origin != Origin::Invariant);
    let mut search = Search { steps: steps.iter(), suspicion, last_step };
    let is_through = player.play(&mut search)?;

    if suspicion.kind == Kind::ModelNote {
        return Ok(is_through.then(|| suspicion.clone()));
    }
    if let Some(property) = suspicion.property.as_ref().filter(|_| is_through) {
        let way = player.steps.len();
        player.try_property(property)?;
        player.steps.truncate(way);
    } else if search.sighting(player).is_none() && is_through && awaits_work {
        player.await_work()?;
    }
    Ok(search.sighting(player).map(|it| Suspicion { origin: suspicion.origin, ..it.clone() }))
}

impl Search<'_> {
    fn sighting<'p>(&self, player: &'p Player) -> Option<&'p Suspicion> {
        player.raised.iter().find(|raised| raised.cause == self.suspicion.cause)
    }
}

impl Tester for Search<'_> {
    fn next(&mut self, player: &mut Player) -> Result<Option<(String, Author)>> {
        if self.sighting(player).is_some() {
            return Ok(None);
        }
        Ok(if self.suspicion.is_watched() {
            let avoid = &player.session.app.options.avoid;
            let action = self.steps.find_map(|step| step.adapted(player.screen(), avoid));
            action.filter(|_| player.is_running()).map(|it| (it.to_string(), Author::Explorer))
        } else {
            let action =
                self.steps.next().map(|step| &step.action).or_else(|| self.last_step.take());
            action.map(|it| (it.to_string(), Author::User))
        })
    }
}

/// Whether the app ticks to no effect, as one does that reads the real clock. Its Reset then has
/// nothing to reset. On Linux a wait moves that clock too.
fn ticks_in_vain(player: &mut Player) -> Result<bool> {
    if cfg!(target_os = "linux") {
        return Ok(false);
    }
    player.play_all([Action::Wait(ANIMATION)], Author::Explorer, |_| Ok(()))?;
    let waited = &player.last.outcome;
    let is_idle = !waited.messages.is_empty() && waited.changes.is_empty();
    let has_real_timer = waited.notes.iter().any(|note| note.kind == NoteKind::NeedsRealClock);
    Ok(has_real_timer || is_idle && !player.session.app.launch.real_clock)
}

/// Whether what is on the screen stays there, and is not a frame of something sliding or fading.
fn outlasts_animation(player: &mut Player, sighting: &Suspicion) -> Result<bool> {
    let is_moving = player.last.outcome.busy.iter().any(|it| it.kind == NoteKind::Animation);
    if is_moving && sighting.kind.is_about_layout() {
        player.play_all([Action::Wait(ANIMATION)], Author::Explorer, |_| Ok(()))?;
        return Ok(player.raised.iter().any(|it| it.cause == sighting.cause));
    }
    Ok(true)
}
