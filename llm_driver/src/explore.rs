//! Hunts for bugs with steps that code picks.

mod aim;
mod choices;
mod coverage;
mod dialogs;
mod draft;
mod experiments;
mod form;
mod map;
mod policy;
mod properties;
mod route;
mod scripts;
mod shortcuts;
mod values;
mod worker;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use indicatif::{ProgressBar, ProgressStyle};

use self::draft::Drafter;
use self::scripts::Scripts;
use self::worker::{Walked, Worker};
use crate::agent::{ModelClient, Prompts};
use crate::app::App;
use crate::changes::Changes;
use crate::engine::{self, Author, Confirmer, Player, RuleOptions, Run, Suspect, Verified};
use crate::error::{Result, bail};
use crate::files::config::Config;
use crate::files::trace::Trace;
use crate::report::{Case, Finding, Folder, Kind, Report, Severity, Verdict};
use crate::rules::{Origin, Rules};
use crate::{model, parallel};

const HEADING: &str = "Exploring";
const STEPS: usize = 5_000;
const MOST_WALKS: usize = 16;
/// Fewer steps than this get further in one walk than in two.
const SHORT_RUN: usize = 200;

/// How far to explore, from where, and what to leave alone.
#[derive(Debug, Clone, Default, clap::Args)]
#[group(skip)]
pub struct Options {
    /// How many steps to take, in all [default: 5000]
    #[arg(long, value_name = "N", help_heading = HEADING)]
    pub steps: Option<NonZeroUsize>,

    /// With the same seed and steps, a run repeats itself on any machine
    #[arg(long, value_name = "N", default_value_t, help_heading = HEADING)]
    pub seed: u64,

    /// How many copies of the app to explore at once [default: one for each core]
    #[arg(long, value_name = "N", help_heading = HEADING)]
    pub jobs: Option<NonZeroUsize>,

    /// Run this trace at the start of each launch, as to sign in
    #[arg(long, value_name = "TRACE", help_heading = HEADING)]
    pub from: Option<PathBuf>,

    /// Keep off each control whose name holds this text, or that has this #id, and all within it
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    pub avoid: Vec<String>,

    /// Check the properties in these Markdown files or folders, and explore around their scenarios
    /// [default: as llm-driver.toml says, or scenarios/]
    #[arg(long, value_name = "PATH", help_heading = HEADING)]
    pub scenarios: Vec<PathBuf>,

    /// Have the model write properties and scenarios, check those too, and leave them in drafted.md
    #[arg(long, help_heading = HEADING)]
    pub draft: bool,

    /// Use the templates in this folder instead of the built-in ones of the same name
    #[arg(long, value_name = "DIR", help_heading = HEADING)]
    pub prompts: Option<PathBuf>,

    /// Also check target size, WCAG AA contrast, names, and that Tab reaches each input
    #[arg(long, help_heading = HEADING)]
    pub audit: bool,

    /// Pick each step uniformly at random, as a baseline to compare with
    #[arg(long, help_heading = HEADING)]
    pub uniform: bool,

    /// Write the reports, and a trace and a screenshot of each finding, to this folder
    #[arg(long, value_name = "DIR", default_value = "target/llm-driver", help_heading = HEADING)]
    pub out: Option<PathBuf>,

    /// Compare with the run whose reports are in this folder
    #[arg(long, value_name = "DIR", help_heading = HEADING)]
    pub compare: Option<PathBuf>,

    /// The least severity at which a confirmed finding fails the run
    #[arg(long, value_name = "SEVERITY", value_enum, default_value_t, help_heading = HEADING)]
    pub fail_on: Severity,

    /// What counts as a bug.
    #[command(flatten)]
    pub rules: RuleOptions,

    /// The model for `--draft`.
    #[command(flatten)]
    pub model: model::Options,
}

/// An exploration, ready to run.
pub struct Explorer {
    pub config: Config,
    /// Ends the exploring early. What was seen until then is still confirmed and reported.
    pub is_stopped: Arc<AtomicBool>,
    options: Options,
    rules: Rules,
    opening: Trace,
    scripts: Scripts,
    changes: Changes,
    /// The model, if it is to draft.
    client: Option<ModelClient>,
    folder: Option<Arc<Folder>>,
    progress: ProgressBar,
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

