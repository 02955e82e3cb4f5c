//! The app stopped answering.

use llm_schema::{Ending, Status};

use crate::monitor::{About, Monitor, Severity, Sighting, Sightings, Transition};

#[derive(Default)]
pub struct Hang;

impl Monitor for Hang {
    fn about() -> About {
        About {
            severity: Severity::Blocker,
            watches_delays: true,
            watches_bad_replies: true,
            ..About::invariant("The app keeps answering.")
        }
    }

    fn observe(&mut self, step: &Transition<'_>, found: &mut Sightings) {
        if let Status::Ended(ending @ Ending::Hung { during }) = &step.outcome.status {
            // A hung app cannot say which control it was, but the screen before can.
            let source = step.target.and_then(|index| step.before[index].source.clone());
            let without_data =
                during.split(|c: char| c == '"' || c.is_numeric()).next().unwrap_or_default();
            found.add(Sighting {
                source,
                ..Sighting::new(without_data, ending).about(without_data)
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::monitors::bench::{Bench, button, shows};

    #[test]
    fn a_hang_is_at_the_control_that_was_used_whichever_row_that_was_in() {
        let hang = |during: &str| {
            let bench = Bench::new::<Hang>(|actions| {
                let mut outcome = shows([button("Copy")]);
                if !actions.is_empty() {
                    outcome.status = Status::Ended(Ending::Hung { during: during.into() });
                }
                outcome
            });
            bench.sighting("click #copy").unwrap()
        };

        assert_eq!(hang("on Copy(1)").key, hang("on Copy(2)").key);
        assert_eq!(hang("on Copy(1)").source, button("Copy").source);
    }
}
