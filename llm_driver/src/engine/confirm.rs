//! Replays a suspect in a fresh process, with its steps shrunk where that is safe.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use llm_schema::Action;

use super::launcher::Launcher;
use super::shrink::{shrink, without_detours};
use super::trials::{Replayed, Trials};
use super::{Input, Log, Player, Replay, Rules, Suspect, Suspicion, Tester, Verified, noise};
use crate::app::App;
use crate::cutoff::Cutoff;
use crate::error::Result;
use crate::monitor::{Judgement, Origin, Recurrence, Subject, Way};
use crate::monitors::{Kind, broken_property};
use crate::network::Network;
use crate::parallel::lock;
use crate::record::{Author, Step, actions};
use crate::report::Finding;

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
    /// When shrinking makes do with the shortest way so far. With none, it takes what it needs.
    pub shrinking: Option<Cutoff>,
}

/// Takes steps until a suspicion shows again.
struct Search<'a> {
    steps: std::slice::Iter<'a, Step>,
    suspicion: &'a Suspicion,
    last_step: Option<&'a Action>,
}

impl<'a> Confirmer<'a> {
    pub fn new(app: &'a App, rules: &'a Rules) -> Self {
        Self { app, rules, known: &[], shrinking: None }
    }

    /// The finding, confirmed or not, unless the replays show that there is no bug. If it recurs,
    /// `review` gets it with the app in which it did.
    pub fn confirm(
        &self,
        suspect: &Suspect,
        review: impl FnOnce(&mut Verified, &mut Player),
    ) -> Option<Verified> {
        // An app that cannot be started again says nothing about the finding either way.
        let replayed = self.app.can_replay().then(|| self.replay(suspect, review).ok()).flatten();
        let outcome = replayed.unwrap_or_else(|| {
            Some(match self.app.cutoff.has_passed() {
                true => suspect.out_of_time(self.app, self.rules),
                false => suspect.unconfirmed(self.app, self.rules),
            })
        });

        let Some(base) = &self.app.base else { return outcome };

        // A difference that does not recur is noise, and must not hide what lies behind it.
        let suspicion = &suspect.suspicion;
        let is_noise = suspicion.kind == Kind::Difference
            && outcome.as_ref().is_none_or(|verified| verified.replay == Replay::NotReproduced);
        lock(&base.noise).extend(is_noise.then_some(suspicion.sighting.key));
        outcome.filter(|_| !is_noise && !lock(&base.shared).contains(&suspicion.fault()))
    }

    fn replay(
        &self,
        suspect: &Suspect,
        review: impl FnOnce(&mut Verified, &mut Player),
    ) -> Result<Option<Verified>> {
        let (suspicion, seen) = (&suspect.suspicion, suspect.steps());
        if suspicion.kind == Kind::Difference && !self.shows_alike(suspect)? {
            return Ok(None);
        }
        // Almost any check fails once the steps before it are dropped, so those all stay.
        let is_watched = suspicion.is_watched();
        let shrunk = if is_watched { self.shrink(suspect)? } else { None };
        let is_cut_short = self.shrinking.as_ref().is_some_and(Cutoff::has_passed);

        for steps in shrunk.as_deref().into_iter().chain([seen]) {
            let mut player = Player::start(self.app, self.rules, Log::with_history())?;
            // Shrinking uses a short timeout, so a hang may really be a slow crash.
            let is_crash = |raised: &&Suspicion| {
                raised.kind == Kind::Crash && is_watched && suspicion.origin != Origin::ModelNote
            };
            let again = search(&mut player, steps, suspicion, true)?;
            let Some(again) = again.or_else(|| player.raised.iter().find(is_crash).cloned()) else {
                continue;
            };

            // Quick replays are enough for the monitor if they have been for shrinking.
            let is_quick = shrunk.is_some() && again.kind != Kind::Difference;
            let mut app = if is_quick { self.quick_app() } else { self.app.clone() };
            player.teach(&mut app);
            let judgement = weigh(&again, &player, &app, &suspect.ways)?;
            let recurs = match judgement {
                Judgement::Cleared => return Ok(None),
                Judgement::Lead => true,
                Judgement::Proof => !is_watched || self.recurs_in_real_time(&again, &player)?,
            };

            // A monitor may have taken a replay that was cut off for one that shows nothing.
            self.app.cutoff.check()?;
            let steps = player.steps.clone();
            let mut verified = Verified::new(&again, &steps, self.app, self.rules);
            verified.replay = if recurs { Replay::Reproduced } else { Replay::NotReproduced };
            verified.finding.lead = judgement == Judgement::Lead;
            verified.finding.confirmed = recurs
                && judgement == Judgement::Proof
                && !matches!(again.origin, Origin::ModelClaim | Origin::ModelNote);
            verified.finding.count = suspect.count;
            verified.finding.evidence.replies = player.session.network().and_then(Network::replies);
            verified.finding.partly_shrunk = is_watched && is_cut_short && !steps.is_empty();
            verified.finding.shrunk_from = (seen.len() > steps.len())
                .then(|| seen.len() + verified.finding.steps.len() - steps.len());
            review(&mut verified, &mut player);
            return Ok(Some(verified));
        }
        self.app.cutoff.check()?;
        Ok(Some(Verified {
            replay: Replay::NotReproduced,
            ..suspect.unconfirmed(self.app, self.rules)
        }))
    }

