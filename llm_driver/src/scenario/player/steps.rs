//! Takes the steps of one bullet: as written, as recorded, or as the model works them out.

use llm_schema::{Action, Ending, Format, Outcome, Status, Target};
use minijinja::context;

use super::attempt::Cast;
use crate::scenario::Suite;
use crate::scenario::file::Bullet;
use crate::scenario::judge::{self, Judgement};
use crate::scenario::locate::{self, description};
use crate::scenario::plan::Entry;
use crate::task::{self, Agent, Briefing, Counsel, Log, Run, Standing, Stop};
use crate::trace::{Aim, Passage};

pub(super) struct Player<'a, 'b> {
    cast: Cast<'a>,
    pub run: Run<'a, 'b>,
    /// The model's context, which lasts for the scenario.
    agent: Option<Agent<'a>>,
    advice: Option<&'a str>,
    pub heals: Vec<Heal>,
    pub has_news: bool,
}

/// A recorded target, and what it has turned out to be now.
pub(super) struct Heal {
    old: Target,
    new: Target,
    pub told: String,
}

/// Why a scenario goes no further. Any fault behind it is in the run's evidence.
pub(super) struct Halt(pub String);

type Going<T = ()> = Result<T, Halt>;

impl<'a, 'b> Player<'a, 'b> {
    pub fn new(cast: Cast<'a>, mut run: Run<'a, 'b>, advice: Option<&'a str>) -> Self {
        run.log = Some(Log::default());
        Self { cast, run, agent: None, advice, heals: Vec::new(), has_news: false }
    }

    pub fn bullet(&mut self, place: usize, recorded: Option<&Passage>) -> Going<Passage> {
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

        let action = found.map_or(action.clone(), |index| aimed(action, &self.target(index)));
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
        if let Some(aim) = aim.filter(|_| is_lost)
            && let Some(healed) = self.heal(action, aim)?
        {
            outcome = self.run.take(&healed.to_string())?;
        }

        let is_check = matches!(action, Action::Expect(_));
        self.weigh(&outcome, if is_check { Standing::Firm } else { Standing::Lead })
    }

    /// `action` on the control that has taken the place of the one at `aim`, if there is one.
    fn heal(&mut self, action: &Action, aim: &Aim) -> Going<Option<Action>> {
        let Some(old) = action.target() else { return Ok(None) };
        if let Some(Heal { new, .. }) = self.heals.iter().find(|heal| heal.old == *old) {
            return Ok(Some(aimed(action, new)));
        }

        let (found, finder) = match (aim.find(self.run.screen()), &self.cast.suite.counsel) {
            (None, Some(counsel)) => {
                (locate::ask(counsel, &mut self.run, action, Some(aim))?, "the model")
            }
            (found, _) => (found, "code"),
        };
        Ok(found.map(|index| {
            let new = self.target(index);
            let healed = aimed(action, &new);
            let told = format!("`{action}` is now `{healed}`, as matched by {finder}");
            self.heals.push(Heal { old: old.clone(), new, told });
            self.has_news = true;
            healed
        }))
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
            Judgement::Unknown(why) => {
                Err(Halt(format!("the model could not judge \"{text}\": {why}")))
            }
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

    fn target(&self, index: usize) -> Target {
        Target::Id(self.run.screen()[index].id.clone())
    }
}

fn aimed(action: &Action, target: &Target) -> Action {
    let mut action = action.clone();
    action.target_mut().into_iter().for_each(|old| old.clone_from(target));
    action
}

impl From<task::Error> for Halt {
    fn from(error: task::Error) -> Self {
        Self(error.to_string())
    }
}
