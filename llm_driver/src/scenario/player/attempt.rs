//! Takes one fresh app through the bullets of a scenario.

use llm_schema::{Action, Ending, Format, Outcome, Status, Target};
use minijinja::context;

use crate::App;
use crate::hunt::Docket;
use crate::report::{self, Case, Finding, Played, Verdict};
use crate::rules::Rules;
use crate::scenario::file::Bullet;
use crate::scenario::judge::{self, Judgement};
use crate::scenario::locate::{self, description};
use crate::scenario::plan::Entry;
use crate::scenario::{Error, Suite};
use crate::task::{
    self, Agent, Briefing, Budget, Conclusion, Counsel, Journal, Log, Run, Standing, Stop,
};
use crate::trace::{Aim, Passage, Trace};

/// What all the attempts at a case have in common.
#[derive(Clone, Copy)]
pub(super) struct Cast<'a> {
    pub suite: &'a Suite,
    pub entry: &'a Entry,
    pub app: &'a App,
    pub rules: &'a Rules,
}

pub(super) struct Attempt {
    pub case: Case,
    pub findings: Vec<Finding>,
    pub docket: Docket,
    /// The steps that were taken for each bullet.
    pub passages: Vec<Passage>,
    /// Whether those hold anything that is in neither the scenario nor its trace.
    pub has_news: bool,
}

struct Player<'a, 'b> {
    cast: Cast<'a>,
    run: Run<'a, 'b>,
    /// The model's context, which lasts for the scenario.
    agent: Option<Agent<'a>>,
    advice: Option<&'a str>,
    heals: Vec<String>,
    has_news: bool,
}

/// Why a scenario goes no further. Any fault behind it is in the run's evidence.
struct Halt(String);

type Going<T = ()> = Result<T, Halt>;

impl Cast<'_> {
    /// Plays the scenario by `trace`, or else with the model, which is given the `advice`.
    pub fn attempt(
        self,
        trace: Option<&Trace>,
        advice: Option<&str>,
        journal: &mut Journal<'_>,
    ) -> Result<Attempt, Error> {
        let (scenario, counsel) = (&self.entry.scenario, self.suite.counsel.as_ref());
        let mut session = self.app.watched().start()?;
        // An aim holds the message that its control sends.
        session.set_format(Format::Classic);

        let budget = Budget::start(&self.suite.options.run, counsel, scenario.bullets.len() as u32);
        let mut run = Run::begin(session, budget, journal, self.rules)?;
        run.log = Some(Log::default());
        let mut player =
            Player { cast: self, run, agent: None, advice, heals: Vec::new(), has_news: false };

        let mut passages = Vec::new();
        let played = (0..scenario.bullets.len()).try_for_each(|place| {
            passages.push(player.bullet(place, trace.map(|trace| &trace.passages[place]))?);
            Ok(())
        });
        let stop = played.map_or_else(|Halt(reason)| Stop::Short(reason), |()| Stop::Finished);

        let goal = self.goal(passages.len());
        let Player { run, heals, has_news, .. } = player;
        let Conclusion { mut case, findings, docket } =
            run.conclude(stop, &goal, self.app, counsel);

        case.bullets = passages.iter().map(report::Bullet::from).collect();
        let stumbled = scenario.bullets.get(passages.len()).map(Bullet::unreached);
        case.bullets
            .extend(stumbled.map(|bullet| report::Bullet { status: case.status, ..bullet }));
        if case.status == Verdict::Passed {
            self.qualify(&mut case);
        }

        case.played = Some(match trace {
            _ if !heals.is_empty() => Played::Healed,
            Some(_) => Played::Replayed,
            None if has_news => Played::Recorded,
            None => Played::AsWritten,
        });
        case.first_attempt = (!heals.is_empty()).then_some(Verdict::Undecided);
        case.recoveries = heals;
        Ok(Attempt { case, findings, docket, passages, has_news })
    }

    /// The scenario up to the bullet at `place`, for a reviewer.
    fn goal(self, place: usize) -> String {
        let scenario = &self.entry.scenario;
        let bullets = scenario.bullets.iter().take(place + 1).map(|bullet| format!("- {bullet}"));
        let head = [&self.entry.name].into_iter().chain(&scenario.notes).cloned();
        head.chain(bullets).collect::<Vec<_>>().join("\n")
    }

    /// Says what a pass rests on, where that is not checks.
    fn qualify(self, case: &mut Case) {
        if self.entry.setting.translated {
            case.reason = "every step was carried out; no check applies to a translation".into();
        } else if case.is_model_judged() && case.bullets.iter().all(|it| it.checks.is_empty()) {
            case.reason = "a model judged it true".into();
        }
    }
}

