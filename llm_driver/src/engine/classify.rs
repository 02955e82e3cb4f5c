//! What an outcome means, whoever picked the step.

use llm_schema::{Action, Ending, Status};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// The action was carried out, or the screen was read.
    Done,
    /// The check holds.
    Held,
    /// The action ended the app with status 0.
    Quit,
    /// The check does not hold, or the app has quit and there is nothing to take the step on.
    Failed,
    /// The check cannot be evaluated, or the text is no action.
    Unknown,
    /// The action cannot be done on this screen.
    Refused,
    /// The app panicked, hung, was killed or exited with an error.
    Crashed,
}

/// Classifies the `status` of an `action`, or of a look, on an app that `was_running`.
pub fn classify(action: Option<&Action>, was_running: bool, status: &Status) -> Class {
    let is_check = action.is_some_and(|action| action.check().is_some());

    match status {
        Status::Done => Class::Done,
        Status::Held => Class::Held,
        Status::Failed(_) => Class::Failed,
        Status::Refused(_) if !is_check => Class::Refused,
        Status::Ended(Ending::Exited { code: 0 })
            if action.is_none() || was_running && !is_check =>
        {
            Class::Quit
        }
        Status::Ended(Ending::Exited { code: 0 }) => Class::Failed,
        Status::Ended(_) => Class::Crashed,
        _ => Class::Unknown,
    }
}

impl Class {
    /// Whether the step went through.
    pub fn is_ok(self) -> bool {
        matches!(self, Self::Done | Self::Held | Self::Quit)
    }
}
