//! The app stopped answering.

use llm_schema::{Ending, Status};

use super::{Observations, Transition};

pub(super) fn check(step: &Transition<'_>, found: &mut Observations) {
    if let Status::Ended(ending @ Ending::Hung { during }) = &step.outcome.status {
        // A hung app cannot say which control it was, but the screen before can.
        let source = step.target.and_then(|index| step.before[index].source.as_ref());
        let without_data = during.split(|c: char| c == '"' || c.is_numeric()).next();

        found.report(without_data, source, ending);
    }
}