        Ok(Self {
            client,
            scripts: Scripts::read(&options.scenarios, &config)?,
            changes: options.rules.changes(&config)?,
            options: options.clone(),
            rules: Rules::all(&options.rules.always, &config.silences(), true)
                .with(Kind::AUDIT.into_iter().filter(|_| options.audit || config.audit)),
            config,
            opening: options.from.as_deref().map(Trace::read).transpose()?.unwrap_or_default(),
            folder,
            is_stopped: Arc::default(),
            progress: ProgressBar::no_length().with_style(style.expect("the template is valid")),
        })
    }

    /// Explores `app`, and then confirms and shrinks what the rules have seen. The second result
    /// tells whether the report was saved.
    pub fn run(&self, app: &App) -> Result<(Report, Result<()>)> {
        app.require_sandbox()?;
        let (started, fail_on) = (Instant::now(), self.options.fail_on);
        let mut app = self.opening.launch(&self.opening.reading(app), &self.config)?;
        app.options.avoid.extend_from_slice(&self.options.avoid);
        app.options.with_messages |= self.changes.is_pending();
        let jobs = app.jobs(self.options.jobs);

        let name = format!("explore --seed {}", self.options.seed);
        let mut seeds = fastrand::Rng::with_seed(self.options.seed);
        let mut steps = self.options.steps.map_or(STEPS, NonZeroUsize::get);
        self.progress.set_length(steps as u64);

        let (mut scripts, mut walked) = (self.scripts.clone(), Walked::default());
        let mut drafter = self.client.as_ref().map(|client| Drafter::new(self, client, &app));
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
        let coverage = report.coverage.insert(reached.coverage(&self.options.avoid, &app));
        if coverage.controls.iter().all(|control| control.uses == 0) {
            run.doubt("the app showed no control to operate");
        }
        if let Some(folder) = &self.folder {
            let findings =
                run.unconfirmed(&app, &self.rules).into_iter().map(|it| it.finding).collect();
            folder.update(|draft| *draft = Report { findings, ..report.clone() });
        }

        let findings = self.confirm(&app, &run, drafter.as_mut(), jobs)?;
        report.partial = self.is_stopped();
        if report.partial {
            run.doubt("the run was interrupted");
        }
        let mut cases = properties::cases(&scripts, &tallies, &findings, fail_on);
        let drafted = drafter.map_or(Ok(()), |it| {
            it.finish(&scripts, &findings, &mut cases, &mut run, &mut report.stats)
        });

        let others: Vec<_> =
            findings.iter().filter(|it| it.0.is_none()).map(|it| it.1.clone()).collect();
        report.cases = vec![self.case(&name, &run, &others)];
        report.cases.extend(cases);
        for (property, Verified { finding, .. }) in findings {
            let case = property.or((report.cases.len() > 1).then(|| name.clone()));
            report.add(Finding { cases: Vec::from_iter(case), ..finding });
        }
        report.stats.seconds = started.elapsed().as_secs_f64();

        let saved = engine::publish(&mut report, self.folder.as_deref(), jobs, |_| &app);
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
        let shares = (0..walks).map(|walk| (steps + walk) / walks).filter(|&share| share > 0);
        let shares: Vec<_> = shares.map(|share| (share, seeds.fork())).collect();
        let walked = parallel::map(&shares, jobs, |_, (share, random)| {
            Worker::new(self, app, scripts, *share, random.clone()).run(app)
        })?;

        let mut all = Walked::default();
        for walk in walked {
            all.merge(walk);
        }
        Ok(all)
    }

    /// Runs the trace that each launch starts with, and tells whether the app is still up.
    fn open(&self, player: &mut Player) -> Result<bool> {
        let Some(path) = &self.options.from else { return Ok(true) };
        player.session.app.options.is_quick = false;
        player.follow(&self.opening.steps().collect::<Vec<_>>(), path, Author::Trace)
    }

    fn is_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }

    /// Each finding, with the title of the property that it breaks.
    fn confirm(
        &self,
        app: &App,
        run: &Run,
        drafter: Option<&mut Drafter<'_>>,
        jobs: usize,
    ) -> Result<Vec<(Option<String>, Verified)>> {
        let known = self.folder.as_ref().map_or(&[][..], |folder| &folder.known);
        let (confirmer, suspects) =
            (Confirmer { app, rules: &self.rules, known }, run.suspects.list());
        self.progress.set_message(format!("{} to confirm and shrink", suspects.len()));
        let (drafted, mut suspects): (Vec<_>, Vec<_>) =
            suspects.into_iter().partition(|it| it.suspicion.origin == Origin::ModelNote);

        let mut findings =
            parallel::map(&suspects, jobs, |_, it| Ok(confirmer.confirm(it, |_, _| {})))?;
        self.progress.finish_and_clear();
        if let Some(drafter) = drafter {
            findings.extend(drafted.iter().map(|suspect| drafter.confirm(&confirmer, suspect)));
            suspects.extend(drafted);
        }
        let title =
            |suspect: &Suspect| suspect.suspicion.property.as_ref().map(|it| it.title.clone());
        Ok(suspects
            .into_iter()
            .zip(findings)
            .filter_map(|(suspect, it)| Some((title(suspect), it?)))
            .collect())
    }

    fn case(&self, name: &str, run: &Run, findings: &[Verified]) -> Case {
        let fail_on = self.options.fail_on;
        let mut case = Case { steps: Vec::new(), ..run.case(name, findings, fail_on) };
        match findings.iter().filter(|it| it.effect(fail_on) == Verdict::Failed).count() {
            0 if case.status == Verdict::Passed => {
                case.reason = format!("nothing {fail_on} or worse was found")
            }
            count @ 2.. => {
                case.reason = format!("{count} bugs were found, among them: {}", case.reason)
            }
            _ => {}
        }
        case
    }
}
