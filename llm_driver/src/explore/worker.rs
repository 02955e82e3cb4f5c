//! Explores one copy of the app, launch after launch.

use std::collections::HashSet;
use std::sync::atomic::Ordering;

use fastrand::Rng;
use llm_schema::{Action, Status};

use super::Explorer;
use super::choices::Choices;
use super::policy::Policy;
use super::tally::Tally;
use crate::hunt::{Docket, Error, Watch};
use crate::trace::Step;
use crate::{App, Session};

/// How many steps a launch lasts. Short ones keep the ways to bugs short, and long ones build state.
const LAUNCHES: [usize; 4] = [40, 120, 400, 120];
/// How many times longer launches may become.
const MOST_STRETCH: usize = 4;
/// After this many steps with no control on the screen, the app is stuck.
const MOST_IDLE_STEPS: usize = 12;

pub(super) struct Worker<'a> {
    explorer: &'a Explorer,
    policy: Policy,
    haul: Haul,
}

/// What exploring has brought in.
#[derive(Default)]
pub(super) struct Haul {
    pub docket: Docket,
    pub tally: Tally,
}

impl<'a> Worker<'a> {
    pub fn new(explorer: &'a Explorer, random: Rng) -> Self {
        Self {
            explorer,
            policy: Policy::new(random, explorer.options.uniform),
            haul: Haul::default(),
        }
    }

    pub fn run(mut self, app: &App, steps: usize) -> Result<Haul, Error> {
        let mut session = app.start()?;
        let mut first = session.look()?;

        let mut stretch = 1;

        for length in LAUNCHES.into_iter().cycle() {
            let screens = self.haul.tally.screens();
            let (mut watch, remarks) = Watch::begin(&self.explorer.rules, first);
            self.haul.docket.file(remarks, &watch);

            let before = self.haul.tally.steps;
            self.open(&mut session, &mut watch)?;
            self.wander(
                &mut session,
                &mut watch,
                steps.min(before + length * stretch),
                length / 3,
            )?;
            // Where starting over shows nothing new, only more state can.
            stretch =
                if self.haul.tally.screens() > screens { 1 } else { MOST_STRETCH.min(stretch * 2) };
            self.haul.docket.close_launch(&watch);
            self.explorer.progress.set_message(format!("{} suspected", self.haul.docket.count()));

            // A launch that allows no step will allow none the next time either.
            let is_futile = self.haul.tally.steps == before || !self.haul.tally.has_seen_controls();
            if self.haul.tally.steps >= steps || is_futile || self.is_stopped() {
                break;
            }
            first = session.restart()?;
        }
        Ok(self.haul)
    }

    /// Runs the trace that each launch starts with.
    fn open(&mut self, session: &mut Session, watch: &mut Watch<'_>) -> Result<(), Error> {
        let Explorer { opening, options, .. } = self.explorer;

        for Step { line, action, .. } in opening.steps() {
            if watch.has_ended() {
                break;
            }
            session.patiently(|session| self.act(session, watch, action))?;

            if let status @ (Status::Refused(_) | Status::Invalid(_) | Status::Failed(_)) =
                &watch.last.status
            {
                let (path, step) = (options.from.clone().unwrap_or_default(), action.to_string());
                return Err(Error::Diverged {
                    path,
                    line: *line,
                    step,
                    reason: status.to_string(),
                });
            }
        }
        Ok(())
    }

    /// Takes steps up to the count `until`, or until `rut` in a row have stayed on the same few screens.
    fn wander(
        &mut self,
        session: &mut Session,
        watch: &mut Watch<'_>,
        until: usize,
        rut: usize,
    ) -> Result<(), Error> {
        let (mut idle_steps, mut stale_steps, mut places) = (0, 0, HashSet::new());
        self.policy.begin();

        while self.haul.tally.steps < until && !watch.has_ended() && !self.is_stopped() {
            let choices = Choices::on(&watch.last, &self.explorer.options.avoid);
            self.haul.tally.see(&watch.last.screen, &choices);

            idle_steps = if choices.has_controls() { 0 } else { idle_steps + 1 };
            stale_steps = if places.insert(choices.place) { 0 } else { stale_steps + 1 };
            // An emptied list or a narrow filter can shut off most of an app until it starts over.
            let is_shut_in = stale_steps > rut && places.len() < self.haul.tally.screens();
            if idle_steps > MOST_IDLE_STEPS || is_shut_in {
                break;
            }

            let (action, index) = self.policy.pick(&watch.last.screen, &choices);
            let node = index.map(|index| watch.last.screen[index].clone());
            match choices.has_controls() {
                true => self.act(session, watch, &action)?,
                // It may be loading, which takes real time.
                false => session.patiently(|session| self.act(session, watch, &action))?,
            }

            self.policy.learn(&watch.last);
            self.haul.tally.count(node.as_ref(), &watch.last.status);
            self.explorer.progress.inc(1);
        }
        Ok(())
    }

    fn act(
        &mut self,
        session: &mut Session,
        watch: &mut Watch<'_>,
        action: &Action,
    ) -> Result<(), Error> {
        let remarks = watch.act(session, action)?;
        self.haul.docket.file(remarks, watch);
        Ok(())
    }

    fn is_stopped(&self) -> bool {
        self.explorer.is_stopped.load(Ordering::Relaxed)
    }
}

impl Haul {
    pub fn merge(mut self, other: Self) -> Self {
        self.docket.merge(other.docket);
        self.tally.merge(other.tally);
        self
    }
}
