//! Pursues one goal in an app, with a model or by following literal steps.
//!
//! ```no_run
//! use llm_driver::task::{Options, Task};
//! use llm_driver::{App, report::Verdict};
//!
//! let task = Task::new("check Milk, expect Pay enabled", &Options::default())?;
//! let report = task.run(&App::program("target/debug/shop"))?;
//! assert_eq!(report.verdict(), Verdict::Passed);
//! # Ok::<(), llm_driver::Error>(())
//! ```

mod literal;
#[cfg(test)]
mod tests;

pub use crate::agent::Options;

use std::time::Instant;

use llm_schema::{Format, quote};

use self::literal::{Literal, NAME_A_MODEL};
use crate::agent::{Agent, Budget, Ending, ModelClient, Setup, Subject, judge};
use crate::app::App;
use crate::coverage::Regions;
use crate::engine::{self, Log, Player};
use crate::error::{Result, bail};
use crate::model::Model;
use crate::report::{Bullet, Case, Report, Verdict, terminal};
use crate::text::brief;

/// A goal, ready to be pursued.
#[must_use]
pub struct Task {
    /// With none, a model tries the app as its persona would.
    goal: Option<String>,
    format: Format,
    pub(crate) setup: Setup,
}

impl Task {
    /// A task with this goal.
    ///
    /// # Errors
    ///
    /// If the goal is empty, or the output folder, the config, the prompts or the model's name or
    /// key will not do. No app is needed to find that out.
    pub fn new(goal: &str, options: &Options) -> Result<Self> {
        Self::with_goal(Some(goal), options)
    }

    pub(crate) fn with_goal(goal: Option<&str>, options: &Options) -> Result<Self> {
        let mut setup = Setup::new(options)?;
        setup.connect(None)?;
        if goal.map_or(setup.client.is_none(), |goal| goal.trim().is_empty()) {
            bail!(
                "the goal is empty; say what to do, as in \"click Save, expect 'Saved'\", or name a model to test with no goal"
            );
        }
        Ok(Self { goal: goal.map(|goal| goal.trim().to_owned()), format: Format::default(), setup })
    }

    /// Sets the form in which the model and the terminal get the screen.
    pub fn format(mut self, format: Format) -> Self {
        self.format = format;
        self
    }

    /// Uses a model of your own, instead of any that the options name.
    pub fn model(mut self, model: impl Model + 'static) -> Self {
        self.setup.use_model(Box::new(model), None);
        self
    }

    /// Starts `app` and pursues the goal, with each step on stderr and a summary on stdout.
    ///
    /// # Errors
    ///
    /// If the app does not start, a goal needs a model and has none, or the reports of a run that
    /// did not fail cannot be written. Losing the model or the app on the way is no error: the
    /// report says so, and keeps what was found.
    pub fn run(self, app: &App) -> Result<Report> {
        let (report, screen, saved) = self.play(app, true)?;
        terminal::conclude(report, Some(&screen), self.setup.options.out.as_deref(), saved)
    }

