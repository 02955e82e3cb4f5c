//! Tries each suspect: replays it in a fresh process, shrinks it, and replays it once more.

use std::time::Duration;

use llm_schema::{Action, Screen, Status};

use super::docket::{Dossier, Way};
use super::shrink::shrink;
use super::{Docket, Error, Move, Watch};
use crate::config::Config;
use crate::report::{Finding, Kind};
use crate::rules::{Rules, Suspicion};
use crate::{App, Session, parallel};

/// How long an animation gets to end before what it shows is taken to last.
const ANIMATION: Duration = Duration::from_secs(2);
/// The longest that a finding's waits may add up to, for it to be replayed on the real clock too.
const REAL_WAITING: Duration = Duration::from_secs(10);

/// How many steps the shrinking of one finding may replay. Where each step of a long way matters,
/// the work grows with the square of its length.
const MOST_EFFORT: usize = 30_000;

/// All that it takes to turn suspects into findings.
pub(crate) struct Court<'a> {
    pub app: &'a App,
    pub rules: &'a Rules,
    pub config: &'a Config,
}

/// One suspect on trial.
struct Case<'a> {
    rules: &'a Rules,
    cause: u64,
    session: Session,
    /// Whether the session's app is still as it was launched.
    is_fresh: bool,
    /// The cause of a crash or a hang that a replay has met in place of the suspect.
    mishap: Option<u64>,
}

impl Court<'_> {
    /// Tries all suspects, `jobs` at a time, and calls `progress` with the count of those left.
    pub fn try_all(
        &self,
        docket: &Docket,
        jobs: usize,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<Finding>, Error> {
        let suspects = docket.suspects();
        let judged = parallel::map(&suspects, jobs, |place, dossier| {
            progress(suspects.len() - place);
            self.try_one(dossier)
        })?;
        Ok(judged.into_iter().flatten().collect())
    }

    /// Tries the one suspect with this `cause`.
    pub fn try_cause(&self, docket: &Docket, cause: u64) -> Result<Option<Finding>, Error> {
        let dossier = docket.suspects().into_iter().find(|it| it.suspicion.cause == cause);
        dossier.map_or(Ok(None), |dossier| self.try_one(dossier))
    }

    /// The finding, confirmed or not, unless the trial shows that there is no bug.
    fn try_one(&self, dossier: &Dossier) -> Result<Option<Finding>, Error> {
        let Dossier { suspicion, ways, sightings } = dossier;
        let seen = &ways[0].moves[..ways[0].length];
        if !self.app.can_replay() {
            return Ok(Some(self.file(suspicion, *sightings, seen, false)));
        }

        let mut quick = Case::open(&self.app.hurried(), self.rules, suspicion)?;
        if suspicion.kind == Kind::DeadControl && quick.finds_late_effect(ways)? {
            return Ok(None);
        }

        let mut shrunk = None;
        for way in ways {
            if let Some((moves, _)) = quick.replay(&way.moves[..way.length])? {
                let mut effort = 0;
                shrunk = Some(shrink(moves, &mut |moves| {
                    effort += moves.len();
                    if effort > MOST_EFFORT {
                        return Ok(None);
                    }
                    Ok(quick.replay(moves)?.map(|(moves, _)| moves))
                })?);
                break;
            }
        }
        drop(quick);

        // The last word is that of a replay with all the patience that the user has asked for.
        let moves = shrunk.as_deref().unwrap_or(seen);
        let mut case = Case::open(self.app, self.rules, suspicion)?;
        let Some((moves, sighting)) = case.replay_to_the_end(moves)? else {
            return Ok(Some(self.file(suspicion, *sightings, moves, false)));
        };

        if !case.outlasts_animation(&sighting)? {
            return Ok(None);
        }
        let is_blind = sighting.kind == Kind::DeadControl && case.may_need_real_time()?;
        drop(case);

        let holds = !is_blind && self.holds_in_real_time(&sighting, &moves)?;
        let shrunk_from = Some(seen.len()).filter(|&length| length > moves.len());
        Ok(Some(Finding { shrunk_from, ..self.file(&sighting, *sightings, &moves, holds) }))
    }

    /// An app that also reads the real clock sees virtual time jump, which is no fault of its own.
    fn holds_in_real_time(&self, suspicion: &Suspicion, moves: &[Move]) -> Result<bool, Error> {
        let waits = moves.iter().filter_map(|step| {
            if let Action::Wait(time) = step.action { Some(time) } else { None }
        });
        let waiting: Duration = waits.sum();

        if waiting.is_zero() || waiting > REAL_WAITING || self.app.launch.real_clock {
            return Ok(true);
        }
        Ok(Case::open(&self.app.clone().real_clock(true), self.rules, suspicion)?
            .replay(moves)?
            .is_some())
    }

    fn file(
        &self,
        suspicion: &Suspicion,
        count: usize,
        moves: &[Move],
        confirmed: bool,
    ) -> Finding {
        let finding = Finding { confirmed, count, ..suspicion.finding(moves) };
        Finding { silenced: self.config.excuse(&finding), ..finding }
    }
}

impl Suspicion {
    /// The unconfirmed finding that `moves` lead to.
    pub(super) fn finding(&self, moves: &[Move]) -> Finding {
        let actions = moves.iter().map(|step| step.action.clone());
        let actions = actions.chain(self.check.clone().map(Action::Expect));
        let steps = actions.map(|action| action.to_string()).collect();

        Finding::new(self.kind, &self.title, steps).at(self.source.as_ref())
    }
}

