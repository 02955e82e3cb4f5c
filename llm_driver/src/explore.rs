//! Hunts for bugs with steps that code picks.

mod agenda;
mod campaign;
mod clock;
mod consultant;
mod coverage;
mod crew;
mod dispatcher;
mod docket;
mod job;
mod launch;
mod launches;
mod options;
mod progress;
mod properties;
mod scripts;
#[cfg(test)]
mod tests;
mod walked;

pub use options::{Options, SearchOptions};

use std::mem;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use self::agenda::Agenda;
use self::campaign::Campaign;
use self::clock::Clock;
use self::consultant::{Consultant, Suite};
use self::docket::Docket;
use self::launches::Launches;
use self::progress::Progress;
use self::scripts::Scripts;
use self::walked::Walked;
use crate::agent::{ModelClient, Prompts};
use crate::app::App;
use crate::changes::Changes;
use crate::engine::{self, Rules, Run, Suspect, Verified};
use crate::error::{Result, bail};
use crate::files::config::Config;
use crate::files::corpus::StoredCorpus;
use crate::files::trace::Trace;
use crate::report::{Case, Finding, Folder, Kind, Report, Verdict, terminal};
use crate::search::{Search, Settings};

const TIME: Duration = Duration::from_mins(2);

/// An exploration, ready to run.
pub struct Explorer {
    pub config: Config,
    campaign: Campaign,
    scripts: Scripts,
    /// The model if there is one, and the tests that it adds to.
    model: Option<(ModelClient, Suite)>,
    interrupt: Arc<AtomicBool>,
}

impl Explorer {
    /// Checks all that needs no app: the output folder, the config file, the opening trace, the
    /// scenarios and the model.
    pub fn new(options: &Options) -> Result<Self> {
        let mut explorer = Self::with_no_model(options)?;
        let Self { config, campaign, scripts, .. } = &mut explorer;
        campaign.changes = options.rules.changes(config)?;

        let named = config.model.unless_named(&options.model).connect()?;
        let Some(model) = named.filter(|_| !options.uniform) else {
            if options.draft || config.draft {
                bail!(
                    "--draft needs a model; name one with --model PROVIDER:NAME, or play it with --model manual"
                );
            }
            return Ok(explorer);
        };
        let prompts =
            Prompts::load(options.prompts.as_deref())?.with_notes(config.notes(&options.model))?;
        let suite =
            Suite::open(options.search.out.as_deref().unwrap_or(Path::new("")), &scripts.written)?;
        campaign.search.keeps_sights = true;
        explorer.model = Some((ModelClient::new(model, prompts, None), suite));
        Ok(explorer)
    }

    /// As [`new`](Self::new), for an app that has a base.
    pub fn comparing(options: &Options) -> Result<Self> {
        let mut explorer = Self::with_no_model(options)?;
        let Campaign { rules, folder, .. } = &mut explorer.campaign;
        folder.iter().try_for_each(|folder| folder.claim_summary())?;
        *rules = mem::take(rules).with([Kind::Difference]);
        Ok(explorer)
    }

    /// As [`new`](Self::new), whatever model is named.
    pub fn with_no_model(options: &Options) -> Result<Self> {
        let folder = Folder::open(options.search.out.as_deref(), options.compare.as_deref())?;
        let config = Config::load(options.rules.config.as_deref())?;
        let time =
            options.search.time.or(config.time).or(options.search.steps.is_none().then_some(TIME));

        let scripts = Scripts::read(&options.search.scenarios, &config)?;
        let rules = Rules::testing(&options.rules.always, &config.silences()).exploring();
        let campaign = Campaign {
            options: Options {
                max_tokens: options.max_tokens.or(config.model.max_tokens),
                ..options.clone()
            },
            rules: if options.audit || config.audit { rules.auditing() } else { rules },
            changes: Changes::default(),
            search: Settings::new(options.uniform, options.search.steps.is_none()),
            opening: options
                .search
                .from
                .as_deref()
                .map(Trace::read)
                .transpose()?
                .unwrap_or_default(),
            folder,
            progress: Progress::new(options.search.steps.map(NonZeroUsize::get)),
            clock: Clock::start(time, Arc::default()),
        };
        Ok(Self { config, campaign, scripts, model: None, interrupt: Arc::default() })
    }

