//! What code has seen in a run, and the verdict that follows from it.

use std::collections::BTreeMap;

use llm_schema::{Action, Check, Outcome, Screen, Source, Status};

use super::step::{Stop, Thought};
use crate::report::{Finding, Frame, Kind, Verdict};

#[derive(Default)]
pub(crate) struct Evidence {
    /// The actions that were carried out and the checks that were decided.
    pub steps: Vec<String>,
    /// The actions alone, which lead from a fresh app to this point.
    path: Vec<String>,
    /// The code behind the control that was last acted on.
    source: Option<Source>,
    /// How many actions have done more than wait.
    moves: usize,
    held: Vec<Held>,
    faults: Vec<Fault>,
    /// What the model has noted, beside the goal.
    notes: Vec<Candidate>,
    /// What the model said of the app after each count of actions.
    pub thoughts: BTreeMap<usize, Frame>,
}

struct Held {
    check: Check,
    /// The length of the path when it held.
    after: usize,
}

/// What keeps the goal from being reached: a failed check, a crash, a hang or a refused step.
struct Fault {
    candidate: Candidate,
    moves: usize,
}

/// A finding that has yet to be verified.
pub(super) struct Candidate {
    pub finding: Finding,
    pub standing: Standing,
    /// Whether a replay was tried, and did not show it.
    pub is_elusive: bool,
}

/// How much a review has to say about a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    /// Nothing: the app crashed, or broke a check that a person wrote or committed.
    Firm,
    /// It may reject it, since a model made up the check just now.
    Proposed,
    /// It must confirm it, since code cannot tell whether it is a bug.
    Lead,
}

impl Evidence {
    /// Takes in what a model has said before its next action.
    pub fn hear(&mut self, Thought { perception, bugs, expectation, .. }: &Thought) {
        bugs.iter().for_each(|bug| self.note(bug));

        let now = self.path.len();
        if !perception.is_empty() {
            self.frame(now).perception.clone_from(perception);
        }
        if !expectation.is_empty() {
            self.frame(now + 1).expectation.clone_from(expectation);
        }
    }

    fn frame(&mut self, step: usize) -> &mut Frame {
        self.thoughts.entry(step).or_insert_with(|| Frame { step, ..Frame::default() })
    }

    pub fn note(&mut self, title: &str) {
        let note = self.claim(title);
        match self.notes.iter_mut().find(|known| known.finding.is_same(&note.finding)) {
            Some(known) => known.finding.count += 1,
            None => self.notes.push(note),
        }
    }

    /// Takes in an outcome. A check that fails in it has this `standing`.
    pub fn record(&mut self, outcome: &Outcome, standing: Standing) {
        if matches!(outcome.status, Status::Refused(_) | Status::Invalid(_)) {
            return;
        }
        // A look has no action, yet it may be what finds the app dead.
        let step = Some(outcome.action.clone()).filter(|action| !action.is_empty());
        self.steps.extend(step.clone());

        match (&outcome.status, outcome.action.parse()) {
            (Status::Done, action) => {
                self.path.extend(step);
                if !matches!(action, Ok(Action::Wait(_))) {
                    self.moves += 1;
                    self.source.clone_from(&outcome.source);
                }
            }
            (Status::Held, Ok(Action::Expect(check))) => {
                // The very same check, after nothing but waiting, was only made too early.
                self.faults.retain(|Fault { candidate, moves }| {
                    *moves != self.moves || candidate.finding.steps.last() != step.as_ref()
                });
                self.held.push(Held { check, after: self.path.len() });
            }
            (status, _) => {
                let steps: Vec<_> = self.path.iter().cloned().chain(step).collect();
                let is_check = matches!(status, Status::Failed(_));
                if let Some(finding) = Finding::of(outcome, &steps) {
                    self.blame(finding, if is_check { standing } else { Standing::Firm });
                }
            }
        }
    }

    /// Takes in a step that had to be taken, and was refused.
    pub fn obstruct(&mut self, Outcome { action, status, .. }: &Outcome, standing: Standing) {
        let steps = self.path.iter().chain([action]).cloned().collect();
        self.blame(Finding::new(Kind::FailedCheck, format!("{action} {status}"), steps), standing);
    }

    /// Takes in a model's judgement that the goal is not met.
    pub fn condemn(&mut self, title: &str) {
        self.faults.push(Fault { candidate: self.claim(title), moves: self.moves });
    }

    fn claim(&self, title: &str) -> Candidate {
        let finding =
            Finding::new(Kind::ModelNote, title, self.path.clone()).at(self.source.as_ref());
        Candidate { finding, standing: Standing::Lead, is_elusive: false }
    }

    fn blame(&mut self, finding: Finding, standing: Standing) {
        let finding = finding.at(self.source.as_ref());
        let candidate = Candidate { finding, standing, is_elusive: false };
        self.faults.push(Fault { candidate, moves: self.moves });
    }