    /// Whether a difference shows again as it was seen. Most that do not are noise, which must be known
    /// before any time goes into shrinking.
    fn shows_alike(&self, suspect: &Suspect) -> Result<bool> {
        let (seen, direct) = (suspect.steps(), without_detours(suspect.steps()));
        let is_far_shorter = 2 * direct.len() < seen.len();
        for steps in is_far_shorter.then_some(&direct[..]).into_iter().chain([seen]) {
            let mut player = Player::start(&self.quick_app(), self.rules, Log::default())?;
            let again = search(&mut player, steps, &suspect.suspicion, true)?;
            if again
                .is_some_and(|again| noise::likeness(&again) == noise::likeness(&suspect.suspicion))
            {
                return Ok(true);
            }
        }
        self.app.cutoff.check().map(|()| false)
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
        let cutoff = self.shrinking.as_ref().unwrap_or(&self.app.cutoff);
        let app = Mutex::new(self.quick_app().until(cutoff.clone()));
        let app = || app.lock().unwrap_or_else(PoisonError::into_inner);

        let replay = |steps: &[Step], awaits_work| -> Result<Replayed> {
            let next = app().clone();
            let mut player = Player::start(&next, self.rules, Log::default())?;
            player.session.app.options.hang_after = (slowest * 3).clamp(patient / 10, patient);
            let sighting = search(&mut player, steps, &suspect.suspicion, awaits_work)?;
            player.teach(&mut app());

            let seconds: u64 = player.steps.iter().map(|step| step.duration.as_secs()).sum();
            let effort = 1 + steps.len() as u64 + seconds * EFFORT_OF_A_SECOND;
            // The steps that open a launch are taken even if they are left out.
            let is_shown = sighting.is_some() && player.steps.len() <= steps.len();
            Ok(Replayed { steps: is_shown.then_some(player.steps), effort })
        };

        let seen = suspect.unconfirmed(self.app, self.rules).finding;
        let trials = |replay| Trials::new(MOST_EFFORT, replay).until(self.shrinking.as_ref());
        let (hasty, thorough) =
            (|steps: &[Step]| replay(steps, false), |steps: &[Step]| replay(steps, true));

        let is_property = suspect.suspicion.sighting.property.is_some();
        for (earlier, steps) in self.earlier_ways(&seen).filter(|_| !is_property) {
            let mut trials = trials(&thorough);
            match trials.first([((), steps)])? {
                Some(((), way)) if way.len() > suspect.steps().len() => {}
                Some(((), way)) if earlier.partly_shrunk => {
                    return shrink(way, &mut trials).map(Some);
                }
                Some(((), way)) => return Ok(Some(way)),
                None => {}
            }
        }
        // Nobody will follow the steps to a bug that is known and may stay.
        if seen.silenced.is_some() {
            return Ok(None);
        }

        for mut trials in [trials(&hasty), trials(&thorough)] {
            let direct = self.shrinking.as_ref().map(|_| without_detours(suspect.steps()));
            let ways = suspect.ways.iter().map(|way| way.steps[..way.length].to_vec());
            let ways = direct.into_iter().chain(ways).map(|way| ((), way));
            if let Some(((), steps)) = trials.first(ways)? {
                return shrink(steps, &mut trials).map(Some);
            }
        }
        Ok(None)
    }