    /// Has the search go first for these `changes`.
    pub fn aim_at(&mut self, changes: Changes) {
        self.campaign.changes = changes;
    }

    pub fn changes(&self) -> &Changes {
        &self.campaign.changes
    }

    pub fn folder(&self) -> Option<Arc<Folder>> {
        self.campaign.folder.clone()
    }

    /// A flag that ends the run within a few seconds. What was seen until then is still reported.
    pub fn stop_flag(&mut self) -> &mut Arc<AtomicBool> {
        &mut self.interrupt
    }

    /// Explores `app`, and meanwhile confirms and shrinks what the rules see. The time limit counts
    /// from this call. The second result tells whether the report was saved.
    pub fn run(&mut self, app: &App) -> Result<(Report, Result<()>)> {
        self.run_then(app, |_| {})
    }

    /// As [`run`](Self::run), and `conclude` has the last word on the report.
    pub fn run_then(
        &mut self,
        app: &App,
        conclude: impl FnOnce(&mut Report),
    ) -> Result<(Report, Result<()>)> {
        app.require_cut_off()?;
        self.campaign.clock = Clock::start(self.campaign.clock.limit, self.interrupt.clone());
        let Campaign { options, opening, folder, progress, clock, .. } = &self.campaign;
        let (started, fail_on) = (Instant::now(), options.fail_on);
        let mut app = opening.launch(&opening.reading(app), &self.config)?.until(clock.cutoff());
        app.options.avoid.extend_from_slice(&options.search.avoid);
        app.launch.seed = options.search.seed;
        for scenario in &self.scripts.written {
            let (folders, folder) = (&mut app.launch.network.folders, scenario.folder());
            folders.extend((!folders.contains(&folder)).then_some(folder));
        }

        let name = format!("explore --seed {}", options.search.seed);
        let mut report =
            Report { fail_on, cases: vec![Case::unfinished(&name)], ..Report::default() };
        folder.iter().for_each(|folder| folder.update(|draft| draft.clone_from(&report)));

        let (mut scripts, mut search) = (self.scripts.clone(), self.resume(&app));
        let mut consultant = self.consultant(&app);
        let mut docket =
            Docket::new(&app, &self.campaign.rules, fail_on, options.search.steps.is_some());
        let (mut walked, retries) = (Walked::default(), self.retries(&search));

        let launches =
            Launches::new(&self.campaign, &app, &mut search, &mut scripts, consultant.is_some());
        let agenda = Agenda::new(&self.campaign, &mut docket, &mut walked, launches, retries);
        let searched = dispatcher::run(&self.campaign, &app, agenda, consultant.as_mut());
        progress.finish();
        searched?;

        let Walked { mut run, reached, tallies, gone, search_time, .. } = walked;
        let stored =
            self.corpus_folder(&app).map_or(Ok(()), |out| search.into_stored(app.map()).save(out));
        let findings = findings(&run, &docket);

        report.measure(app.map(), &reached.regions);
        report.changed = self.campaign.changes.report(app.map(), &reached.regions);
        report.retried = gone;
        report.stats.steps = reached.steps;
        report.stats.exploring_seconds = Some(search_time.as_secs_f64());
        report.partial = clock.is_interrupted();
        if report.partial {
            run.doubt("the run was interrupted");
        }
        let coverage = report.coverage.insert(reached.coverage(&options.search.avoid));
        if coverage.controls.iter().all(|control| control.uses == 0) {
            run.doubt(match clock.has_used(0.5) {
                true => "the time ran out before any control was used; raise --time",
                false => "the app showed no control to operate",
            });
        }
        let mut cases = properties::cases(&scripts, &tallies, &findings, fail_on);
        let drafted = consultant.map_or(Ok(()), |consultant| {
            consultant.finish(&tallies, &findings, &mut cases, &mut run, &mut report.stats)
        });

        let others: Vec<_> =
            findings.iter().filter(|it| it.0.is_none()).map(|it| it.1.clone()).collect();
        report.cases = vec![Case { steps: Vec::new(), ..run.case(&name, &others, fail_on) }];
        report.cases.extend(cases);
        for (property, Verified { finding, .. }) in findings {
            let property =
                property.filter(|title| report.cases.iter().any(|case| case.name == *title));
            let case = property.or((report.cases.len() > 1).then(|| name.clone()));
            report.add(Finding { cases: Vec::from_iter(case), ..finding });
        }
        sum_up(&mut report);
        conclude(&mut report);
        report.stats.seconds = started.elapsed().as_secs_f64();

        let saved =
            engine::publish(&mut report, folder.as_deref(), app.jobs(options.search.jobs), |_| {
                &app
            });
        Ok((report, saved.and(drafted).and(stored)))
    }

