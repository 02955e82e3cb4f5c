//! Pursues one goal in an app, with a model or by following literal steps.
//!
//! ```no_run
//! use llm_driver::task::{Options, Task};
//! use llm_driver::{App, report::Verdict};
//!
//! let task = Task::new("check Milk, expect Pay enabled", &Options::default())?;
//! let report = task.run(&App::program("target/debug/shop"))?;
//! assert_eq!(report.verdict(), Verdict::Passed);
//! # Ok::<(), llm_driver::task::Error>(())
//! ```

mod agent;
mod budget;
mod error;
mod evidence;
mod journal;
mod literal;
mod options;
mod prompts;
mod run;
mod step;

pub use error::Error;
pub use options::Options;
pub(crate) use prompts::Prompts;

use self::agent::Agent;
use self::budget::Budget;
use self::journal::Journal;
use self::literal::Literal;
use self::run::Run;
use self::step::Tester;
use crate::config::Config;
use crate::model::Model;
use crate::report::{Folder, Report};
use crate::rules::Rules;
use crate::{App, Format};

/// A goal, ready to be pursued.
#[must_use]
pub struct Task {
    goal: String,
    options: Options,
    format: Format,
    model: Option<Box<dyn Model>>,
    prompts: Prompts,
    folder: Option<Folder>,
    rules: Rules,
    config: Config,
}

impl Task {
    /// Checks all that needs no app: the output folder, the model's name and key, and the prompts.
    pub fn new(goal: &str, options: &Options) -> Result<Self, Error> {
        let folder = options.out.as_ref().map(Folder::create).transpose()?;
        if goal.trim().is_empty() {
            return Err(Error::NoGoal);
        }

        let (rules, config) = options.rules.load()?;

        Ok(Self {
            goal: goal.trim().to_owned(),
            options: options.clone(),
            format: Format::default(),
            model: options.model.connect()?,
            prompts: Prompts::load(options.prompts.as_deref())?,
            folder,
            rules,
            config,
        })
    }

    /// Sets the form in which the model and the terminal get the screen.
    pub fn format(mut self, format: Format) -> Self {
        self.format = format;
        self
    }

    /// Uses a model of your own, instead of any that the options name.
    pub fn model(mut self, model: impl Model + 'static) -> Self {
        self.model = Some(Box::new(model));
        self
    }

    /// Starts `app` and pursues the goal, with each step on stderr and a summary on stdout.
    ///
    /// Once the steps have begun, losing the model or the app is no error: the report says so, and
    /// keeps what was found.
    pub fn run(self, app: &App) -> Result<Report, Error> {
        let Self { goal, options, format, model, prompts, folder, rules, config } = self;
        let mut session = app.watched().start()?;
        session.set_format(format);

        let name = session.redact(&goal);
        let model_name = model.as_deref().map(|model| model.name().to_owned());
        let mut tester: Box<dyn Tester> = match model {
            Some(model) => Box::new(Agent::new(model, prompts, goal, format, &options, &session)?),
            None if options.needs_model() => return Err(Error::NoModel),
            None => Box::new(
                Literal::parse(&goal)
                    .map_err(|clause| Error::NotLiteral { clause: session.redact(&clause) })?,
            ),
        };

        let budget = Budget::start(&options, model_name.as_deref());
        let journal = Journal::open(name, model_name, options.fail_on, folder)?;
        Run::new(session, budget, journal, &rules).complete(&mut *tester, format, app, &config)
    }
}
