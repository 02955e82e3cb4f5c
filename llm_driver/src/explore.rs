//! Hunts for bugs with steps that code picks.

mod agenda;
mod aim;
mod campaign;
mod choices;
mod clock;
mod coverage;
mod crew;
mod dialogs;
mod docket;
mod draft;
mod draw;
mod form;
mod job;
mod map;
mod options;
mod policy;
mod progress;
mod properties;
mod provokers;
mod scripts;
mod search;
mod shortcuts;
mod survey;
#[cfg(test)]
mod tests;
mod values;
mod walk;
mod walks;

pub use options::Options;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use self::agenda::Stage;
use self::campaign::Campaign;
use self::clock::Clock;
use self::docket::{Docket, is_drafted};
use self::draft::Drafter;
use self::progress::Progress;
use self::scripts::Scripts;
use self::search::Search;
use self::walk::Walked;
use self::walks::Walks;
use crate::agent::{ModelClient, Prompts};
use crate::app::App;
use crate::engine::{self, Rules, Run, Suspect, Verified};
use crate::error::{Result, bail};
use crate::files::config::Config;
use crate::files::trace::Trace;
use crate::report::{Case, Finding, Folder, Report, Verdict};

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
        app.options.with_messages |= self.campaign.changes.is_pending();

        let name = format!("explore --seed {}", options.seed);
        let mut report =
            Report { fail_on, cases: vec![Case::unfinished(&name)], ..Report::default() };
        folder.iter().for_each(|folder| folder.update(|draft| draft.clone_from(&report)));

        let mut scripts = self.scripts.clone();
        let mut drafter =
            self.client.as_ref().map(|client| Drafter::new(&self.campaign, client, &app));
        let searched = self.search(&app, &mut scripts, drafter.as_mut());
        progress.finish();
        let Search { docket, walked, .. } = searched?;
        let Walked { mut run, reached, tallies, changes, gone, search_time, .. } = walked;
        let findings = findings(&run, &docket, drafter.as_mut());

        report.changed = changes.report();
        report.retried = gone;
        report.stats.steps = reached.steps;
        report.stats.exploring_seconds = Some(search_time.as_secs_f64());
        report.partial = clock.is_interrupted();
        if report.partial {
            run.doubt("the run was interrupted");
        }
        let coverage = report.coverage.insert(reached.coverage(&options.avoid, &app));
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
        Ok((report, saved.and(drafted)))
    }

    /// Walks `app` and confirms what shows. A `drafter` adds to the `scripts` on the way.
    fn search<'a>(
        &'a self,
        app: &'a App,
        scripts: &mut Scripts,
        drafter: Option<&mut Drafter<'_>>,
    ) -> Result<Search<'a>> {
        let campaign @ Campaign { options, folder, .. } = &self.campaign;
        let mut seeds = fastrand::Rng::with_seed(options.seed);
        let mut steps = options.steps.map(NonZeroUsize::get);
        let mut search = Search::new(campaign, app);

        if let Some(drafter) = drafter {
            let first = steps.map(|steps| steps.div_ceil(PARTS));
            steps = steps.zip(first).map(|(all, first)| all - first);
            let (walks, until) = (Walks::new(campaign, first, &mut seeds), 1.0 / PARTS as f64);
            search.run(Stage { walks, until: Some(until), retries: Vec::new() }, scripts)?;
            drafter.draft(&mut search.walked, scripts, app.jobs(options.jobs))?;
        }

        let earlier = folder.iter().flat_map(|folder| folder.compared_findings());
        let retries = earlier.filter(|finding| finding.confirmed).cloned().collect();
        let walks = Walks::new(campaign, steps, &mut seeds);
        search.run(Stage { walks, until: None, retries }, scripts)?;
        Ok(search)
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
