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

pub(crate) mod agent;
mod budget;
mod counsel;
mod error;
mod evidence;
mod journal;
mod literal;
mod log;
mod options;
mod prompts;
mod run;
mod step;
mod verify;

pub use error::Error;
pub use options::Options;

pub(crate) use agent::{Agent, Briefing};
pub(crate) use budget::Budget;
pub(crate) use counsel::{Counsel, Question};
pub(crate) use evidence::Standing;
pub(crate) use journal::Journal;
pub(crate) use log::Log;
pub(crate) use prompts::Prompts;
pub(crate) use run::{Conclusion, Run};
pub(crate) use step::Stop;

use self::literal::Literal;
use self::step::Tester;
use crate::config::Config;
use crate::hunt::{self, Court};
use crate::model::Model;
use crate::report::{Case, Folder, Report, Verdict};
use crate::rules::Rules;
use crate::{App, Format, Session, terminal};

/// A goal, ready to be pursued.
#[must_use]
pub struct Task {
    goal: Option<String>,
    options: Options,
    format: Format,
    counsel: Option<Counsel>,
    prompts: Prompts,
    folder: Option<Folder>,
    rules: Rules,
    config: Config,
}

impl Task {
    /// Checks all that needs no app: the output folder, the model's name and key, and the prompts.
    pub fn new(goal: &str, options: &Options) -> Result<Self, Error> {
        let task = Self::exploratory(options)?;
        match goal.trim() {
            "" => Err(Error::NoGoal),
            goal => Ok(Self { goal: Some(goal.to_owned()), ..task }),
        }
    }

    /// A task with no goal, in which a model tries the app as its persona would.
    pub fn exploratory(options: &Options) -> Result<Self, Error> {
        let folder = options.folder()?;
        let (rules, config) = options.rules.load()?;
        let model = config.model.unless_named(&options.model).connect()?;
        let prompts = Prompts::load(options.prompts.as_deref())?;

        Ok(Self {
            goal: None,
            options: options.clone(),
            format: Format::default(),
            counsel: model.map(|model| Counsel::new(model, prompts.clone(), options)),
            prompts,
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
        self.counsel = Some(Counsel::new(Box::new(model), self.prompts.clone(), &self.options));
        self
    }

    /// Starts `app` and pursues the goal, with each step on stderr and a summary on stdout.
    ///
    /// Once the steps have begun, losing the model or the app is no error: the report says so, and
    /// keeps what was found.
    pub fn run(self, app: &App) -> Result<Report, Error> {
        let (counsel, folder) = (self.counsel.as_ref(), self.folder.as_ref());
        let goal = match &self.goal {
            Some(goal) => goal.clone(),
            None if counsel.is_some() => self.prompts.render("roam.md", ().into())?,
            None => return Err(Error::NoGoal),
        };

        let mut session = app.watched().start()?;
        session.set_format(self.format);
        let mut tester = self.tester(&goal, &session)?;

        let name = session.redact(&self.name());
        let mut report = Report { fail_on: self.options.fail_on, ..Report::default() };
        report.cases.push(Case::unfinished(&name));
        report.stats.model = counsel.map(|counsel| counsel.name().to_owned());
        let mut journal = Journal::alone(report.clone(), folder)?;

        let budget = Budget::start(&self.options, counsel, 1);
        let mut run = Run::begin(session, budget, &mut journal, &self.rules)?;
        let stop = run.pursue(&mut *tester);
        // With no goal to reach, the steps are there to be used up.
        let has_roamed = self.goal.is_none() && run.evidence.has_acted_and_checked();
        let stop = if has_roamed && run.has_taken_all_steps() { Stop::Finished } else { stop };

        let screen = run.screen().text(self.format);
        let Conclusion { mut case, findings, docket } = run.conclude(stop, &goal, app, counsel);
        findings.into_iter().for_each(|finding| report.add(finding));

        let court = Court { app, rules: &self.rules, config: &self.config };
        match court.try_all(&docket, 1, &|_| {}) {
            Ok(findings) => findings.into_iter().for_each(|finding| report.add(finding)),
            Err(error) if case.status == Verdict::Passed => {
                case.status = Verdict::Undecided;
                case.reason = format!("what the rules saw could not be replayed: {error}");
            }
            Err(_) => {}
        }

        report.findings.iter().for_each(|finding| case.charge(finding, report.fail_on));
        let told = journal.transcribe("Verdict", &format!("{}: {}", case.status, case.reason));
        (report.cases, report.stats) = (vec![Case { name, ..case }], journal.stats());
        report.partial = false;
        let saved = folder.map_or(Ok(()), |folder| hunt::publish(&mut report, folder, 1, |_| app));

        // What was found is shown even where the disk has filled up.
        terminal::summary(
            &report,
            Some(&screen),
            folder.filter(|_| saved.is_ok()).map(Folder::path),
        );
        told.and(saved.map_err(Error::from)).map(|()| report)
    }

    fn name(&self) -> String {
        match (&self.goal, &self.options.persona) {
            (Some(goal), _) => goal.clone(),
            (None, Some(persona)) => format!("Exploratory test as: {persona}"),
            (None, None) => "Exploratory test".to_owned(),
        }
    }

    fn tester(&self, goal: &str, session: &Session) -> Result<Box<dyn Tester + '_>, Error> {
        let Some(counsel) = &self.counsel else {
            if self.options.needs_model() {
                return Err(Error::NoModel);
            }
            let not_literal =
                |clause: String| Error::NotLiteral { clause: session.redact(&clause) };
            return Ok(Box::new(Literal::parse(goal).map_err(not_literal)?));
        };

        let persona = self.options.persona.as_deref();
        let briefing = Briefing { format: self.format, persona, is_scenario: false };
        let mut agent = Agent::new(counsel, briefing, session)?;
        agent.aim(goal, None);
        Ok(Box::new(agent))
    }
}
