//! Hunts for bugs with no model.
//!
//! ```no_run
//! use llm_driver::App;
//! use llm_driver::explore::{Explorer, Options};
//!
//! let report = Explorer::new(&Options::default())?.run(&App::program("target/debug/shop"))?;
//! for finding in report.findings.iter().filter(|finding| finding.confirmed) {
//!     println!("{}: {:?}", finding.title, finding.steps);
//! }
//! # Ok::<(), llm_driver::hunt::Error>(())
//! ```

mod choices;
mod form;
mod map;
mod policy;
mod tally;
mod values;
mod worker;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use indicatif::{ProgressBar, ProgressStyle};

use self::worker::{Haul, Worker};
use crate::config::Config;
use crate::hunt::{self, Court, Error};
use crate::report::{Case, Folder, Kind, Report, Severity, Verdict};
use crate::rules::Rules;
use crate::trace::Trace;
use crate::{App, parallel};

const HEADING: &str = "Exploring";
const STEPS: usize = 5_000;

/// How far to explore, from where, and what to leave alone. Flatten it into a command.
#[derive(Debug, Clone, Default, clap::Args)]
#[group(skip)]
#[non_exhaustive]
pub struct Options {
    /// How many steps to take, in all [default: 5000]
    #[arg(long, value_name = "N", help_heading = HEADING)]
    pub steps: Option<NonZeroUsize>,

    /// With the same seed, steps and jobs, a run repeats itself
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
    pub rules: hunt::Options,
}

/// An exploration, ready to run.
#[must_use]
pub struct Explorer {
    options: Options,
    rules: Rules,
    config: Config,
    opening: Trace,
    folder: Option<Folder>,
    is_stopped: Arc<AtomicBool>,
    progress: ProgressBar,
}

impl Explorer {
    /// Checks all that needs no app: the output folder, the config file and the opening trace.
    pub fn new(options: &Options) -> Result<Self, Error> {
        let (rules, config) = options.rules.load()?;

        Ok(Self {
            options: options.clone(),
            rules,
            config,
            opening: options.from.as_deref().map(Trace::read).transpose()?.unwrap_or_default(),
            folder: Folder::open(options.out.as_deref(), options.compare.as_deref())?,
            is_stopped: Arc::default(),
            progress: ProgressBar::hidden(),
        })
    }

    /// Shows a progress bar on stderr, if that is a terminal.
    pub fn with_progress(mut self) -> Self {
        let style = ProgressStyle::with_template("{bar:24} {human_pos}/{human_len} steps, {msg}");
        self.progress = ProgressBar::no_length().with_style(style.expect("the template is valid"));
        self
    }

    /// A function that ends the exploring early, and tells whether it had been called before. What
    /// was seen until then is still confirmed and reported.
    pub fn stopper(&self) -> impl Fn() -> bool + Send + use<> {
        let is_stopped = Arc::clone(&self.is_stopped);
        move || is_stopped.swap(true, Ordering::Relaxed)
    }

    /// Explores `app`, and then confirms and shrinks what the rules have seen.
    pub fn run(self, app: &App) -> Result<Report, Error> {
        let started = Instant::now();
        let app = self.opening.launch(app);
        let jobs = parallel::jobs(&app, self.options.jobs);

        let Haul { docket, tally } = self.explore(&app, jobs)?;
        let mut report = Report { fail_on: self.options.fail_on, ..Report::default() };
        report.stats.steps = tally.steps;
        report.stats.exploring_seconds = Some(started.elapsed().as_secs_f64());

        report.coverage = Some(tally.coverage(&self.options.avoid));
        let name = Case::exploration(self.options.seed, jobs);
        if let Some(folder) = &self.folder {
            let (cases, findings) = (vec![Case::unfinished(&name)], docket.unconfirmed());
            folder.write(&Report { cases, findings, ..report.clone() })?;
        }

        let court = Court { app: &app, rules: &self.rules, config: &self.config };
        let progress =
            |left| self.progress.set_message(format!("{left} left to confirm and shrink"));
        let findings = court.try_all(&docket, jobs, &progress);
        self.progress.finish_and_clear();
        findings?.into_iter().for_each(|finding| report.add(finding));

        report.partial = self.is_stopped.load(Ordering::Relaxed);
        report.stats.seconds = started.elapsed().as_secs_f64();
        report.cases.push(case(name, &report));

        if let Some(folder) = &self.folder {
            hunt::publish(&mut report, folder, jobs, |_| &app)?;
        }
        Ok(report)
    }

    fn explore(&self, app: &App, jobs: usize) -> Result<Haul, Error> {
        let steps = self.options.steps.map_or(STEPS, NonZeroUsize::get);
        let (app, mut seeds) =
            (app.hurried().watched(), fastrand::Rng::with_seed(self.options.seed));
        self.progress.set_length(steps as u64);

        let shares = (0..jobs).map(|job| (steps + job) / jobs).filter(|&share| share > 0);
        let shares: Vec<_> = shares.map(|share| (share, seeds.fork())).collect();
        let hauls = parallel::map(&shares, jobs, |_, (share, random)| {
            Worker::new(self, random.clone()).run(&app, *share)
        })?;
        Ok(hauls.into_iter().fold(Haul::default(), Haul::merge))
    }
}

fn case(name: String, report: &Report) -> Case {
    // A crash is a bug however rarely it shows.
    let fails = |finding: &&crate::report::Finding| {
        finding.fails(report.fail_on) || finding.kind == Kind::Crash && finding.silenced.is_none()
    };
    let is_idle =
        report.coverage.iter().flat_map(|it| &it.controls).all(|control| control.uses == 0);

    match report.findings.iter().filter(fails).count() {
        0 if report.partial => Case::new(name, Verdict::Undecided, "the run was interrupted"),
        0 if is_idle => Case::new(name, Verdict::Undecided, "the app showed no control to operate"),
        0 => Case::new(
            name,
            Verdict::Passed,
            format!("nothing {} or worse was found", report.fail_on),
        ),
        1 => Case::new(name, Verdict::Failed, "1 bug was found"),
        count => Case::new(name, Verdict::Failed, format!("{count} bugs were found")),
    }
}
