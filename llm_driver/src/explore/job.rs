//! The work that a search hands out, and what comes back. A job decides nothing about any other.

use super::campaign::Campaign;
use super::docket::Errand;
use super::launch::{Bounds, Landing, Launch};
use super::launches::Turn;
use crate::app::App;
use crate::cutoff::Cutoff;
use crate::engine::{self, Confirmer, Run, Suspect, Verified};
use crate::error::Result;
use crate::report::Finding;

/// Work for one copy of the app at a time, which is given up at its `cutoff`.
pub(super) struct Job {
    pub work: Work,
    pub cutoff: Cutoff,
}

pub(super) enum Work {
    Search {
        turn: Turn,
        launch: Box<Launch>,
        bounds: Bounds,
    },
    /// Take the steps of an earlier run's finding.
    Retry {
        turn: Turn,
        finding: Box<Finding>,
    },
    Confirm {
        errand: Errand,
        suspect: Box<Suspect>,
        /// When to make do with the shortest way so far, if the run has a time limit.
        shrinking: Option<Cutoff>,
        /// Findings whose steps may show it too.
        known: Vec<Finding>,
    },
    Capture {
        errand: Errand,
        finding: Box<Finding>,
    },
}

pub(super) enum Event {
    Landed { turn: Turn, landing: Box<Landing> },
    Retried { turn: Turn, gone: Option<String>, run: Box<Run> },
    Confirmed { errand: Errand, outcome: Option<Box<Verified>> },
    Captured { errand: Errand, finding: Box<Finding> },
}

impl Job {
    pub fn run(self, campaign: &Campaign, app: &App) -> Result<Event> {
        let (app, rules) = (&app.clone().until(self.cutoff), &campaign.rules);

        Ok(match self.work {
            Work::Search { turn, launch, bounds } => {
                Event::Landed { turn, landing: launch.run(campaign, app, &bounds)?.into() }
            }
            Work::Retry { turn, finding } => {
                let (is_gone, suspects) = match engine::retry(&finding, app, rules) {
                    _ if app.cutoff.has_passed() => Default::default(),
                    retried => retried?,
                };
                let mut run = Box::<Run>::default();
                run.suspects = suspects;
                Event::Retried { turn, gone: is_gone.then_some(finding.id), run }
            }
            Work::Confirm { errand, suspect, shrinking, known } => {
                let confirmer =
                    Confirmer { known: &known, shrinking, ..Confirmer::new(app, rules) };
                let outcome = confirmer.confirm(&suspect, |_, _| {}).map(Box::new);
                Event::Confirmed { errand, outcome }
            }
            Work::Capture { errand, mut finding } => {
                if let Some(folder) = &campaign.folder {
                    engine::capture(&mut finding, app, folder);
                }
                Event::Captured { errand, finding }
            }
        })
    }
}
