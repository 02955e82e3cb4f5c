//! Runs the cases of a suite, and gathers their report.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::case::Finished;
use super::plan::Entry;
use super::reach::Reach;
use super::{Suite, checklist};
use crate::agent::ModelClient;
use crate::app::App;
use crate::coverage::{Map, Regions};
use crate::error::{Result, bail};
use crate::report::{Case, Finding, Report, terminal};
use crate::{engine, parallel};

impl Suite {
    /// Runs each case on a fresh `app`. The second result tells whether the report was saved.
    pub fn run(&self, app: &App) -> Result<(Report, Result<()>)> {
        self.plan.left_out.iter().for_each(|notice| terminal::progress(notice));
        let folder = self.setup.folder.as_ref();
        folder.map_or(Ok(()), |folder| checklist::remove(&folder.path, &self.plan))?;
        let (report, saved) = self.run_only(&self.plan.entries, app)?;
        let ticked =
            folder.map_or(Ok(()), |it| checklist::write(&it.path, &self.plan, &report.cases));
        Ok((report, saved.and(ticked)))
    }

    pub(super) fn run_only(&self, entries: &[Entry], app: &App) -> Result<(Report, Result<()>)> {
        if !app.can_replay() {
            bail!("each scenario needs a fresh app, so leave out --attach and --real-home");
        }
        let mut app = app.clone();
        app.pictures.updated =
            (self.options.update_pictures || self.setup.config.update_pictures).then(Arc::default);
        let app = &app;

        let is_manual = self.setup.client.as_ref().is_some_and(ModelClient::is_manual);
        let (jobs, started) =
            (if is_manual { 1 } else { app.jobs(self.options.jobs) }, Instant::now());

        let (fail_on, shard) = (self.options.run.fail_on, self.options.shard);
        let cases = entries.iter().map(|entry| Case::unfinished(&entry.name)).collect();
        let plan = shard.map(|_| self.plan.hash.clone());
        let mut report = Report {
            fail_on,
            shard,
            plan,
            off: self.setup.rules.off(),
            cases,
            ..Report::default()
        };
        let folder = self.setup.folder.as_deref();
        folder.inspect(|folder| folder.update(|draft| draft.clone_from(&report)));

        let run = |index: usize, entry: &Entry| {
            let finished = self.play(entry, index, app, self.is_verbose && jobs == 1)?;
            folder.inspect(|folder| folder.update(|draft| finished.add_to(draft, index)));
            if self.is_verbose {
                terminal::case(&finished.case);
            }
            Ok(finished)
        };
        // The plain cases come first, and record the traces that the swept ones replay.
        let (plain, swept) = entries.split_at(entries.partition_point(|it| it.sweep.is_empty()));
        let mut finished = parallel::map(plain, jobs, run)?;
        finished
            .extend(parallel::map(swept, jobs, |index, entry| run(plain.len() + index, entry))?);

        let mut reached = Regions::new();
        for (index, finished) in finished.iter().enumerate() {
            finished.add_to(&mut report, index);
            reached.union_with(&finished.reached);
        }
        report.measure(app.map(), &reached);
        report.changed = self.setup.changes.report(app.map(), &reached);
        report.partial = false;
        report.stats.seconds = started.elapsed().as_secs_f64();

        let app_of = |finding: &Finding| {
            let first = finished.iter().find(|it| finding.cases.first() == Some(&it.case.name));
            first.map_or(app, |finished| &finished.app)
        };
        let saved = engine::publish(&mut report, folder, jobs, app_of);
        let noted =
            folder.zip(app.map()).map(|(folder, map)| note_reach(&finished, map, &folder.path));
        Ok((report, saved.and(noted.unwrap_or(Ok(())))))
    }
}

fn note_reach(finished: &[Finished], map: &Map, folder: &Path) -> Result<()> {
    let mut reach = Reach { root: map.root.clone(), ..Reach::read(folder) };
    for Finished { case, reached, .. } in
        finished.iter().filter(|ended| ended.case.sweep.is_empty())
    {
        reach.lines.insert(case.name.clone(), map.lines(reached.ones()));
    }
    reach.save(folder)
}

impl Finished {
    fn add_to(&self, report: &mut Report, index: usize) {
        for finding in &self.findings {
            report.add(Finding {
                cases: vec![self.case.name.clone()],
                count: 1,
                ..finding.clone()
            });
        }
        if let Some(stats) = &self.case.stats {
            report.stats += stats;
        }
        report.cases[index].clone_from(&self.case);
    }
}
