//! The strings of actions and checks.

use std::fmt;

use crate::quote;

/// A string in an action.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Text {
    /// The text itself.
    Literal(String),
    /// The name of a declared secret, written `$NAME`.
    Secret(String),
}

impl Text {
    /// How it reads on a screen, where a secret shows as its `$NAME`.
    #[doc(hidden)]
    pub fn shown(&self) -> String {
        match self {
            Self::Literal(text) => text.clone(),
            Self::Secret(_) => self.to_string(),
        }
    }
}

impl<T: Into<String>> From<T> for Text {
    fn from(text: T) -> Self {
        Self::Literal(text.into())
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(text) => write!(f, "{}", quote(text)),
            Self::Secret(name) => write!(f, "${name}"),
        }
    }
}
