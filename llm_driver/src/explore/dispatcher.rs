//! Runs the jobs of an agenda on threads, and tells the user what comes of them.
//!
//! ```text
//! Agenda ─► Job ─► a thread and a copy of the app ─► Event ─► Agenda
//! ```

use std::collections::BTreeSet;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::agenda::{Agenda, Phase};
use super::campaign::Campaign;
use super::crew::Crew;
use super::docket::Docket;
use super::scripts::Scripts;
use super::walked::Walked;
use crate::app::App;
use crate::engine;
use crate::error::Result;
use crate::parallel;
use crate::report::{Kind, terminal};

/// How often the clock is read and the progress shown while no job ends.
const TICK: Duration = Duration::from_millis(100);

/// What lasts from one phase of a search to the next.
pub(super) struct Dispatcher<'a> {
    campaign: &'a Campaign,
    app: &'a App,
    crew: Crew,
    pub docket: Docket<'a>,
    pub walked: Walked,
    /// The kinds of which a note has been printed.
    noted: BTreeSet<Kind>,
}

impl<'a> Dispatcher<'a> {
    pub fn new(campaign: &'a Campaign, app: &'a App) -> Self {
        let options = &campaign.options;
        let (jobs, has_steps) = (app.jobs(options.jobs), options.steps.is_some());
        let may_grow = options.jobs.is_none() && !has_steps && app.can_run_in_parallel();
        Self {
            campaign,
            app,
            crew: if may_grow { Crew::filling(jobs) } else { Crew::of(jobs) },
            docket: Docket::new(app, &campaign.rules, options.fail_on, has_steps),
            walked: Walked::default(),
            noted: BTreeSet::new(),
        }
    }

    /// Returns once `phase` has no job left, or no time.
    pub fn run(&mut self, phase: Phase<'_>, scripts: &Scripts) -> Result<()> {
        let Self { campaign, app, crew, docket, walked, noted } = self;
        let (campaign, app) = (*campaign, *app);
        let mut agenda = Agenda::new(campaign, docket, walked, phase);
        let (sender, events) = mpsc::channel();

        parallel::pool(crew.most)?.in_place_scope(|scope| {
            loop {
                crew.adapt(agenda.running.all);
                while let Some(job) = agenda.next(crew.size) {
                    let (sender, started) = (sender.clone(), Instant::now());
                    scope.spawn(move |_| {
                        let run = AssertUnwindSafe(|| job.run(campaign, scripts, app));
                        let _ = sender.send((panic::catch_unwind(run), started.elapsed()));
                    });
                }
                if agenda.running.all == 0 {
                    return Ok(());
                }

                match events.recv_timeout(TICK) {
                    Ok((Ok(Ok(event)), took)) => {
                        agenda.hear(event, took);
                        announce(campaign, app, agenda.docket, noted);
                    }
                    Ok((failure, _)) => {
                        agenda.abandon();
                        failure.unwrap_or_else(|payload| panic::resume_unwind(payload))?;
                    }
                    Err(_) => {}
                }
                campaign.progress.show(&campaign.clock, &agenda.docket.found());
            }
        })?;
        agenda.finish();
        Ok(())
    }
}

/// Saves the findings so far, and then prints each new bug, and the first note of each kind.
fn announce(campaign: &Campaign, app: &App, docket: &mut Docket<'_>, noted: &mut BTreeSet<Kind>) {
    let Campaign { folder, progress, options, clock, .. } = campaign;
    let mut news = Vec::new();
    for finding in docket.news() {
        // A folder that cannot be written is reported at the end.
        let _ = folder.as_ref().map(|folder| engine::keep_files(finding, app, folder));
        news.push(finding.clone());
    }

    if let Some(folder) = folder {
        folder.update(|report| {
            report.findings = docket.interim().map(|verified| verified.finding.clone()).collect();
            report.stats.steps = progress.steps();
            report.stats.seconds = clock.elapsed().as_secs_f64();
        });
    }
    for finding in news.into_iter().filter(|finding| finding.silenced.is_none()) {
        if finding.fails(options.fail_on) {
            progress.suspend(|| terminal::bug(finding, options.out.as_deref()));
        } else if noted.insert(finding.kind) {
            progress.suspend(|| terminal::note(&finding));
        }
    }
}
