//! Hunts for bugs with steps that code picks.

mod aim;
mod campaign;
mod choices;
mod coverage;
mod dialogs;
mod draft;
mod draw;
mod form;
mod map;
mod options;
mod policy;
mod properties;
mod provokers;
mod scripts;
mod shortcuts;
mod survey;
#[cfg(test)]
mod tests;
mod values;
mod walk;

pub use options::Options;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use indicatif::{ProgressBar, ProgressStyle};

use self::campaign::Campaign;
use self::draft::Drafter;
use self::scripts::Scripts;
use self::walk::{Walked, walk};
use crate::agent::{ModelClient, Prompts};
use crate::app::App;
use crate::engine::{self, Confirmer, Rules, Run, Suspect, Verified};
use crate::error::{Result, bail};
use crate::files::config::Config;
use crate::files::trace::Trace;
use crate::monitor::Origin;
use crate::parallel;
use crate::report::{Case, Finding, Folder, Report, Verdict};

const STEPS: usize = 5_000;
const MOST_WALKS: usize = 16;
/// Fewer steps than this get further in one walk than in two.
const SHORT_RUN: usize = 200;

/// An exploration, ready to run.
pub struct Explorer {
    pub config: Config,
    campaign: Campaign,
    scripts: Scripts,
    /// The model, if it is to draft.
    client: Option<ModelClient>,
}