    /// Where the corpus is kept. Its steps hold only for a fresh launch, and a baseline learns nothing.
    fn corpus_folder(&self, app: &App) -> Option<&Path> {
        let Campaign { folder, options, .. } = &self.campaign;
        folder.as_ref().map(|folder| &*folder.path).filter(|_| app.can_replay() && !options.uniform)
    }

    /// A search that goes on from the stored corpus, unless it has a count of steps.
    fn resume(&self, app: &App) -> Search {
        let Campaign { options, changes, .. } = &self.campaign;
        let opened = self.corpus_folder(app).map(|folder| StoredCorpus::open(folder, &app.name()));
        let (stored, note) = opened.unwrap_or_default();
        note.inspect(|note| terminal::progress(note));

        let mut search = Search::new(options.search.seed, stored, options.search.steps.is_none());
        app.root.iter().for_each(|root| search.aim_at(changes, root));
        search
    }

    /// All that a model says is tried in fresh launches, so it needs an app that has those.
    fn consultant(&self, app: &App) -> Option<Consultant<'_>> {
        let (client, suite) = self.model.as_ref()?;
        if !app.can_replay() {
            terminal::progress("No model is asked, as this app cannot be started afresh.");
            return None;
        }
        let must_draft = self.campaign.options.draft || self.config.draft;
        Some(Consultant::new(&self.campaign, client, app, suite.clone(), must_draft))
    }

    /// The findings whose steps are taken again: those to compare with, or else the bugs of the run
    /// that `search` goes on from, so that it cannot pass by missing them.
    fn retries(&self, search: &Search) -> Vec<Finding> {
        let Campaign { options, folder: Some(folder), .. } = &self.campaign else {
            return Vec::new();
        };
        let is_due = |finding: &&Finding| match options.compare {
            Some(_) => finding.confirmed,
            None => search.is_resumed() && finding.fails(options.fail_on),
        };
        folder.known.iter().filter(is_due).cloned().collect()
    }
}

/// What has become of each suspect of `run`, with the title of the property that it breaks.
fn findings(run: &Run, docket: &Docket<'_>) -> Vec<(Option<String>, Verified)> {
    let outcome = |suspect: &Suspect| {
        let property = suspect.suspicion.sighting.property.as_ref();
        Some((property.map(|property| property.title.clone()), docket.verified(suspect)?))
    };
    run.suspects.list().into_iter().filter_map(outcome).collect()
}

/// Gives the explorer's own case, which is the first of `report`, a reason that sums it up.
fn sum_up(report: &mut Report) {
    let (fail_on, name) = (report.fail_on, &report.cases[0].name);
    let is_own = |finding: &&Finding| finding.cases.is_empty() || finding.cases.contains(name);
    let causes = report.clone().grouped().findings;
    let bugs = causes.iter().filter(is_own).filter(|finding| finding.fails(fail_on)).count();

    let case = &mut report.cases[0];
    if case.status == Verdict::Passed {
        case.reason = format!("nothing {fail_on} or worse was found");
    } else if bugs > 1 {
        case.reason = format!("{bugs} bugs were found, among them: {}", case.reason);
    }
}