impl<'a> Player<'a, '_> {
    fn bullet(&mut self, place: usize, recorded: Option<&Passage>) -> Going<Passage> {
        let bullet = &self.cast.entry.scenario.bullets[place];
        let judged = match (bullet, recorded) {
            (Bullet::Code(action), _) => self.follow(action, recorded).map(|()| None),
            (Bullet::Prose(text), Some(passage)) => self.replay(text, passage),
            (Bullet::Prose(text), None) => self.work_out(text, place),
        }?;

        let steps = self.run.log.as_mut().map(Log::turn_page).unwrap_or_default();
        Ok(Passage { bullet: Some(bullet.to_string()), steps, judged })
    }

    /// Takes a step as it is written. A described target is first tried as a name, then as the
    /// control that was found for it before, and then put to the model.
    fn follow(&mut self, text: &str, recorded: Option<&Passage>) -> Going {
        let action = text.parse::<Action>().ok();
        let is_described = |action: &&Action| {
            action.target().and_then(description).is_some() && self.misses(action)
        };
        let Some(action) = action.as_ref().filter(is_described) else {
            if action.as_ref().is_some_and(|action| self.skips(action)) {
                return Ok(());
            }
            let outcome = self.run.take(text)?;
            return self.weigh(&outcome, Standing::Firm);
        };

        if let Some(saved) = recorded.and_then(|passage| passage.steps.first()) {
            return self.retrace(&saved.action, saved.aim.as_ref());
        }
        let counsel = self.counsel(&format!("to find the target of `{action}`"))?;
        let found = locate::ask(counsel, &mut self.run, action, None)?;
        self.has_news = true;

        let action = found.map_or(action.clone(), |index| self.aimed_at(action, index));
        let outcome = self.run.take(&action.to_string())?;
        self.weigh(&outcome, Standing::Lead)
    }

    fn replay(&mut self, text: &str, passage: &Passage) -> Going<Option<String>> {
        for step in &passage.steps {
            if !self.skips(&step.action) {
                self.retrace(&step.action, step.aim.as_ref())?;
            }
        }
        match passage.judged.as_ref().filter(|_| !self.cast.entry.setting.translated) {
            Some(digest) if *digest != judge::digest(self.run.screen()) => {
                self.judge(text).map(Some)
            }
            judged => Ok(judged.cloned()),
        }
    }

    /// Takes a recorded step, on the same control under another name if need be. A check has no
    /// aim, so it is never changed.
    fn retrace(&mut self, action: &Action, aim: Option<&Aim>) -> Going {
        let mut outcome = self.run.take(&action.to_string())?;

        let is_lost = matches!(outcome.status, Status::Refused(_)) && self.misses(action);
        if let Some(aim) = aim.filter(|_| is_lost) {
            let found = match (aim.find(self.run.screen()), &self.cast.suite.counsel) {
                (None, Some(counsel)) => {
                    locate::ask(counsel, &mut self.run, action, Some(aim))?.zip(Some("the model"))
                }
                (found, _) => found.zip(Some("code")),
            };
            if let Some((index, finder)) = found {
                let healed = self.aimed_at(action, index);
                self.heals.push(format!("`{action}` is now `{healed}`, as matched by {finder}"));
                self.has_news = true;
                outcome = self.run.take(&healed.to_string())?;
            }
        }

        let is_check = matches!(action, Action::Expect(_));
        self.weigh(&outcome, if is_check { Standing::Firm } else { Standing::Lead })
    }

    fn work_out(&mut self, text: &str, place: usize) -> Going<Option<String>> {
        let Cast { suite, entry: Entry { scenario, .. }, .. } = self.cast;
        let counsel = self.counsel("to work it out")?;
        let persona = scenario.persona.as_deref().or(suite.options.run.persona.as_deref());
        let agent = match &mut self.agent {
            Some(agent) => agent,
            none => {
                let briefing = Briefing { format: Format::Outline, persona, is_scenario: true };
                none.insert(Agent::new(counsel, briefing, &self.run.session)?)
            }
        };

        let context = context! {
            title => scenario.title,
            notes => scenario.notes.join("\n\n"),
            bullets => scenario.bullets.iter().map(Bullet::to_string).collect::<Vec<_>>(),
            place,
            advice => self.advice,
        };
        agent.aim(text, Some(context));
        self.has_news = true;

        match self.run.pursue(agent) {
            Stop::Short(reason) => Err(Halt(reason)),
            _ if self.run.evidence.has_fault() => Err(Halt("a check has failed".into())),
            Stop::ForJudgement => self.judge(text).map(Some),
            Stop::Finished => Ok(None),
        }
    }

    /// The digest of the screen, if the model judges that `text` is true of it.
    fn judge(&mut self, text: &str) -> Going<String> {
        let counsel = self.counsel(&format!("to judge \"{text}\" on a screen that has changed"))?;
        self.has_news = true;

        match judge::ask(counsel, &mut self.run, &self.cast.entry.scenario.title, text)? {
            Judgement::True => Ok(judge::digest(self.run.screen())),
            Judgement::False(reason) => {
                let title = format!("\"{text}\" was judged false: {reason}");
                self.run.evidence.condemn(&title);
                Err(Halt(format!("{title}\nno review has confirmed that")))
            }
            Judgement::Unknown => Err(Halt(format!("the model could not judge \"{text}\""))),
        }
    }

    /// Halts unless the step went through. A refusal is a fault of this `standing`.
    fn weigh(&mut self, outcome: &Outcome, standing: Standing) -> Going {
        let Outcome { action, status, .. } = outcome;
        match status {
            Status::Done | Status::Held => Ok(()),
            Status::Refused(_) | Status::Invalid(_) => {
                self.run.evidence.obstruct(outcome, standing);
                let remedy =
                    "if the app was meant to change, record the scenario again with --record";
                Err(Halt(format!("the replay diverged at {action} {status}\n{remedy}")))
            }
            // A scenario may end by quitting the app, though no check can follow that.
            Status::Ended(Ending::Exited { code: 0 }) if self.run.has_just_quit() => Ok(()),
            _ => Err(Halt(format!("{action}: {status}"))),
        }
    }

    fn counsel(&self, purpose: &str) -> Going<&'a Counsel> {
        let Suite { counsel, remedy, .. } = self.cast.suite;
        counsel.as_ref().ok_or_else(|| Halt(format!("there is no model {purpose}: {remedy}")))
    }

    fn skips(&self, action: &Action) -> bool {
        self.cast.entry.setting.translated && matches!(action, Action::Expect(_))
    }

    fn misses(&self, action: &Action) -> bool {
        action.target().is_some_and(|target| target.matches(self.run.screen()).is_empty())
    }

    fn aimed_at(&self, action: &Action, index: usize) -> Action {
        let mut action = action.clone();
        if let Some(target) = action.target_mut() {
            *target = Target::Id(self.run.screen()[index].id.clone());
        }
        action
    }
}

impl From<task::Error> for Halt {
    fn from(error: task::Error) -> Self {
        Self(error.to_string())
    }
}

impl From<&Passage> for report::Bullet {
    fn from(passage: &Passage) -> Self {
        Self {
            text: passage.bullet.clone().unwrap_or_default(),
            status: Verdict::Passed,
            checks: passage.checks().map(Action::to_string).collect(),
            model_judged: passage.judged.is_some(),
        }
    }
}