impl Explorer {
    /// Checks all that needs no app: the output folder, the config file, the opening trace, the
    /// scenarios and the model.
    pub fn new(options: &Options) -> Result<Self> {
        let folder = Folder::open(options.out.as_deref(), options.compare.as_deref())?;
        let config = Config::load(options.rules.config.as_deref())?;
        let style = ProgressStyle::with_template("{bar:24} {human_pos}/{human_len} steps, {msg}");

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
            progress: ProgressBar::no_length().with_style(style.expect("the template is valid")),
            stop: Arc::default(),
        };
        Ok(Self { config, campaign, scripts, client })
    }

    /// A flag that ends the exploring early. What was seen until then is still confirmed and reported.
    pub fn stop_flag(&mut self) -> &mut Arc<AtomicBool> {
        &mut self.campaign.stop
    }

    /// Explores `app`, and then confirms and shrinks what the rules have seen. The second result
    /// tells whether the report was saved.
    pub fn run(&self, app: &App) -> Result<(Report, Result<()>)> {
        let Campaign { options, rules, opening, folder, progress, .. } = &self.campaign;
        let (started, fail_on) = (Instant::now(), options.fail_on);
        let mut app = opening.launch(&opening.reading(app), &self.config)?;
        app.options.avoid.extend_from_slice(&options.avoid);
        app.options.with_messages |= self.campaign.changes.is_pending();
        let jobs = app.jobs(options.jobs);

        let name = format!("explore --seed {}", options.seed);
        let mut seeds = fastrand::Rng::with_seed(options.seed);
        let mut steps = options.steps.map_or(STEPS, NonZeroUsize::get);
        progress.set_length(steps as u64);

        let (mut scripts, mut walked) = (self.scripts.clone(), Walked::default());
        let mut drafter =
            self.client.as_ref().map(|client| Drafter::new(&self.campaign, client, &app));
        if let Some(drafter) = &mut drafter {
            walked = self.walk(&app, &scripts, steps.div_ceil(3), &mut seeds, jobs)?;
            steps -= steps.div_ceil(3);
            drafter.draft(&mut walked, &mut scripts, jobs)?;
        }
        walked.merge(self.walk(&app, &scripts, steps, &mut seeds, jobs)?);
        let Walked { mut run, reached, tallies, changes, .. } = walked;

        let mut report =
            Report { fail_on, cases: vec![Case::unfinished(&name)], ..Report::default() };
        report.changed = changes.report();
        report.stats.steps = reached.steps;
        report.stats.exploring_seconds = Some(started.elapsed().as_secs_f64());
        let coverage = report.coverage.insert(reached.coverage(&options.avoid, &app));
        if coverage.controls.iter().all(|control| control.uses == 0) {
            run.doubt("the app showed no control to operate");
        }
        if let Some(folder) = folder {
            let findings = run.unconfirmed(&app, rules).into_iter().map(|it| it.finding).collect();
            folder.update(|draft| *draft = Report { findings, ..report.clone() });
        }

        report.retried = self.retry(&app, &mut run, jobs)?;
        let findings = self.confirm(&app, &run, drafter.as_mut(), jobs)?;
        report.partial = self.campaign.is_stopped();
        if report.partial {
            run.doubt("the run was interrupted");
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

        let saved = engine::publish(&mut report, folder.as_deref(), jobs, |_| &app);
        Ok((report, saved.and(drafted)))
    }

    /// The steps are shared among walks whose count does not depend on `jobs`, so that one seed
    /// gives one run on any machine.
    fn walk(
        &self,
        app: &App,
        scripts: &Scripts,
        steps: usize,
        seeds: &mut fastrand::Rng,
        jobs: usize,
    ) -> Result<Walked> {
        let walks = if steps < SHORT_RUN { 1 } else { (steps / STEPS).clamp(2, MOST_WALKS) };
        let shares = (0..walks).map(|index| (steps + index) / walks).filter(|&share| share > 0);
        let shares: Vec<_> = shares.map(|share| (share, seeds.fork())).collect();
        let walked = parallel::map(&shares, jobs, |_, (share, random)| {
            walk(&self.campaign, app, scripts, *share, random.clone())
        })?;

        let mut all = Walked::default();
        for one in walked {
            all.merge(one);
        }
        Ok(all)
    }

    /// Takes the steps of each finding that the compared run had, and adds what they show to `run`.
    /// Gives the ids of those that are gone.
    fn retry(&self, app: &App, run: &mut Run, jobs: usize) -> Result<Vec<String>> {
        let Campaign { folder, rules, .. } = &self.campaign;
        let earlier = folder.as_ref().map_or(&[][..], |folder| folder.compared_findings());
        let earlier: Vec<_> = earlier.iter().filter(|finding| finding.confirmed).collect();
        let retried =
            parallel::map(&earlier, jobs, |_, finding| engine::retry(finding, app, rules))?;

        let mut gone = Vec::new();
        for (finding, (is_gone, suspects)) in earlier.into_iter().zip(retried) {
            run.suspects.merge(suspects);
            gone.extend(is_gone.then(|| finding.id.clone()));
        }
        Ok(gone)
    }

    /// Each finding, with the title of the property that it breaks.
    fn confirm(
        &self,
        app: &App,
        run: &Run,
        drafter: Option<&mut Drafter<'_>>,
        jobs: usize,
    ) -> Result<Vec<(Option<String>, Verified)>> {
        let known = self.campaign.folder.as_ref().map_or(&[][..], |folder| &folder.known);
        let (confirmer, suspects) =
            (Confirmer { app, rules: &self.campaign.rules, known }, run.suspects.list());
        self.campaign.progress.set_message(format!("{} to confirm and shrink", suspects.len()));
        let (drafted, mut suspects): (Vec<_>, Vec<_>) =
            suspects.into_iter().partition(|it| it.suspicion.origin == Origin::ModelNote);

        let mut findings =
            parallel::map(&suspects, jobs, |_, it| Ok(confirmer.confirm(it, |_, _| {})))?;
        self.campaign.progress.finish_and_clear();
        if let Some(drafter) = drafter {
            findings.extend(drafted.iter().map(|suspect| drafter.confirm(&confirmer, suspect)));
            suspects.extend(drafted);
        }
        let title = |suspect: &Suspect| {
            suspect.suspicion.sighting.property.as_ref().map(|it| it.title.clone())
        };
        Ok(suspects
            .into_iter()
            .zip(findings)
            .filter_map(|(suspect, it)| Some((title(suspect), it?)))
            .collect())
    }
}

/// Gives the explorer's own case, which is the first of `report`, a reason that sums it up.
fn sum_up(report: &mut Report) {
    let (fail_on, name) = (report.fail_on, &report.cases[0].name);
    let is_own = |finding: &&Finding| finding.cases.is_empty() || finding.cases.contains(name);
    let bugs =
        report.findings.iter().filter(is_own).filter(|finding| finding.fails(fail_on)).count();

    let case = &mut report.cases[0];
    if case.status == Verdict::Passed {
        case.reason = format!("nothing {fail_on} or worse was found");
    } else if bugs > 1 {
        case.reason = format!("{bugs} bugs were found, among them: {}", case.reason);
    }
}
