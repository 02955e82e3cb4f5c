//! A step as it is handed to a player.

use llm_schema::Action;

/// An action, or text that is none by itself. That is a classic action, whose meaning only the host
/// knows, or a mistake, which the host explains.
#[derive(Debug, Clone)]
pub enum Input {
    Action(Action),
    Text(String),
}

impl Input {
    pub fn is_check(&self) -> bool {
        match self {
            Self::Action(action) => matches!(action, Action::Expect(_)),
            Self::Text(text) => matches!(text.parse(), Ok(Action::Expect(_))),
        }
    }
}

impl From<Action> for Input {
    fn from(action: Action) -> Self {
        Self::Action(action)
    }
}

impl From<&Action> for Input {
    fn from(action: &Action) -> Self {
        Self::Action(action.clone())
    }
}

impl From<&str> for Input {
    fn from(text: &str) -> Self {
        Action::unmistakable(text).map_or_else(|| Self::Text(text.to_owned()), Self::Action)
    }
}

impl From<&String> for Input {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}
