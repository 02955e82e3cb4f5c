//! The app panicked, was killed, or exited with an error status.

use llm_schema::{Ending, Status};

use super::{Remarks, Step};

pub(super) fn watch(step: &Step<'_>, remarks: &mut Remarks) {
    let control = step.outcome.source.as_ref();

    match &step.outcome.status {
        Status::Ended(Ending::Exited { code: 0 } | Ending::Hung { .. }) => {}
        Status::Ended(Ending::Crashed { message, source }) => {
            // One line of a library may panic for many reasons, and each message has its own data.
            let reason: Vec<&str> = message.split(|c: char| !c.is_alphabetic()).take(2).collect();
            let first_line: String =
                message.lines().next().unwrap_or_default().chars().take(160).collect();
            let title = format_args!("the app crashed: {}", llm_schema::quote(&first_line));
            let is_own = source.as_ref().is_some_and(|at| !at.file.starts_with("/rustc/"));

            remarks.suspect(
                (source, reason),
                if is_own { source.as_ref() } else { control.or(source.as_ref()) },
                title,
            );
        }
        Status::Ended(ending) => drop(remarks.suspect(ending.to_string(), control, ending)),
        _ => {}
    }
}
