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

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Receiver};
use std::time::Instant;
use std::{iter, thread};

use self::plan::Entry;
use self::player::Played;
use crate::config::Config;
use crate::model::Model;
use crate::report::{Case, Finding, Folder, Report};
use crate::rules::Rules;
use crate::task::{self, Counsel, Prompts};
use crate::text_file::Mistake;
use crate::{App, hunt, parallel, terminal};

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

/// The first thing that keeps `text` from being read as scenarios.
pub(crate) fn mistake(text: &str) -> Option<Mistake> {
    file::Scenario::parse_all(text).err()
}

impl Suite {
    /// Checks all that needs no app: the files, the filters, the output folder and the model.
    pub fn new(options: &Options) -> Result<Self, Error> {
        let folder = options.run.folder()?;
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

        let mut played = thread::scope(|scope| {
            let (sender, news) = mpsc::channel();
            let saver = scope.spawn(move || self.save_as_it_goes(entries, &news, started));

            let play = |_, entry: &Entry| -> Result<Played, Error> {
                let played = self.play(entry, app, self.shows_progress && jobs == 1)?;
                if self.shows_progress {
                    terminal::case(&played.case);
                }
                // If the saver has given up, its error comes at the end.
                let _ = sender.send((played.case.clone(), played.findings.clone()));
                Ok(played)
            };
            // The plain cases come first, and record the traces that the swept ones replay.
            let (plain, swept) =
                entries.split_at(entries.partition_point(|it| it.sweep.is_empty()));
            let mut played = parallel::map(plain, jobs, play)?;
            played.extend(parallel::map(swept, jobs, play)?);

            drop(sender);
            saver.join().expect("saving does not panic").map(|()| played)
        })?;
        self.try_sightings(&mut played, jobs)?;

        let ended = played.iter().map(|played| (&played.case, &played.findings[..]));
        let mut report = Report { partial: false, ..self.report(ended, started) };
        if let Some(folder) = &self.folder {
            let app_of = |finding: &Finding| {
                let first = played.iter().find(|it| finding.cases.first() == Some(&it.case.name));
                first.map_or(app, |played| &played.app)
            };
            hunt::publish(&mut report, folder, jobs, app_of)?;
        }
        Ok(report)
    }

    /// Keeps a partial report in the folder, so that an interrupted run leaves one.
    fn save_as_it_goes(
        &self,
        entries: &[Entry],
        news: &Receiver<(Case, Vec<Finding>)>,
        started: Instant,
    ) -> Result<(), Error> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let unfinished: Vec<_> =
            entries.iter().map(|entry| Case::unfinished(&entry.name)).collect();
        let mut ended: HashMap<String, (Case, Vec<Finding>)> = HashMap::new();

        loop {
            let saving = Instant::now();
            let cases = unfinished.iter().map(|case| match ended.get(&case.name) {
                Some((case, findings)) => (case, &findings[..]),
                None => (case, &[][..]),
            });
            folder.write(&self.report(cases, started))?;

            // However many cases there are, saving takes a small share of the time.
            let due = Instant::now() + saving.elapsed() * 10;
            let Ok(first) = news.recv() else { return Ok(()) };
            let more = || news.recv_timeout(due.saturating_duration_since(Instant::now())).ok();
            let batch = iter::once(first).chain(iter::from_fn(more));
            ended.extend(batch.map(|news| (news.0.name.clone(), news)));
        }
    }

    fn report<'a>(
        &self,
        cases: impl Iterator<Item = (&'a Case, &'a [Finding])>,
        started: Instant,
    ) -> Report {
        let (fail_on, shard) = (self.options.run.fail_on, self.options.shard);
        let mut report = Report { fail_on, shard, ..Report::default() };

        for (case, findings) in cases {
            for finding in findings {
                report.add(Finding { cases: vec![case.name.clone()], ..finding.clone() });
            }
            case.stats.iter().for_each(|stats| report.stats += stats);
            report.cases.push(case.clone());
        }
        report.stats.seconds = started.elapsed().as_secs_f64();
        report
    }
}
