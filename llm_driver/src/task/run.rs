//! The step loop.

use std::ops::ControlFlow::{self, Break, Continue};

use llm_schema::{Action, Outcome, Refusal, Screen, Status};

use super::budget::Budget;
use super::evidence::{Evidence, Standing};
use super::journal::Journal;
use super::log::Log;
use super::step::{Situation, Stop, Tester};
use super::verify::Verifier;
use super::{Counsel, Error};
use crate::error::last_lines;
use crate::hunt::{Docket, Watch};
use crate::report::{Case, Finding, Kind};
use crate::rules::Rules;
use crate::{App, Session};

const UNBACKED_PASS: &str = "no check holds since the last action; \
    first `expect` the result that the goal asks for";
const UNBACKED_FAIL: &str = "no check has failed; first `expect` what a correct app would show";

/// One launch of an app, from the first look to the verdict.
pub(crate) struct Run<'a, 'b> {
    pub session: Session,
    pub journal: &'a mut Journal<'b>,
    pub evidence: Evidence,
    /// The steps for the present bullet, where the run is a scenario's.
    pub log: Option<Log>,
    budget: Budget,
    watch: Watch<'a>,
    docket: Docket,
    /// Whether an ending was refused for want of a check, and none has been made since.
    owes_check: bool,
    /// How many steps have found the app ended.
    steps_since_ending: usize,
}

/// How a run has ended.
pub(crate) struct Conclusion {
    /// Its verdict and its steps.
    pub case: Case,
    pub findings: Vec<Finding>,
    /// What the rules suspect, which has yet to be tried.
    pub docket: Docket,
}

impl<'a, 'b> Run<'a, 'b> {
    pub fn begin(
        mut session: Session,
        budget: Budget,
        journal: &'a mut Journal<'b>,
        rules: &'a Rules,
    ) -> Result<Self, Error> {
        let (mut evidence, mut docket) = (Evidence::default(), Docket::default());
        let (watch, remarks) = Watch::begin(rules, session.look()?);
        docket.file(remarks, &watch);
        if watch.has_ended() {
            evidence.record(&watch.last, Standing::Firm);
        }

        let steps_since_ending = usize::from(watch.has_ended());
        Ok(Self {
            session,
            journal,
            evidence,
            log: None,
            budget,
            watch,
            docket,
            owes_check: false,
            steps_since_ending,
        })
    }

    pub fn screen(&self) -> &Screen {
        &self.watch.last.screen
    }

    /// Lets `tester` pick actions until it stops. Losing the model or the app is one way to stop.
    pub fn pursue(&mut self, tester: &mut dyn Tester) -> Stop {
        if let Status::Ended(ending) = &self.watch.last.status {
            return Stop::Short(format!("{ending} before the first step"));
        }
        self.owes_check = false;

        loop {
            if let Some(reason) = self.budget.spent(&self.journal.stats()) {
                return Stop::Short(reason.to_owned());
            }
            match self.step(tester) {
                Ok(Continue(())) => {}
                Ok(Break(stop)) => return stop,
                Err(error) => return Stop::Short(error.to_string()),
            }
        }
    }

    pub fn has_taken_all_steps(&self) -> bool {
        self.budget.steps_left(&self.journal.stats()) == Some(0)
    }

    /// Whether it was the last step that ended the app, and not one before it.
    pub fn has_just_quit(&self) -> bool {
        self.steps_since_ending == 1 && !self.watch.last.action.starts_with("expect")
    }

    /// Takes a step that a person has written or committed.
    pub fn take(&mut self, action: &str) -> Result<Outcome, Error> {
        let outcome = self.act(action, Standing::Firm)?;
        self.journal.stepped(&outcome, &self.evidence)?;
        Ok(outcome)
    }