    pub fn has_fault(&self) -> bool {
        !self.faults.is_empty()
    }

    pub fn has_acted_and_checked(&self) -> bool {
        self.moves > 0 && !self.held.is_empty()
    }

    /// Whether a check has held since the last action, and holds on `screen` still.
    pub fn supports_pass(&self, screen: &Screen) -> bool {
        let mut fresh = self.held.iter().filter(|held| held.after == self.path.len()).peekable();
        fresh.peek().is_some() && fresh.all(|held| held.check.evaluate(screen).is_ok())
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        let faults = self.faults.iter().map(|fault| &fault.candidate);
        faults.chain(&self.notes).map(|candidate| &candidate.finding)
    }

    pub(super) fn candidates(&mut self) -> impl Iterator<Item = &mut Candidate> {
        self.faults.iter_mut().map(|fault| &mut fault.candidate).chain(&mut self.notes)
    }

    /// The verdict, and the reason for it.
    pub fn verdict(&self, stop: Stop) -> (Verdict, String) {
        let faults = || self.faults.iter().map(|fault| &fault.candidate);

        if let Some(fault) = faults().find(|fault| fault.stands()) {
            return (Verdict::Failed, fault.finding.title.clone());
        }
        if let Some(fault) = faults().next() {
            return (Verdict::Undecided, fault.doubt(stop));
        }
        match (stop, &self.held[..]) {
            (Stop::Short(reason), _) => (Verdict::Undecided, reason),
            (_, []) => (
                Verdict::Passed,
                "every step was carried out, but nothing was checked; add one such as \
                 \"expect 'Saved'\""
                    .to_owned(),
            ),
            (_, [only]) => (Verdict::Passed, format!("expect {} held", only.check)),
            (_, all @ [.., last]) => {
                let reason = format!("{} checks held, lastly expect {}", all.len(), last.check);
                (Verdict::Passed, reason)
            }
        }
    }
}

impl Candidate {
    fn stands(&self) -> bool {
        match self.standing {
            // A check or a time limit can be a victim of timing. A crash is a bug however rare it is.
            _ if self.is_elusive => self.finding.kind == Kind::Crash,
            Standing::Lead => self.finding.confirmed,
            _ => !self.finding.is_rejected(),
        }
    }

    /// Why a fault that does not stand leaves its run undecided.
    fn doubt(&self, stop: Stop) -> String {
        let Finding { title, review, .. } = &self.finding;

        match (review, stop) {
            _ if self.is_elusive => format!("this did not recur on a replay: {title}"),
            (Some(review), _) => {
                format!("{title}\nreviewed as {}: {}", review.cause, review.reason)
            }
            (None, Stop::Short(reason)) => reason,
            (None, _) => format!("no review has confirmed this: {title}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use llm_schema::{Ending, Node, Role};

    use super::*;

    const CHECK: &str = r#"expect text "1""#;

    fn failed() -> (&'static str, Status) {
        (CHECK, Status::Failed("it shows 0".into()))
    }

    fn after(steps: impl IntoIterator<Item = (&'static str, Status)>) -> Evidence {
        let mut evidence = Evidence::default();
        for (action, status) in steps {
            evidence.record(&Outcome::new(action, status, Screen::default()), Standing::Proposed);
        }
        evidence
    }

    fn showing(text: &str) -> Screen {
        Screen::new(vec![Node::new(Role::Text, text)])
    }

    #[test]
    fn only_the_same_check_after_mere_waiting_withdraws_a_failed_one() {
        let verdict = |between, check| {
            after([failed(), (between, Status::Done), (check, Status::Held)])
                .verdict(Stop::Finished)
                .0
        };
        assert_eq!(verdict("wait 1s", CHECK), Verdict::Passed);
        assert_eq!(verdict("wait 1s", r#"expect no text "2""#), Verdict::Failed);
        assert_eq!(verdict("click #other", CHECK), Verdict::Failed);
    }

    #[test]
    fn a_pass_needs_a_check_since_the_last_action_that_still_holds() {
        let (click, held) = (("click #up", Status::Done), (CHECK, Status::Held));
        assert!(after([click.clone(), held.clone()]).supports_pass(&showing("1")));
        assert!(!after([click.clone(), held.clone()]).supports_pass(&showing("2")));
        assert!(!after([held, click]).supports_pass(&showing("1")));
    }

    #[test]
    fn of_the_faults_that_do_not_recur_only_a_crash_fails_the_run() {
        let verdict = |step| {
            let mut evidence = after([step]);
            evidence.faults[0].candidate.is_elusive = true;
            evidence.verdict(Stop::Finished).0
        };
        let crash = Ending::Crashed { message: "oops".into(), source: None };
        assert_eq!(verdict(("click #up", Status::Ended(crash))), Verdict::Failed);
        assert_eq!(verdict(failed()), Verdict::Undecided);
    }
}