    /// What an earlier run has found at the place of this finding, each with its shrunk steps.
    fn earlier_ways(&self, seen: &Finding) -> impl Iterator<Item = (&Finding, Vec<Step>)> {
        // They may lead over a control that is to be avoided now.
        let known = if self.app.options.avoid.is_empty() { self.known } else { &[] };
        let is_like = move |it: &&Finding| {
            it.confirmed
                && it.silenced.is_none()
                && it.kind == seen.kind
                && (it.id == seen.id || it.source.is_some() && it.source == seen.source)
        };
        known.iter().filter(is_like).filter_map(|finding| {
            let steps = finding.steps.iter().map(|step| step.parse().ok().map(Step::of));
            Some((finding, steps.collect::<Option<_>>()?))
        })
    }

    /// An app that also reads the real clock sees virtual time jump, which is no fault of its own.
    fn recurs_in_real_time(&self, suspicion: &Suspicion, seen: &Player) -> Result<bool> {
        let waited =
            |step: &Step| if let Action::Wait(time) = step.action { time } else { Duration::ZERO };
        let waiting: Duration = seen.steps.iter().map(waited).sum();
        if waiting.is_zero()
            || waiting > REAL_WAITING
            || !seen.host().capabilities.virtual_clock
            || suspicion.kind.about().needs.virtual_clock
            || suspicion.kind == Kind::Difference
        {
            return Ok(true);
        }
        let mut player =
            Player::start(&self.app.clone().real_clock(true), self.rules, Log::default())?;
        Ok(search(&mut player, &seen.steps, suspicion, true)?.is_some())
    }
}

/// Has its monitor weigh a `suspicion` that `player` has just shown, with launches of `app`.
pub(super) fn weigh(
    suspicion: &Suspicion,
    player: &Player,
    app: &App,
    ways: &[Way],
) -> Result<Judgement> {
    if suspicion.kind == Kind::Difference {
        return noise::weigh(suspicion, &player.steps, app);
    }
    suspicion.kind.monitor().confirm(&Recurrence {
        sighting: &suspicion.sighting,
        steps: &actions(&player.steps),
        outcome: &player.last.outcome,
        ways,
        may_try_controls: player.rules.is_exploring || app.is_confined(),
        lab: &Launcher::new(app, Some(suspicion.kind)),
    })
}

/// Plays `steps` on a fresh app until `suspicion` shows again. For a model's claim, which code
/// cannot see, that is to get to their end.
fn search(
    player: &mut Player,
    steps: &[Step],
    suspicion: &Suspicion,
    awaits_work: bool,
) -> Result<Option<Suspicion>> {
    let last_step =
        suspicion.sighting.last_step.as_ref().filter(|_| suspicion.origin != Origin::Invariant);
    let mut search = Search { steps: steps.iter(), suspicion, last_step };
    let is_through = player.play(&mut search)?;

    if suspicion.kind == Kind::ModelNote {
        return Ok(is_through.then(|| suspicion.clone()));
    }
    if let Some(property) = suspicion.sighting.property.as_ref().filter(|_| is_through) {
        let way = player.steps.len();
        broken_property::run(property, player)?;
        player.steps.truncate(way);
    } else if search.sighting(player).is_none() && is_through && awaits_work {
        player.await_work()?;
    }
    Ok(search.sighting(player).map(|it| Suspicion { origin: suspicion.origin, ..it.clone() }))
}

impl Search<'_> {
    fn sighting<'p>(&self, player: &'p Player) -> Option<&'p Suspicion> {
        player.raised.iter().find(|raised| raised.cause() == self.suspicion.cause())
    }
}

impl Tester for Search<'_> {
    fn next(&mut self, player: &mut Player) -> Result<Option<(Input, Author)>> {
        if self.sighting(player).is_some() {
            return Ok(None);
        }
        Ok(if self.suspicion.is_watched() {
            let avoid = &player.session.app.options.avoid;
            let action = self.steps.find_map(|step| step.adapted(player.screen(), avoid));
            action
                .filter(|action| player.can_take(action))
                .map(|action| (action.into(), Author::Explorer))
        } else {
            let action =
                self.steps.next().map(|step| &step.action).or_else(|| self.last_step.take());
            action.map(|action| (action.into(), Author::User))
        })
    }
}
