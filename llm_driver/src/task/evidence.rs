//! What code has seen in a run, and the verdict that follows from it.

use llm_schema::{Action, Check, Outcome, Screen, Source, Status};

use super::step::Stop;
use crate::Session;
use crate::report::{Finding, Kind, Verdict};

#[derive(Default)]
pub(super) struct Evidence {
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
    /// What the model and the rules have found, beside the goal.
    pub notes: Vec<Finding>,
}

struct Held {
    check: Check,
    /// The length of the path when it held.
    after: usize,
}

/// A failed check, a crash or a hang.
struct Fault {
    finding: Finding,
    moves: usize,
    /// Whether a replay was tried, and did not show it.
    is_elusive: bool,
}

impl Evidence {
    pub fn note(&mut self, title: &str) {
        let note = Finding::new(Kind::ModelNote, title, self.path.clone());
        self.notes.push(note.at(self.source.as_ref()));
    }

    pub fn record(&mut self, outcome: &Outcome) {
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
                self.faults.retain(|fault| {
                    fault.moves != self.moves || fault.finding.steps.last() != step.as_ref()
                });
                self.held.push(Held { check, after: self.path.len() });
            }
            _ => {
                let steps: Vec<_> = self.path.iter().cloned().chain(step).collect();
                self.faults.extend(Finding::of(outcome, &steps).map(|finding| Fault {
                    finding: finding.at(self.source.as_ref()),
                    moves: self.moves,
                    is_elusive: false,
                }));
            }
        }
    }

    pub fn has_fault(&self) -> bool {
        !self.faults.is_empty()
    }

    /// Whether a check has held since the last action, and holds on `screen` still.
    pub fn supports_pass(&self, screen: &Screen) -> bool {
        let mut fresh = self.held.iter().filter(|held| held.after == self.path.len()).peekable();
        fresh.peek().is_some() && fresh.all(|held| held.check.evaluate(screen).is_ok())
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.faults.iter().map(|fault| &fault.finding).chain(&self.notes)
    }

    /// Replays the way to each fault in a fresh process.
    pub fn confirm(&mut self, session: &mut Session) {
        for fault in &mut self.faults {
            // An app that cannot be started again says nothing about the fault either way.
            if let Ok(recurs) = recurs(&fault.finding, session) {
                fault.finding.confirmed = recurs;
                fault.is_elusive = !recurs;
            }
        }
    }

    /// The verdict, and the reason for it.
    pub fn verdict(&self, stop: Stop) -> (Verdict, String) {
        // A check or a time limit can be a victim of timing. A crash is a bug however rare it is.
        let stands = |fault: &&Fault| !fault.is_elusive || fault.finding.kind == Kind::Crash;

        if let Some(fault) = self.faults.iter().find(stands) {
            return (Verdict::Failed, fault.finding.title.clone());
        }
        if let Some(Fault { finding, .. }) = self.faults.first() {
            let reason = format!("this did not recur on a replay: {}", finding.title);
            return (Verdict::Undecided, reason);
        }
        match (stop, &self.held[..]) {
            (Stop::Short(reason), _) => (Verdict::Undecided, reason),
            (Stop::Finished, []) => (
                Verdict::Passed,
                "every step was carried out, but nothing was checked; add one such as \
                 \"expect 'Saved'\""
                    .to_owned(),
            ),
            (Stop::Finished, [only]) => (Verdict::Passed, format!("expect {} held", only.check)),
            (Stop::Finished, all @ [.., last]) => {
                let reason = format!("{} checks held, lastly expect {}", all.len(), last.check);
                (Verdict::Passed, reason)
            }
        }
    }
}

fn recurs(finding: &Finding, session: &mut Session) -> Result<bool, crate::Error> {
    let mut outcome = session.restart()?;
    for step in &finding.steps {
        if outcome.status != Status::Done {
            return Ok(false);
        }
        outcome = session.act(step)?;
    }
    Ok(Finding::of(&outcome, &[]).is_some_and(|again| again.kind == finding.kind))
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
            evidence.record(&Outcome::new(action, status, Screen::default()));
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
            evidence.faults[0].is_elusive = true;
            evidence.verdict(Stop::Finished).0
        };
        let crash = Ending::Crashed { message: "oops".into(), source: None };
        assert_eq!(verdict(("click #up", Status::Ended(crash))), Verdict::Failed);
        assert_eq!(verdict(failed()), Verdict::Undecided);
    }
}
