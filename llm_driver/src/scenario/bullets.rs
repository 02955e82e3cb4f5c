//! Takes the steps of each bullet: as written, as recorded, or as the model works them out.

use std::collections::BTreeMap;

use llm_schema::{Action, Check, Format, Screen, Target};
use minijinja::context;

use super::Suite;
use crate::agent::judge::{self, Claim};
use crate::agent::{self, Agent, Budget, Ending, ModelClient, locate};
use crate::engine::{Author, Class, Input, Player, Run, Suspicion};
use crate::error::{Error, Result};
use crate::files::scenario::{Bullet, Scenario, description};
use crate::files::trace::{Locator, Section, Trace, TraceLine};
use crate::fingerprint::digest;
use crate::monitor::Origin;
use crate::record::target_index;
use crate::report::Kind;

pub(super) struct Bullets<'a> {
    suite: &'a Suite,
    scenario: &'a Scenario,
    budget: &'a Budget,
    /// What a review said was wrong with an earlier attempt.
    advice: Option<&'a str>,
    /// The model's context, which lasts for the scenario.
    pub agent: Option<Agent<'a>>,
    /// The steps of each bullet that has been got through.
    pub sections: Vec<Section>,
    /// Why those that did not hold did not, by their index.
    pub failures: BTreeMap<usize, String>,
    /// Those of the present one.
    steps: Vec<TraceLine>,
    pub heals: Vec<Heal>,
    /// Whether any step is in neither the scenario nor its trace.
    pub has_news: bool,
}

/// Where the steps of prose bullets come from.
pub(super) enum Source {
    Trace(Trace),
    /// The model, but for the bullets that are as they were in an `earlier` trace.
    Model {
        earlier: Option<Trace>,
    },
}

/// A recorded target, and what it has turned out to be now.
pub(super) struct Heal {
    old: Target,
    old_aim: Locator,
    new: Target,
    new_aim: Locator,
    pub summary: String,
}

impl<'a> Bullets<'a> {
    pub fn new(
        suite: &'a Suite,
        scenario: &'a Scenario,
        budget: &'a Budget,
        advice: Option<&'a str>,
    ) -> Self {
        let (agent, sections, failures, steps, heals, has_news) = Default::default();
        Self { suite, scenario, budget, advice, agent, sections, failures, steps, heals, has_news }
    }

    /// Plays the bullets up to one that is not got through. A failed check changes nothing in the
    /// app, so those after it are still played.
    pub fn play(&mut self, player: &mut Player, source: &Source) -> Result<()> {
        for (index, bullet) in self.scenario.bullets.iter().enumerate() {
            let mut section = Section { bullet: Some(bullet.to_string()), ..Section::default() };
            let recorded = match source {
                Source::Trace(trace) => Some(&trace.sections[index]),
                Source::Model { earlier } => self.reusable(player, earlier.as_ref(), &section)?,
            };
            let is_through = match (bullet, recorded) {
                (Bullet::Code(action), recorded) => self.follow(player, action, recorded)?,
                (Bullet::Prose(text) | Bullet::Label(text), Some(recorded)) => {
                    self.agent.iter_mut().for_each(Agent::forget_plan);
                    self.replay(player, text, recorded, &mut section)?
                }
                (Bullet::Prose(text), None) => self.work_out(player, text, index, &mut section)?,
                (Bullet::Label(_), None) => true,
            };
            if !is_through {
                break;
            }
            self.sections.push(Section { steps: std::mem::take(&mut self.steps), ..section });
        }
        Ok(())
    }

