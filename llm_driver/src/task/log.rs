//! The steps that were taken for one bullet of a scenario, and whether their checks prove anything.

use llm_schema::{Action, Check, Outcome, Screen};

use crate::rules::is_effect;
use crate::trace::{Aim, Step};

#[derive(Default)]
pub(crate) struct Log {
    steps: Vec<Step>,
    /// Whether those steps have changed what the screen says.
    has_effect: bool,
    /// Each screen that the scenario has left behind.
    past: Vec<Screen>,
}

impl Log {
    pub fn add(&mut self, before: &Screen, action: &Action, outcome: &Outcome) {
        if !outcome.changes.is_empty() {
            self.has_effect |= outcome.changes.iter().any(is_effect);
            self.past.push(before.clone());
        }
        if outcome.status.is_ok() {
            let index = action.target().and_then(|target| target.resolve(before).ok());
            let aim = index.filter(|&it| !before[it].id.is_empty()).map(|it| Aim::at(before, it));
            self.steps.push(Step { line: 0, action: action.clone(), aim });
        }
    }

    /// Gives up the steps of this bullet, and begins the next.
    pub fn turn_page(&mut self) -> Vec<Step> {
        self.has_effect = false;
        std::mem::take(&mut self.steps)
    }

    /// Why the bullet's checks would hold in a broken app too, if code can tell that they would.
    pub fn objection(&self) -> Option<&'static str> {
        let checks = || {
            self.steps.iter().filter_map(|step| match &step.action {
                Action::Expect(check) => Some(check),
                _ => None,
            })
        };
        let was_false = |check: &Check| self.past.iter().any(|past| check.evaluate(past).is_err());

        if checks().next().is_none() {
            Some("no check has held for this bullet; first `expect` what it asks for")
        } else if checks().any(was_false) {
            None
        } else if self.has_effect {
            Some("these checks held before your actions too; `expect` what the actions changed")
        } else if checks().all(Check::is_negative) {
            Some("these checks would hold on any screen; `expect` something that is there as well")
        } else {
            None
        }
    }
}
