//! How a player's steps end, and what it hands over for a verdict.

use std::mem;
use std::time::{Duration, Instant};

use llm_schema::Action;

use super::Player;
use crate::app::Session;
use crate::engine::watch::host;
use crate::engine::{Run, Suspicion, Verified};
use crate::error::Result;
use crate::monitors::Kind;
use crate::record::{Author, Class};
use crate::report::Unchecked;
use crate::text::last_lines;

/// The step that stands for the timers which fire before a verdict.
const LAST_TIMERS: Action = Action::Wait(Duration::from_secs(10));

impl Player {
    /// Waits for the app's last work, and then [takes the run](Self::take_run). The app may go on.
    pub fn pause(&mut self) -> Run {
        self.if_sound(Self::await_work);
        self.take_run()
    }

    /// As [`pause`](Self::pause), after the timers that are due soon have fired too. The last screen
    /// stays that from before them.
    pub fn finish(&mut self) -> Run {
        self.if_sound(Self::await_work);
        self.if_sound(Self::fire_timers);
        self.take_run()
    }

    /// All that has been seen since the last call, for a verdict.
    pub fn take_run(&mut self) -> Run {
        let mut run = mem::take(&mut self.run);
        run.suspects.end_launch(&self.steps);
        if !run.suspects.is_empty() {
            run.output = last_lines(&self.session.output());
        }
        if let Some(doubt) = self.ids.doubt(&run.held) {
            run.doubt(doubt);
        }

        let unchecked = |&kind: &Kind| {
            Some(Unchecked { kind, reason: kind.about().needs.unmet(host(&self.session))?.into() })
        };
        run.unchecked.extend(self.rules.kinds.iter().filter_map(unchecked));
        run
    }

    /// A suspect of this launch, with no replay.
    pub fn as_seen(&self, suspicion: &Suspicion) -> Verified {
        let steps = &self.steps[..self.run.suspects.steps_to(suspicion)];
        Verified::new(suspicion, steps, &self.session.app, &self.rules)
    }

    /// Brings the partial report up to date, where this launch is the whole run.
    pub fn save_progress(&self) {
        let Some(folder) = self.log.folder.as_ref().filter(|_| self.log.label.is_empty()) else {
            return;
        };
        let suspects = self.run.suspects.list();
        folder.update(|report| {
            report.stats = self.log.stats.clone();
            report.cases[0].steps.clone_from(&self.run.steps);
            report.findings =
                suspects.iter().map(|suspect| self.as_seen(&suspect.suspicion).finding).collect();
        });
    }

    /// Does `work` on an app whose last step went through. An error leaves the run undecided,
    /// unless it is only that the time is up.
    fn if_sound(&mut self, work: fn(&mut Self) -> Result<()>) {
        if self.last.class.is_ok()
            && self.is_running()
            && let Err(error) = work(self)
            && !self.session.app.cutoff.has_passed()
        {
            self.run.doubt(error);
        }
    }

    fn fire_timers(&mut self) -> Result<()> {
        let (started, mut outcome) = (Instant::now(), self.session.fire_timers()?);
        self.twin.iter_mut().try_for_each(|twin| twin.read(&self.session, Session::fire_timers))?;
        if Class::of(None, true, &outcome.status) == Class::Crashed {
            outcome.action = LAST_TIMERS.to_string();
            self.record(Some(LAST_TIMERS), outcome, Author::Explorer, started.elapsed());
        } else if let Some(doubt) = self.launch.early_checks.doubt(self.screen(), &outcome.screen) {
            self.run.doubt(doubt);
        }
        Ok(())
    }
}
