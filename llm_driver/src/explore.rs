//! Hunts for bugs with steps that code picks.

mod agenda;
mod campaign;
mod clock;
mod coverage;
mod crew;
mod dispatcher;
mod docket;
mod draft;
mod job;
mod launch;
mod launches;
mod options;
mod progress;
mod properties;
mod scripts;
mod survey;
#[cfg(test)]
mod tests;
mod walked;

pub use options::Options;

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use self::agenda::Phase;
use self::campaign::Campaign;
use self::clock::Clock;
use self::dispatcher::Dispatcher;
use self::docket::{Docket, is_drafted};
use self::draft::Drafter;
use self::launches::Launches;
use self::progress::Progress;
use self::scripts::Scripts;
use self::walked::Walked;
use crate::agent::{ModelClient, Prompts};
use crate::app::App;
use crate::engine::{self, Rules, Run, Suspect, Verified};
use crate::error::{Result, bail};
use crate::files::config::Config;
use crate::files::corpus::StoredCorpus;
use crate::files::trace::Trace;
use crate::report::{Case, Finding, Folder, Report, Verdict, terminal};
use crate::search::{Search, Settings};

const TIME: Duration = Duration::from_mins(2);
/// A model drafts once one part in so many of the steps, or of the time, is used.
const PARTS: usize = 3;

/// An exploration, ready to run.
pub struct Explorer {
    pub config: Config,
    campaign: Campaign,
    scripts: Scripts,
    /// The model, if it is to draft.
    client: Option<ModelClient>,
    interrupt: Arc<AtomicBool>,
}

impl Explorer {
    /// Checks all that needs no app: the output folder, the config file, the opening trace, the
    /// scenarios and the model.
    pub fn new(options: &Options) -> Result<Self> {
        let folder = Folder::open(options.out.as_deref(), options.compare.as_deref())?;
        let config = Config::load(options.rules.config.as_deref())?;
        let time = options.time.or(config.time).or(options.steps.is_none().then_some(TIME));

        let mut client = None;
        if options.draft || config.draft {
            let Some(model) = config.model.unless_named(&options.model).connect()? else {
                bail!(
                    "--draft needs a model; name one with --model PROVIDER:NAME, or play it with --model manual"
                );
            };
            client =
                Some(ModelClient::new(model, Prompts::load(options.prompts.as_deref())?, None));
        }

        let scripts = Scripts::read(&options.scenarios, &config)?;
        let rules = Rules::testing(&options.rules.always, &config.silences()).exploring();
        let campaign = Campaign {
            options: options.clone(),
            rules: if options.audit || config.audit { rules.auditing() } else { rules },
            changes: options.rules.changes(&config)?,
            search: Settings::new(options.uniform, options.steps.is_none()),
            opening: options.from.as_deref().map(Trace::read).transpose()?.unwrap_or_default(),
            surveys: client.is_some(),
            folder,
            progress: Progress::new(options.steps.map(NonZeroUsize::get)),
            clock: Clock::start(time, Arc::default()),
        };
        Ok(Self { config, campaign, scripts, client, interrupt: Arc::default() })
    }

    /// A flag that ends the run within a few seconds. What was seen until then is still reported.
    pub fn stop_flag(&mut self) -> &mut Arc<AtomicBool> {
        &mut self.interrupt
    }