    /// Verifies what was found on the way to `goal`, and gives the verdict.
    pub fn conclude(
        self,
        stop: Stop,
        goal: &str,
        app: &App,
        counsel: Option<&Counsel>,
    ) -> Conclusion {
        let Self { mut session, journal, mut evidence, watch, mut docket, .. } = self;

        let output = evidence.findings().next().map(|_| session.output()).unwrap_or_default();
        if evidence.findings().any(|found| matches!(found.kind, Kind::Crash | Kind::Hang)) {
            journal.last_words(&output);
        }
        if app.can_replay() && evidence.findings().next().is_some() {
            journal.remark("Replaying the steps in a fresh process, to confirm…");
            let mut verifier = Verifier { goal, counsel, session: &mut session, journal };
            evidence.candidates().for_each(|candidate| verifier.verify(candidate));
        }

        docket.close_launch(&watch);
        // The evidence has these already.
        docket.dismiss(&[Kind::Crash, Kind::Hang]);

        let (verdict, reason) = evidence.verdict(stop);
        let mut findings: Vec<_> = evidence.findings().cloned().collect();
        for Finding { steps, evidence: own, .. } in &mut findings {
            own.frames =
                evidence.thoughts.range(..=steps.len()).map(|(_, it)| it.clone()).collect();
            own.output = last_lines(&output);
        }
        let case = Case::new(session.redact(goal), verdict, session.redact(&reason));
        Conclusion { case: Case { steps: evidence.steps, ..case }, findings, docket }
    }

    fn step(&mut self, tester: &mut dyn Tester) -> Result<ControlFlow<Stop>, Error> {
        let mut choice = tester.choose(Situation {
            steps_left: self.budget.steps_left(&self.journal.stats()),
            deadline: self.budget.deadline,
            session: &mut self.session,
            screen: &self.watch.last.screen,
            journal: self.journal,
        })?;

        // Saved before the action, which may hang until somebody presses Ctrl-C.
        choice.thought.texts().for_each(|text| *text = self.session.redact(text));
        self.evidence.hear(&choice.thought);
        self.journal.thought(&choice.thought, &self.evidence)?;

        let (outcome, flow) = match &choice.action {
            Ok(text) if self.log.is_some() && text.split(' ').next() == Some("judge") => {
                let has_failed = self.evidence.has_fault();
                return Ok(Break(if has_failed { Stop::Finished } else { Stop::ForJudgement }));
            }
            Ok(text) => match Action::interpret(text, self.screen()) {
                Ok(ending) if ending.is_ending() => self.end(&ending)?,
                _ => (self.act(text, tester.standing())?, Continue(())),
            },
            Err(refusal) => {
                let refusal = Refusal::new(self.session.redact(&refusal.reason))
                    .with_choices(refusal.choices.iter().map(|it| self.session.redact(it)));
                (Outcome::new("", Status::Refused(refusal), self.screen().clone()), Continue(()))
            }
        };
        self.journal.stepped(&outcome, &self.evidence)?;

        Ok(if flow.is_break() { flow } else { tester.review(choice, &outcome) })
    }

    fn act(&mut self, action: &str, standing: Standing) -> Result<Outcome, Error> {
        let outcome = self.session.act(action)?;
        self.evidence.record(&outcome, standing);
        self.steps_since_ending += usize::from(matches!(outcome.status, Status::Ended(_)));
        self.owes_check &= !matches!(outcome.status, Status::Held | Status::Failed(_));

        match outcome.action.parse() {
            Ok(action) => {
                if let Some(log) = &mut self.log {
                    log.add(&self.watch.last.screen, &action, &outcome);
                }
                self.docket.file(self.watch.see(&action, outcome.clone()), &self.watch);
            }
            Err(_) => self.watch.last = outcome.clone(),
        }
        Ok(outcome)
    }

    /// Accepts an ending that the evidence bears out. For any other, asks for a check, once.
    fn end(&mut self, ending: &Action) -> Result<(Outcome, ControlFlow<Stop>), Error> {
        let mut outcome = self.session.look()?;
        self.watch.last = outcome.clone();
        if matches!(outcome.status, Status::Ended(_)) {
            self.evidence.record(&outcome, Standing::Firm);
            return Ok((outcome, Continue(())));
        }
        outcome.action = self.session.redact(&ending.to_string());

        let objection = match ending {
            _ if self.evidence.has_fault() => None,
            Action::Fail(why) => {
                if !why.trim().is_empty() {
                    self.evidence.note(&self.session.redact(why));
                }
                Some(UNBACKED_FAIL)
            }
            _ if !self.evidence.supports_pass(&outcome.screen) => Some(UNBACKED_PASS),
            _ => self.log.as_ref().and_then(Log::objection),
        };
        let Some(objection) = objection else {
            return Ok((outcome, Break(Stop::Finished)));
        };

        outcome.status = Status::Refused(Refusal::new(objection));
        if !std::mem::replace(&mut self.owes_check, true) {
            return Ok((outcome, Continue(())));
        }
        let reason = format!("the model ended with {}, but no check backs that", outcome.action);
        Ok((outcome, Break(Stop::Short(reason))))
    }
}
