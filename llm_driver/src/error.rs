//! Why the driver could not do what it was asked.

use std::fmt::Display;

use llm_schema::Ending;
use serde::{Deserialize, Serialize};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why the driver could not do what it was asked. The message names the cause and a remedy.
///
/// What a running app does wrong, a crash included, is an [`Outcome`](crate::Outcome) instead.
#[derive(Debug, Clone, thiserror::Error, Serialize, Deserialize)]
#[error("{message}")]
#[serde(transparent)]
pub struct Error {
    message: String,
    /// How the app has ended, if the error is that it did so before its first screen.
    #[serde(skip)]
    pub(crate) ending: Option<Box<Ending>>,
}

impl Error {
    pub(crate) fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), ending: None }
    }

    /// The same error, with each of `notes` on a line of its own.
    pub(crate) fn with_notes(mut self, notes: impl IntoIterator<Item: Display>) -> Self {
        self.message.extend(notes.into_iter().map(|note| format!("\n{note}")));
        self
    }

    pub(crate) fn ended(self, ending: Ending) -> Self {
        Self { ending: Some(ending.into()), ..self }
    }
}

/// Returns an [`Error`] with a formatted message.
macro_rules! bail {
    ($($message:tt)*) => { return Err($crate::error::Error::new(format_args!($($message)*))) };
}
pub(crate) use bail;

pub(crate) trait Context<T> {
    /// Says what the error kept from happening: `cannot {action}: {error}`.
    fn cannot(self, action: impl Display) -> Result<T>;
}

impl<T, E: Display> Context<T> for Result<T, E> {
    fn cannot(self, action: impl Display) -> Result<T> {
        self.map_err(|error| Error::new(format!("cannot {action}: {error}")))
    }
}