    /// Explores `app`, and meanwhile confirms and shrinks what the rules see. The time limit counts
    /// from this call. The second result tells whether the report was saved.
    pub fn run(&mut self, app: &App) -> Result<(Report, Result<()>)> {
        self.campaign.clock = Clock::start(self.campaign.clock.limit, self.interrupt.clone());
        let Campaign { options, opening, folder, progress, clock, .. } = &self.campaign;
        let (started, fail_on) = (Instant::now(), options.fail_on);
        let mut app = opening.launch(&opening.reading(app), &self.config)?.until(clock.cutoff());
        app.options.avoid.extend_from_slice(&options.avoid);
        app.launch.seed = options.seed;

        let name = format!("explore --seed {}", options.seed);
        let mut report =
            Report { fail_on, cases: vec![Case::unfinished(&name)], ..Report::default() };
        folder.iter().for_each(|folder| folder.update(|draft| draft.clone_from(&report)));

        let mut scripts = self.scripts.clone();
        let mut drafter =
            self.client.as_ref().map(|client| Drafter::new(&self.campaign, client, &app));
        let mut search = self.resume(&app);
        let searched = self.search(&app, &mut search, &mut scripts, drafter.as_mut());
        progress.finish();
        let Dispatcher { docket, walked, .. } = searched?;
        let Walked { mut run, reached, tallies, gone, search_time, .. } = walked;
        let stored =
            self.corpus_folder(&app).map_or(Ok(()), |out| search.into_stored(app.map()).save(out));
        let findings = findings(&run, &docket, drafter.as_mut());

        report.measure(app.map(), &reached.regions);
        report.changed = self.campaign.changes.report(app.map(), &reached.regions);
        report.retried = gone;
        report.stats.steps = reached.steps;
        report.stats.exploring_seconds = Some(search_time.as_secs_f64());
        report.partial = clock.is_interrupted();
        if report.partial {
            run.doubt("the run was interrupted");
        }
        let coverage = report.coverage.insert(reached.coverage(&options.avoid));
        if coverage.controls.iter().all(|control| control.uses == 0) {
            run.doubt(match clock.has_used(0.5) {
                true => "the time ran out before any control was used; raise --time",
                false => "the app showed no control to operate",
            });
        }
        let mut cases = properties::cases(&scripts, &tallies, &findings, fail_on);
        let drafted = drafter.map_or(Ok(()), |it| {
            it.finish(&tallies, &findings, &mut cases, &mut run, &mut report.stats)
        });

        let others: Vec<_> =
            findings.iter().filter(|it| it.0.is_none()).map(|it| it.1.clone()).collect();
        report.cases = vec![Case { steps: Vec::new(), ..run.case(&name, &others, fail_on) }];
        report.cases.extend(cases);
        for (property, Verified { finding, .. }) in findings {
            let case = property.or((report.cases.len() > 1).then(|| name.clone()));
            report.add(Finding { cases: Vec::from_iter(case), ..finding });
        }
        sum_up(&mut report);
        report.stats.seconds = started.elapsed().as_secs_f64();

        let saved =
            engine::publish(&mut report, folder.as_deref(), app.jobs(options.jobs), |_| &app);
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

        let mut search = Search::new(options.seed, stored, options.steps.is_none());
        app.root.iter().for_each(|root| search.aim_at(changes, root));
        search
    }

    /// Searches `app` and confirms what shows. A `drafter` adds to the `scripts` on the way.
    fn search<'a>(
        &'a self,
        app: &'a App,
        search: &mut Search,
        scripts: &mut Scripts,
        drafter: Option<&mut Drafter<'_>>,
    ) -> Result<Dispatcher<'a>> {
        let campaign @ Campaign { options, .. } = &self.campaign;
        let (mut dispatcher, retries) = (Dispatcher::new(campaign, app), self.retries(search));
        let mut run =
            |dispatcher: &mut Dispatcher<'_>, scripts: &mut Scripts, steps, until, retries| {
                scripts.paths.drain(..).for_each(|path| search.add_path(path));
                let launches = Launches::new(campaign, app, search, steps);
                dispatcher.run(Phase { launches, until, retries }, scripts)
            };

        let mut steps = options.steps.map(NonZeroUsize::get);
        if let Some(drafter) = drafter {
            let first = steps.map(|steps| steps.div_ceil(PARTS));
            steps = steps.zip(first).map(|(all, first)| all - first);
            run(&mut dispatcher, scripts, first, Some(1.0 / PARTS as f64), Vec::new())?;
            drafter.draft(&mut dispatcher.walked, scripts, app.jobs(options.jobs))?;
        }
        run(&mut dispatcher, scripts, steps, None, retries)?;
        Ok(dispatcher)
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
fn findings(
    run: &Run,
    docket: &Docket<'_>,
    drafter: Option<&mut Drafter<'_>>,
) -> Vec<(Option<String>, Verified)> {
    let (drafted, others): (Vec<_>, Vec<_>) =
        run.suspects.list().into_iter().partition(|suspect| is_drafted(suspect));
    let mut outcomes: Vec<_> = others.iter().map(|suspect| docket.verified(suspect)).collect();
    if let Some(drafter) = drafter {
        let to_come = (0..drafted.len() as u32).rev();
        outcomes
            .extend(drafted.iter().zip(to_come).map(|(next, rest)| drafter.confirm(next, rest)));
    }

    let title = |suspect: &Suspect| {
        suspect.suspicion.sighting.property.as_ref().map(|property| property.title.clone())
    };
    let all = others.into_iter().chain(drafted).zip(outcomes);
    all.filter_map(|(suspect, outcome)| Some((title(suspect), outcome?))).collect()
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