    /// The steps that an `earlier` trace has for the bullet of `section`, if they still prove it
    /// after the steps so far.
    fn reusable<'t>(
        &mut self,
        player: &Player,
        earlier: Option<&'t Trace>,
        section: &Section,
    ) -> Result<Option<&'t Section>> {
        let mut sections = earlier.into_iter().flat_map(|trace| &trace.sections);
        let Some(old) = sections.find(|it| it.bullet == section.bullet && it.is_whole()) else {
            return Ok(None);
        };
        self.has_news = true;

        let mut scratch = player.scratch()?;
        scratch.play_all(player.steps.iter().map(|step| &step.action), Author::Borrowed)?;
        let start = scratch.history.len();
        scratch.play_all(old.steps.iter().map(|step| &step.action), Author::Borrowed)?;

        let went_through = scratch.history.iter().all(|it| it.class.is_ok());
        Ok(Some(old).filter(|_| {
            went_through && (old.judged.is_some() || agent::is_proven(&scratch, start))
        }))
    }

    /// Whether the present bullet has failed.
    fn has_failed(&self) -> bool {
        self.failures.contains_key(&self.sections.len())
    }

    fn fail(&mut self, reason: String) {
        self.failures.insert(self.sections.len(), reason);
    }

    /// Takes a step as it is written. A described target is first tried as a name, then as the
    /// control that was found for it before, and then put to the model.
    fn follow(
        &mut self,
        player: &mut Player,
        text: &str,
        recorded: Option<&Section>,
    ) -> Result<bool> {
        let is_described = |target: &Target| {
            description(target).is_some() && target.matches(player.screen()).is_empty()
        };
        let Some(action) =
            text.parse::<Action>().ok().filter(|it| it.target().is_some_and(is_described))
        else {
            return self.take(player, text.into(), Author::User);
        };
        if let Some(step) = recorded.and_then(|section| section.steps.first()) {
            return self.retrace(player, step);
        }

        let client = self.client(&format!("to find the target of `{}`", action.without_input()))?;
        self.suite
            .may_record()
            .map_err(|why| Error::new(format_args!("it has no trace, and {why}")))?;
        self.has_news = true;
        let action = match locate::ask(client, player, &action, None)? {
            Some(index) => action.aimed_at(id(player.screen(), index)),
            None => action,
        };
        self.take(player, action.into(), Author::Trace)
    }

    fn replay(
        &mut self,
        player: &mut Player,
        text: &str,
        recorded: &Section,
        section: &mut Section,
    ) -> Result<bool> {
        for step in &recorded.steps {
            if !self.retrace(player, step)? {
                return Ok(false);
            }
        }
        section.judged =
            recorded.judged.clone().filter(|_| !player.session.app.launch.setting.translated);
        match section.judged_screen() {
            Some(hash) if !self.has_failed() && !judge::is_same_screen(hash, player.screen()) => {
                section.judged = Some(digest(player.screen()));
                self.judge(player, text, Claim::Shown)
            }
            _ => Ok(true),
        }
    }

    /// Takes a recorded step on the control that it was recorded on, under another id if need be.
    /// A check has no locator, so it is never changed.
    fn retrace(
        &mut self,
        player: &mut Player,
        TraceLine { action, locator, .. }: &TraceLine,
    ) -> Result<bool> {
        let (Some(recorded), Some(locator)) = (action.target(), locator) else {
            return self.take(player, action.into(), Author::Trace);
        };
        let mut heals = self.heals.iter().rev();
        let (target, aim) =
            match heals.find(|heal| heal.old == *recorded && heal.old_aim.is_like(locator)) {
                Some(heal) => (heal.new.clone(), heal.new_aim.clone()),
                None => (recorded.clone(), locator.clone()),
            };
        if aim.find(player.screen(), &target).is_none() {
            player.await_target(&target)?;
        }

        let (screen, is_translated) =
            (player.screen().clone(), player.session.app.launch.setting.translated);
        let is_same = match target.resolve(&screen) {
            Ok(index) => is_translated || aim.matches(&screen, index),
            Err(_) => !target.matches(&screen).is_empty() || !player.is_running(),
        };
        if is_same {
            return self.take(player, action.clone().aimed_at(target).into(), Author::Trace);
        }

        let (found, finder) = match (aim.find(&screen, &target), &self.suite.setup.client) {
            (None, Some(client)) => {
                (locate::ask(client, player, action, Some(locator))?, "the model")
            }
            (found, _) => (found, "code"),
        };
        let Some(index) = found else {
            if let Ok(index) = target.resolve(&screen) {
                let now = Locator::at(&screen, index);
                return Err(Error::new(format_args!(
                    "the replay diverged: {target} was {aim}, and is now {now}\n{RECORD_AGAIN}"
                )));
            }
            return self.take(player, action.clone().aimed_at(target).into(), Author::Trace);
        };

        let (new, new_aim) = (id(&screen, index), Locator::at(&screen, index));
        let healed = action.clone().aimed_at(new.clone());
        let summary = format!("`{action}` is now `{healed}`, as matched by {finder}");
        self.heals.push(Heal {
            old: recorded.clone(),
            old_aim: locator.clone(),
            new,
            new_aim,
            summary,
        });
        self.has_news = true;
        self.take(player, healed.into(), Author::Trace)
    }

    /// Takes one step, and keeps it for the trace.
    fn take(&mut self, player: &mut Player, step: Input, author: Author) -> Result<bool> {
        let skips_checks = player.session.app.launch.setting.translated || self.has_failed();
        let is_check = step.is_check();
        if skips_checks && is_check {
            return Ok(true);
        }
        // After a failure, an action that is refused is no news.
        let is_after_failure = !self.failures.is_empty();
        let author = if is_after_failure && !is_check { Author::Trace } else { author };

        let before = player.screen().clone();
        let is_through = player.play_all([step], author)?;
        self.steps.extend(player.last.action.as_ref().map(|action| located(action, &before)));

        let failure = player.raised.iter().find(|it| it.origin == Origin::User);
        if let Some(failure) = failure.filter(|_| !is_through && is_check && player.is_running()) {
            self.fail(failure.title().into());
            return Ok(true);
        }
        // The control may have gone by design or by a bug, which only a review can tell.
        if player.last.class == Class::Refused && author == Author::Trace && !is_after_failure {
            let outcome = &player.last.outcome;
            let title = format!("{} {}", outcome.action, outcome.status);
            let suspicion =
                Suspicion::new(Kind::FailedCheck, Origin::ModelClaim, &outcome.action, title);
            player.suspect(suspicion.ending_with(player.last.action.clone()));
            player.run.advise(&format!("the replay diverged there; {RECORD_AGAIN}"));
        }
        Ok(is_through)
    }

    fn work_out(
        &mut self,
        player: &mut Player,
        text: &str,
        index: usize,
        section: &mut Section,
    ) -> Result<bool> {
        let Scenario { title, notes, bullets, places, persona, .. } = self.scenario;
        let persona = persona.as_deref().or(self.suite.options.run.persona.as_deref());
        let client = self.client("to work it out")?;
        let agent = match &mut self.agent {
            Some(agent) => agent,
            none => none.insert(Agent::new(
                client,
                self.budget,
                player,
                Format::Outline,
                persona,
                true,
            )?),
        };

        let shown = bullets
            .iter()
            .enumerate()
            .map(|(at, it)| if at < index { it.to_string() } else { it.without_input() });
        let (notes, bullets) = (notes.join("\n\n"), shown.collect::<Vec<_>>());
        let depths: Vec<_> = places.iter().map(|place| place.depth).collect();
        let context =
            context! { title, notes, bullets, depths, place => index, advice => self.advice };
        let after = player.steps.len();
        let ending = agent.pursue(player, text, &format!("{notes}{text}"), Some(context));
        let start = agent.start();
        self.has_news = true;

        for [before, record] in player.history[start - 1..].array_windows() {
            let action = record.action.as_ref().filter(|_| record.class.is_ok());
            self.steps.extend(action.map(|action| located(action, &before.outcome.screen)));
        }
        let (judged, claim) = match ending? {
            None => return Ok(false),
            Some(Ending::Checked) => return Ok(true),
            Some(Ending::Failed(reason)) => {
                self.fail(reason);
                return Ok(player.is_running());
            }
            Some(Ending::Unproven) => (Section::ANY_SCREEN.to_owned(), Claim::Shown),
            Some(Ending::ForJudge) => (digest(player.screen()), Claim::Shown),
            Some(Ending::Performed) => (
                Section::ONLY_STEPS.to_owned(),
                Claim::Performed { after, is_parent: self.scenario.is_parent(index) },
            ),
        };
        section.judged = Some(judged);
        self.judge(player, text, claim)
    }

    fn judge(&mut self, player: &mut Player, text: &str, claim: Claim) -> Result<bool> {
        let client = self.client(&format!("to judge \"{text}\" on a screen that has changed"))?;
        self.has_news = true;
        player.raised.clear();
        let is_true = judge::ask(client, player, &self.scenario.title, text, claim)?;

        if let Some(objection) = player.raised.last() {
            self.fail(objection.title().into());
        }
        Ok(is_true || self.has_failed())
    }

    /// A check that a renamed control is absent holds whatever the app does.
    pub fn doubt_stale_checks(&self, run: &mut Run) {
        let names = |check: &Check, Heal { old, old_aim, new_aim, .. }: &Heal| {
            let is_old_name = |name: &String| {
                old_aim.name != new_aim.name && old_aim.name.eq_ignore_ascii_case(name)
            };
            let mut parts = check.target().into_iter().flat_map(Target::parts);
            check.texts().iter().any(|text| is_old_name(&text.shown()))
                || parts.any(|part| {
                    part == old || matches!(part, Target::Name(name) if is_old_name(name))
                })
        };
        let mut checks =
            run.held.iter().chain(&self.scenario.always).filter(|check| check.is_negative());
        if let Some(check) =
            checks.find(|check| self.heals.iter().any(|heal| names(check, heal))).cloned()
        {
            run.doubt(format!(
                "`expect {check}` cannot fail, as that control was renamed; {RECORD_AGAIN}"
            ));
        }
    }

    fn client(&self, purpose: &str) -> Result<&'a ModelClient> {
        let Suite { setup, remedy, .. } = self.suite;
        setup
            .client
            .as_ref()
            .ok_or_else(|| Error::new(format_args!("there is no model {purpose}: {remedy}")))
    }
}

const RECORD_AGAIN: &str =
    "if the app was meant to change, record the scenario again with --record";

fn id(screen: &Screen, index: usize) -> Target {
    Target::Id(screen[index].id.clone())
}

/// `action` as a step of a trace, with the control that it was aimed at on the screen `before` it.
fn located(action: &Action, before: &Screen) -> TraceLine {
    let index = target_index(action, before);
    let locator = index.filter(|&it| !before[it].id.is_empty()).map(|it| Locator::at(before, it));
    TraceLine { line: 0, action: action.clone(), locator }
}
