//! Hunts for bugs with no model.

mod choices;
mod coverage;
mod dialogs;
mod experiments;
mod form;
mod map;
mod policy;
mod route;
mod shortcuts;
mod values;
mod worker;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use indicatif::{ProgressBar, ProgressStyle};

use self::coverage::Reached;
use self::worker::Worker;
use crate::app::App;
use crate::engine::{self, Confirmer, RuleOptions, Run};
use crate::error::Result;
use crate::files::config::Config;
use crate::files::trace::Trace;
use crate::parallel;
use crate::report::{Case, Folder, Kind, Report, Severity, Verdict};
use crate::rules::Rules;

const HEADING: &str = "Exploring";
const STEPS: usize = 5_000;
const MOST_WALKS: usize = 16;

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
}

/// An exploration, ready to run.
pub struct Explorer {
    pub config: Config,
    /// Ends the exploring early. What was seen until then is still confirmed and reported.
    pub is_stopped: Arc<AtomicBool>,
    options: Options,
    rules: Rules,
    opening: Trace,
    folder: Option<Arc<Folder>>,
    progress: ProgressBar,
}

impl Explorer {
    /// Checks all that needs no app: the output folder, the config file and the opening trace.
    pub fn new(options: &Options) -> Result<Self> {
        let folder = Folder::open(options.out.as_deref(), options.compare.as_deref())?;
        let config = Config::load(options.rules.config.as_deref())?;
        let style = ProgressStyle::with_template("{bar:24} {human_pos}/{human_len} steps, {msg}");

        Ok(Self {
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
        let jobs = app.jobs(self.options.jobs);

        let (mut run, reached) = self.explore(&app, jobs)?;
        let name = format!("explore --seed {}", self.options.seed);
        let mut report =
            Report { fail_on, cases: vec![Case::unfinished(&name)], ..Report::default() };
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

        let (confirmer, suspects) =
            (Confirmer { app: &app, rules: &self.rules }, run.suspects.list());
        self.progress.set_message(format!("{} to confirm and shrink", suspects.len()));
        let findings =
            parallel::map(&suspects, jobs, |_, suspect| Ok(confirmer.confirm(suspect, |_, _| {})))?;
        let findings: Vec<_> = findings.into_iter().flatten().collect();
        self.progress.finish_and_clear();

        report.partial = self.is_stopped.load(Ordering::Relaxed);
        if report.partial {
            run.doubt("the run was interrupted");
        }
        let mut case = Case { steps: Vec::new(), ..run.case(&name, &findings, fail_on) };
        match findings.iter().filter(|it| it.effect(fail_on) == Verdict::Failed).count() {
            0 if case.status == Verdict::Passed => {
                case.reason = format!("nothing {fail_on} or worse was found")
            }
            count @ 2.. => {
                case.reason = format!("{count} bugs were found, among them: {}", case.reason)
            }
            _ => {}
        }
        report.cases = vec![case];
        for verified in findings {
            report.add(verified.finding);
        }
        report.stats.seconds = started.elapsed().as_secs_f64();

        let saved = engine::publish(&mut report, self.folder.as_deref(), jobs, |_| &app);
        Ok((report, saved))
    }

    /// The steps are shared among walks whose count does not depend on `jobs`, so that one seed
    /// gives one run on any machine.
    fn explore(&self, app: &App, jobs: usize) -> Result<(Run, Reached)> {
        let steps = self.options.steps.map_or(STEPS, NonZeroUsize::get);
        let walks = (steps / STEPS).clamp(2, MOST_WALKS);
        let mut seeds = fastrand::Rng::with_seed(self.options.seed);
        self.progress.set_length(steps as u64);

        let shares = (0..walks).map(|walk| (steps + walk) / walks).filter(|&share| share > 0);
        let shares: Vec<_> = shares.map(|share| (share, seeds.fork())).collect();
        let walked = parallel::map(&shares, jobs, |_, (share, random)| {
            Worker::new(self, app, *share, random.clone()).run(app)
        })?;

        let (mut all, mut all_reached) = (Run::default(), Reached::default());
        for (run, reached) in walked {
            all.merge(run);
            all_reached.merge(reached);
        }
        Ok((all, all_reached))
    }
}
