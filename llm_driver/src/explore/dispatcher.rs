//! Runs the jobs of an agenda on threads, and tells the user what comes of them.
//!
//! ```text
//! Agenda ─► Job ─► a thread and a copy of the app ─► Event ─► Agenda
//! ```

use std::collections::BTreeSet;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::agenda::Agenda;
use super::campaign::Campaign;
use super::consultant::Consultant;
use super::crew::Crew;
use super::docket::Docket;
use super::options::SearchOptions;
use crate::app::App;
use crate::engine;
use crate::error::Result;
use crate::parallel;
use crate::report::{Kind, terminal};

/// How often the clock is read and the progress shown while no job ends.
const TICK: Duration = Duration::from_millis(100);

/// Returns once `agenda` has no job left, or no time. The `consultant` has its turn at each pause of
/// the search, and when all else is done.
pub(super) fn run(
    campaign: &Campaign,
    app: &App,
    mut agenda: Agenda<'_, '_>,
    mut consultant: Option<&mut Consultant<'_>>,
) -> Result<()> {
    let SearchOptions { jobs, steps, .. } = campaign.options.search;
    let may_grow = jobs.is_none() && steps.is_none() && app.can_run_in_parallel();
    let mut crew = if may_grow { Crew::filling } else { Crew::of }(app.jobs(jobs));
    let (sender, events) = mpsc::channel();
    // The kinds of which a note has been printed.
    let mut noted = BTreeSet::new();

    parallel::pool(crew.most)?.in_place_scope(|scope| {
        loop {
            if let Some((share, consultant)) = agenda.pause().zip(consultant.as_mut()) {
                consultant.consult(share, &mut agenda.state());
                announce(campaign, app, agenda.docket, &mut noted);
                agenda.resume();
                crew.forget_load();
                continue;
            }
            crew.adapt(agenda.running.all);
            while let Some(job) = agenda.next(crew.size) {
                let (sender, started) = (sender.clone(), Instant::now());
                scope.spawn(move |_| {
                    let run = AssertUnwindSafe(|| job.run(campaign, app));
                    let _ = sender.send((panic::catch_unwind(run), started.elapsed()));
                });
            }
            if agenda.running.all == 0 && agenda.pause().is_none() {
                let Some(consultant) = consultant.take() else { return Ok(()) };
                consultant.consult(1.0, &mut agenda.state());
                agenda.allow_overtime(app.options.hang_after);
                continue;
            }

            match events.recv_timeout(TICK) {
                Ok((Ok(Ok(event)), took)) => {
                    agenda.hear(event, took);
                    announce(campaign, app, agenda.docket, &mut noted);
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
    for finding in
        news.into_iter().filter(|finding| finding.silenced.is_none() && !finding.is_rejected())
    {
        if finding.matters(options.fail_on) {
            progress.suspend(|| terminal::bug(finding, options.search.out.as_deref()));
        } else if noted.insert(finding.kind) {
            progress.suspend(|| terminal::note(&finding));
        }
    }
}