impl<'a> Case<'a> {
    fn open(app: &App, rules: &'a Rules, suspicion: &Suspicion) -> Result<Self, crate::Error> {
        let session = app.watched().start()?;
        Ok(Self { rules, cause: suspicion.cause, session, is_fresh: true, mishap: None })
    }

    fn begin(&mut self) -> Result<(Watch<'a>, crate::rules::Remarks), crate::Error> {
        let first = if std::mem::take(&mut self.is_fresh) {
            self.session.look()?
        } else {
            self.session.restart()?
        };
        Ok(Watch::begin(self.rules, first))
    }

    /// Makes those of `moves` that apply, until the suspect shows. Gives the moves that were made.
    fn replay(&mut self, moves: &[Move]) -> Result<Option<(Vec<Move>, Suspicion)>, crate::Error> {
        let (mut watch, mut remarks) = self.begin()?;
        let mut moves = moves.iter();

        loop {
            if let Some(place) = remarks.suspicions.iter().position(|it| it.cause == self.cause) {
                return Ok(Some((watch.path, remarks.suspicions.swap_remove(place))));
            }
            match moves.find_map(|step| step.adapted(&watch.last.screen)) {
                Some(action) if !watch.has_ended() => {
                    remarks = watch.act(&mut self.session, &action)?
                }
                _ => break,
            }
        }

        let mishap =
            remarks.suspicions.iter().find(|it| matches!(it.kind, Kind::Crash | Kind::Hang));
        self.mishap = mishap.map(|it| it.cause);
        Ok(None)
    }

    /// As [`replay`](Self::replay), but a crash or a hang on the way becomes the suspect. What
    /// seemed a hang to a hurried tester may be the slow way to a crash.
    fn replay_to_the_end(
        &mut self,
        moves: &[Move],
    ) -> Result<Option<(Vec<Move>, Suspicion)>, crate::Error> {
        match (self.replay(moves)?, self.mishap) {
            (None, Some(cause)) => {
                self.cause = cause;
                self.replay(moves)
            }
            (shown, _) => Ok(shown),
        }
    }

    /// Whether an effect of a control that seemed dead shows later, as that of an Apply does on
    /// another page: the same moves then lead to other screens with it than without it.
    fn finds_late_effect(&mut self, ways: &[Way]) -> Result<bool, crate::Error> {
        for Way { moves, length } in ways {
            let Some(suspect) = length.checked_sub(1).map(|place| &moves[place].action) else {
                continue;
            };
            let (before, sequel) = (&moves[..length - 1], &moves[*length..]);
            let without = |moves: &'_ [Move]| -> Vec<Action> {
                moves
                    .iter()
                    .map(|step| step.action.clone())
                    .filter(|action| action != suspect)
                    .collect()
            };
            let (before, mut sequel) = (
                before.iter().map(|step| step.action.clone()).collect::<Vec<_>>(),
                without(sequel),
            );
            sequel.insert(0, Action::Wait(ANIMATION));

            // Pointing at it scrolls as a click does, and leaves the click as the only difference.
            let hover = suspect.target().cloned().map(Action::Hover);
            let spared = self.screens(before.iter().chain(&hover), &sequel)?;
            let clicked = self.screens(before.iter().chain([suspect]), &sequel)?;
            let differ = |a: &[Screen], b: &[Screen]| a.iter().zip(b).any(|(a, b)| !a.reads_as(b));

            // An app that shows the time or random numbers differs from itself as well.
            if differ(&spared, &clicked)
                && !differ(&spared, &self.screens(before.iter().chain(&hover), &sequel)?)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The screen after each action of `sequel`, apart from where the focus is.
    fn screens<'b>(
        &mut self,
        before: impl Iterator<Item = &'b Action>,
        sequel: &[Action],
    ) -> Result<Vec<Screen>, crate::Error> {
        self.begin()?;
        before
            .map(ToString::to_string)
            .try_for_each(|action| self.session.act(&action).map(drop))?;

        let screens = sequel.iter().map(|action| {
            let mut screen = self.session.act(&action.to_string())?.screen;
            screen.nodes_mut().iter_mut().for_each(|node| node.focused = false);
            Ok(screen)
        });
        screens.collect()
    }

    /// Whether the app ticks to no effect, as one does that reads the real clock. Its Reset then has
    /// nothing to reset.
    fn may_need_real_time(&mut self) -> Result<bool, crate::Error> {
        let waited = self.session.act(&Action::Wait(ANIMATION).to_string())?;
        Ok(waited.notes.iter().any(|note| note.contains("--clock real")))
    }

    /// Whether what is on the screen stays there, and is not a frame of something sliding or fading.
    fn outlasts_animation(&mut self, sighting: &Suspicion) -> Result<bool, crate::Error> {
        use Kind::{Clipped, LowContrast, Overlap, Squeezed, Unreachable};

        let now = self.session.look()?;
        let is_moving = now.busy.iter().any(|work| work.contains("animation"));
        if !is_moving
            || now.status != Status::Done
            || !matches!(sighting.kind, Squeezed | Clipped | Overlap | Unreachable | LowContrast)
        {
            return Ok(true);
        }

        let remarks =
            Watch::begin(self.rules, now).0.act(&mut self.session, &Action::Wait(ANIMATION))?;
        Ok(remarks.suspicions.iter().any(|it| it.cause == self.cause))
    }
}
