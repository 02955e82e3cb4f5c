//! Runs Markdown scenarios, which a model works out once and later runs replay without it.
//!
//! ```no_run
//! use llm_driver::scenario::{Options, Suite};
//! use llm_driver::{App, report::Verdict};
//!
//! let mut options = Options::default();
//! options.paths.push("scenarios/cart.md".into());
//!
//! let report = Suite::new(&options)?.run(&App::program("target/debug/shop"))?;
//! assert_eq!(report.verdict(), Verdict::Passed);
//! # Ok::<(), llm_driver::scenario::Error>(())
//! ```

mod error;
mod file;
mod judge;
mod locate;
mod options;
mod plan;
mod player;
mod sighting;

#[cfg(feature = "harness")]
pub mod harness;

pub use error::Error;
pub use options::Options;

use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use self::plan::Entry;
use self::player::Played;
use crate::config::Config;
use crate::model::Model;
use crate::report::{Folder, Report};
use crate::rules::Rules;
use crate::task::{self, Counsel, Prompts};
use crate::{App, parallel, terminal};

const MOST_REQUESTS: NonZeroUsize = NonZeroUsize::new(4).unwrap();

/// Scenarios under each combination of settings, ready to run.
#[must_use]
pub struct Suite {
    options: Options,
    entries: Vec<Entry>,
    counsel: Option<Counsel>,
    /// What to do about there being no model, for a case that needs one.
    remedy: String,
    prompts: Prompts,
    folder: Option<Folder>,
    rules: Rules,
    config: Config,
    shows_progress: bool,
}

impl Suite {
    /// Checks all that needs no app: the files, the filters, the output folder and the model.
    pub fn new(options: &Options) -> Result<Self, Error> {
        let folder = options.run.out.as_ref().map(Folder::create).transpose()?;
        let mut rules = options.run.rules.clone();
        rules.config = options.config();
        let (rules, config) = rules.load()?;

        let suite = Self {
            options: options.clone(),
            entries: plan::entries(options, &config)?,
            counsel: None,
            remedy: "name one with --model PROVIDER:NAME, or play it with --model manual".into(),
            prompts: Prompts::load(options.run.prompts.as_deref())?,
            folder,
            rules,
            config,
            shows_progress: false,
        };

        match suite.config.model.unless_named(&options.run.model).connect() {
            Ok(model) => Ok(model.into_iter().fold(suite, Self::with_counsel)),
            // The project's model is for those who record. Replaying must not need its key.
            Err(error) if options.run.model.model.is_none() => {
                Ok(Self { remedy: error.to_string(), ..suite })
            }
            Err(error) => Err(task::Error::from(error).into()),
        }
    }

    /// Uses a model of your own, instead of any that the options name.
    pub fn model(self, model: impl Model + 'static) -> Self {
        self.with_counsel(Box::new(model))
    }

    /// Tells of each case on stderr as it ends, and of each step where cases run one at a time.
    pub fn with_progress(self) -> Self {
        Self { shows_progress: true, ..self }
    }

    /// The name of each case.
    pub fn cases(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.name.as_str())
    }

    /// Runs each case on a fresh `app`, and saves the trace of each that a model has worked out.
    pub fn run(&self, app: &App) -> Result<Report, Error> {
        self.run_only(&self.entries, app)
    }

    fn with_counsel(self, model: Box<dyn Model>) -> Self {
        let most = self.options.max_requests.or(self.config.model.max_requests);
        let counsel = Counsel::new(model, self.prompts.clone(), &self.options.run);
        Self { counsel: Some(counsel.with_most_requests(most.unwrap_or(MOST_REQUESTS))), ..self }
    }

    fn run_only(&self, entries: &[Entry], app: &App) -> Result<Report, Error> {
        if !app.can_replay() {
            return Err(Error::NoFreshApp);
        }
        let is_manual = self.counsel.as_ref().is_some_and(Counsel::is_manual);
        let jobs = if is_manual { 1 } else { parallel::jobs(app, self.options.jobs) };
        let started = Instant::now();

        let so_far = Mutex::new(self.report(&[], started));
        let play = |_, entry: &Entry| -> Result<Played, Error> {
            let played = self.play(entry, app, self.shows_progress && jobs == 1)?;
            if self.shows_progress {
                terminal::case(&played.case);
            }

            let mut so_far = so_far.lock().unwrap_or_else(PoisonError::into_inner);
            played.add_to(&mut so_far);
            so_far.stats.seconds = started.elapsed().as_secs_f64();
            self.folder.iter().try_for_each(|folder| folder.write(&so_far))?;
            Ok(played)
        };

        // The plain cases come first, and record the traces that the swept ones replay.
        let (plain, swept) = entries.split_at(entries.partition_point(|it| it.sweep.is_empty()));
        let mut played = parallel::map(plain, jobs, play)?;
        played.extend(parallel::map(swept, jobs, play)?);
        self.try_sightings(&mut played, jobs)?;

        let report = Report { partial: false, ..self.report(&played, started) };
        self.folder.iter().try_for_each(|folder| folder.write(&report))?;
        Ok(report)
    }

    fn report(&self, played: &[Played], started: Instant) -> Report {
        let (fail_on, shard) = (self.options.run.fail_on, self.options.shard);
        let mut report = Report { fail_on, shard, ..Report::default() };

        played.iter().for_each(|played| played.add_to(&mut report));
        report.stats.seconds = started.elapsed().as_secs_f64();
        report
    }
}
