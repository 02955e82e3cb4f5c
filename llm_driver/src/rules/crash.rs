//! The app panicked, was killed, or exited with an error status.

use llm_schema::{Ending, Status};

use super::{Observations, Transition};
use crate::text::clip;

pub(super) fn check(step: &Transition<'_>, found: &mut Observations) {
    let control = step.outcome.source.as_ref();

    match &step.outcome.status {
        Status::Ended(Ending::Exited { code: 0 } | Ending::Hung { .. }) => {}
        Status::Ended(Ending::Crashed { message, source }) => {
            // One line of a library may panic for many reasons, and each message has its own data.
            let reason: Vec<&str> = message.split(|c: char| !c.is_alphabetic()).take(2).collect();
            let first_line = clip(message.lines().next().unwrap_or_default(), 160);
            let title = format_args!("the app crashed: {}", llm_schema::quote(&first_line));
            let is_own = source.as_ref().is_some_and(|at| !at.file.starts_with("/rustc/"));

            found.report(
                (source, reason),
                if is_own { source.as_ref() } else { control.or(source.as_ref()) },
                title,
            );
        }
        Status::Ended(ending) => drop(found.report(ending.to_string(), control, ending)),
        _ => {}
    }
}
