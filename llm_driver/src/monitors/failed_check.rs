//! A check does not hold.
//!
//! The monitor evaluates what must always hold. A check that is a step of its own is judged by the
//! player, as what its failure means depends on who wrote it.

use llm_schema::{Action, Check, Evaluation, Status};

use crate::monitor::{About, Monitor, Sighting, Sightings, Transition};

#[derive(Default)]
pub struct FailedCheck {
    /// What must hold after every step.
    pub always: Vec<Check>,
}

impl Monitor for FailedCheck {
    fn about() -> About {
        About::invariant("Every check holds.")
    }

    fn observe(&mut self, step: &Transition<'_>, found: &mut Sightings) {
        if matches!(step.outcome.status, Status::Ended(_)) {
            return;
        }
        for check in &self.always {
            match (step.evaluate)(check) {
                Evaluation::Holds => found.has_checked = true,
                Evaluation::Unknown(why) => {
                    let doubt =
                        format!("`{check}` must always hold, but cannot be evaluated: {why}");
                    found.doubt.get_or_insert(doubt);
                }
                Evaluation::Fails(why) => found.add(Sighting {
                    last_step: Some(Action::Expect(check.clone())),
                    ..Sighting::new(
                        check.to_string(),
                        format!("`{check}` must always hold, but {why}"),
                    )
                    .about(check)
                }),
            }
        }
    }
}
