//! The step loop.

use std::ops::ControlFlow::{self, Break, Continue};

use llm_schema::{Action, Format, Outcome, Refusal, Screen, Status};

use super::Error;
use super::budget::Budget;
use super::evidence::Evidence;
use super::journal::Journal;
use super::step::{Situation, Stop, Tester};
use crate::config::Config;
use crate::hunt::{Court, Docket, Watch};
use crate::report::{Kind, Report, Verdict};
use crate::rules::Rules;
use crate::{App, Session};

const UNBACKED_PASS: &str = "no check holds since the last action; \
    first `expect` the result that the goal asks for";
const UNBACKED_FAIL: &str = "no check has failed; first `expect` what a correct app would show";

pub(super) struct Run<'a> {
    session: Session,
    screen: Screen,
    budget: Budget,
    evidence: Evidence,
    journal: Journal,
    rules: &'a Rules,
    /// The rules' view of the run, from the first look on.
    watch: Option<Watch<'a>>,
    docket: Docket,
    /// Whether an ending was refused for want of a check, and none has been made since.
    owes_check: bool,
}

impl<'a> Run<'a> {
    pub fn new(session: Session, budget: Budget, journal: Journal, rules: &'a Rules) -> Self {
        let (screen, evidence, docket) = Default::default();
        Self {
            session,
            screen,
            budget,
            evidence,
            journal,
            rules,
            watch: None,
            docket,
            owes_check: false,
        }
    }

    pub fn complete(
        mut self,
        tester: &mut dyn Tester,
        format: Format,
        app: &App,
        config: &Config,
    ) -> Result<Report, Error> {
        let stop = self.pursue(tester).unwrap_or_else(|error| Stop::Short(error.to_string()));

        if self.evidence.findings().any(|found| matches!(found.kind, Kind::Crash | Kind::Hang)) {
            self.journal.last_words(&self.session.output());
        }
        if app.can_replay() && self.evidence.has_fault() {
            self.journal.replaying();
            self.evidence.confirm(&mut self.session);
        }
        let (verdict, reason) = self.evidence.verdict(stop);
        let reason = self.session.redact(&reason);
        // The app may hold a lock or a port that its replays need.
        drop(self.session);

        self.watch.iter().for_each(|watch| self.docket.close_launch(watch));
        // The evidence has these already.
        self.docket.dismiss(&[Kind::Crash, Kind::Hang]);
        let court = Court { app, rules: self.rules, config, folder: self.journal.folder() };
        let (verdict, reason) = match court.try_all(&self.docket, 1, &|_| {}) {
            Ok(findings) => {
                self.evidence.notes.extend(findings);
                (verdict, reason)
            }
            Err(error) if verdict == Verdict::Passed => {
                (Verdict::Undecided, format!("what the rules saw could not be replayed: {error}"))
            }
            Err(_) => (verdict, reason),
        };
        self.journal.close(&self.evidence, verdict, reason, &self.screen.text(format))
    }

    fn pursue(&mut self, tester: &mut dyn Tester) -> Result<Stop, Error> {
        let first = self.session.look()?;
        self.screen = first.screen.clone();
        if let Status::Ended(ending) = &first.status {
            self.evidence.record(&first);
            return Ok(Stop::Short(format!("{ending} before the first step")));
        }

        let (watch, remarks) = Watch::begin(self.rules, first);
        self.docket.file(remarks, self.watch.insert(watch));

        loop {
            if let Some(reason) = self.budget.spent(self.journal.stats()) {
                return Ok(Stop::Short(reason.to_owned()));
            }
            if let Break(stop) = self.step(tester)? {
                return Ok(stop);
            }
        }
    }

    fn step(&mut self, tester: &mut dyn Tester) -> Result<ControlFlow<Stop>, Error> {
        let mut choice = tester.choose(Situation {
            steps_left: self.budget.steps_left(self.journal.stats()),
            deadline: self.budget.deadline,
            session: &mut self.session,
            screen: &self.screen,
            journal: &mut self.journal,
        })?;

        // Saved before the action, which may hang until somebody presses Ctrl-C.
        choice.thought.texts().for_each(|text| *text = self.session.redact(text));
        choice.thought.bugs.iter().for_each(|bug| self.evidence.note(bug));
        self.journal.thought(&choice.thought, &self.evidence)?;

        let (outcome, flow) = match &choice.action {
            Ok(text) => match Action::interpret(text, &self.screen) {
                Ok(ending) if ending.is_ending() => self.end(&ending)?,
                _ => (self.act(text)?, Continue(())),
            },
            Err(refusal) => {
                let refusal = Refusal::new(self.session.redact(&refusal.reason))
                    .with_choices(refusal.choices.iter().map(|it| self.session.redact(it)));
                (Outcome::new("", Status::Refused(refusal), self.screen.clone()), Continue(()))
            }
        };
        self.screen = outcome.screen.clone();
        self.journal.stepped(&outcome, &self.evidence)?;

        Ok(if flow.is_break() { flow } else { tester.review(choice, &outcome) })
    }

    fn act(&mut self, action: &str) -> Result<Outcome, Error> {
        let outcome = self.session.act(action)?;
        self.evidence.record(&outcome);
        if let (Some(watch), Ok(action)) = (&mut self.watch, outcome.action.parse()) {
            self.docket.file(watch.see(&action, outcome.clone()), watch);
        }
        self.owes_check &= !matches!(outcome.status, Status::Held | Status::Failed(_));
        Ok(outcome)
    }

    /// Accepts an ending that the evidence bears out. For any other, asks for a check, once.
    fn end(&mut self, ending: &Action) -> Result<(Outcome, ControlFlow<Stop>), Error> {
        let mut outcome = self.session.look()?;
        if matches!(outcome.status, Status::Ended(_)) {
            self.evidence.record(&outcome);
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
            _ if self.evidence.supports_pass(&outcome.screen) => None,
            _ => Some(UNBACKED_PASS),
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
