//! What comes of a check.

use crate::{Refusal, Status};

/// The result of [`Check::evaluate`](crate::Check::evaluate).
#[derive(Debug, Clone, PartialEq)]
pub enum Evaluation {
    /// The check is true of the screen.
    Holds,
    /// The check is false. The text says what the screen shows instead.
    Fails(String),
    /// The screen does not settle the check, as when its target is ambiguous. This is never a pass.
    Unknown(Refusal),
}

impl Evaluation {
    /// Whether it is [`Holds`](Self::Holds).
    pub fn holds(&self) -> bool {
        *self == Self::Holds
    }
}

impl From<Evaluation> for Status {
    fn from(evaluation: Evaluation) -> Self {
        match evaluation {
            Evaluation::Holds => Self::Held,
            Evaluation::Fails(why) => Self::Failed(why),
            Evaluation::Unknown(refusal) => Self::Refused(refusal),
        }
    }
}