    /// The report, the last screen, and whether the report was saved.
    pub(crate) fn play(&self, app: &App, is_verbose: bool) -> Result<(Report, String, Result<()>)> {
        let Setup { options, rules, folder, client, prompts, .. } = &self.setup;
        let goal = self.goal.clone().map_or_else(|| prompts.render("roam.md", ().into()), Ok)?;
        let mut app = app.clone();
        app.options.with_messages = self.format.shows_messages();

        let log = Log {
            folder: folder.clone(),
            is_verbose,
            reached: (!self.setup.changes.is_empty()).then(Regions::new),
            ..Log::with_history()
        };
        let (mut player, started) = (Player::start(&app, rules, log)?, Instant::now());
        let budget = Budget::start(options, client.as_ref(), 1);
        let (mut agent, mut is_judged) = (None, false);

        let (name, played) = if let Some(client) = client {
            let name = self.name();
            self.announce(&mut player, &name);
            let persona = options.persona.as_deref();
            let agent =
                agent.insert(Agent::new(client, &budget, &player, self.format, persona, false)?);
            agent.changes = self.setup.changes.clone();
            (name, self.pursue(agent, client, &mut player, &goal).map(|it| is_judged = it))
        } else {
            let mut literal = self.literal(&goal, &budget)?;
            let name = literal.goal(player.screen());
            self.announce(&mut player, &name);
            let played = player.play(&mut literal).map(drop);
            (literal.goal(player.screen()), played)
        };
        if let Err(error) = played {
            player.stop(error);
        }

        let mut run = player.finish();
        if !is_judged {
            run.require_check();
        }
        let screen = player.screen().text(self.format);
        let (frames, recoveries) = agent.map(|it| (it.frames, it.retractions)).unwrap_or_default();
        let subject = Subject { app: &app, index: 0, goal: &goal, budget: &budget, frames };
        let (findings, log) = self.setup.verify(player, &run, &subject);

        let mut case = Case { recoveries, ..run.case(&brief(&name), &findings, options.fail_on) };
        if is_judged && case.status == Verdict::Passed {
            "a model judged it true, and no check proves it".clone_into(&mut case.reason);
            case.bullets.push(Bullet { model_judged: true, ..Bullet::new(goal, Verdict::Passed) });
        }
        log.transcribe("Verdict", &format!("{}: {}", case.status, case.reason));

        let mut report = Report {
            partial: false,
            fail_on: options.fail_on,
            cases: vec![case],
            off: rules.off(),
            changed: self.setup.changes.report(app.map(), &log.reached.unwrap_or_default()),
            stats: log.stats,
            ..Report::default()
        };
        report.stats.seconds = started.elapsed().as_secs_f64();
        for verified in findings {
            report.add(verified.finding);
        }
        let saved = engine::publish(&mut report, folder.as_deref(), 1, |_| &app);
        Ok((report, screen, saved))
    }

    fn name(&self) -> String {
        match (&self.goal, &self.setup.options.persona) {
            (Some(goal), _) => goal.clone(),
            (None, Some(persona)) => format!("Exploratory test as: {persona}"),
            (None, None) => "Exploratory test".to_owned(),
        }
    }

    fn announce(&self, player: &mut Player, name: &str) {
        let model = self.setup.client.as_ref().map(|client| client.model.name());
        player.log.stats.model = model.map(String::from);
        player.log.transcribe("Goal", name);
        if player.log.is_verbose {
            terminal::opening(name, model);
        }
        if let Some(folder) = &self.setup.folder {
            folder.update(|report| {
                report.fail_on = self.setup.options.fail_on;
                report.cases = vec![Case::unfinished(brief(name))];
            });
        }
    }

    fn literal<'a>(&self, goal: &str, budget: &'a Budget) -> Result<Literal<'a>> {
        let Options { vision, persona, prompts, .. } = &self.setup.options;
        if *vision || persona.is_some() || prompts.is_some() {
            bail!(
                "--vision, --persona and --prompts need a model; name one with --model PROVIDER:NAME"
            );
        }
        Literal::parse(goal, budget).or_else(|clause| {
            bail!(
                "no model is named, and {} is not a literal step, so nothing was done.\n\
                 Literal steps read like \"click Add twice, type 'milk' into Item, expect '2 items'\", \
                 with exact labels and texts in quotes.\n{NAME_A_MODEL}",
                quote(&brief(clause))
            )
        })
    }

    /// Lets the model pursue `goal`, and tells whether a judge has passed it.
    fn pursue(
        &self,
        agent: &mut Agent<'_>,
        client: &ModelClient,
        player: &mut Player,
        goal: &str,
    ) -> Result<bool> {
        agent.is_roaming = self.goal.is_none();
        match agent.pursue(player, goal, goal, None)? {
            Some(Ending::Unproven | Ending::ForJudge) => {
                judge::ask(client, player, &self.name(), goal, judge::Claim::Shown)
            }
            _ => Ok(false),
        }
    }
}
