//! What a run reached.

use serde::{Deserialize, Serialize};

/// What an exploration reached, and what it saw but never used.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Coverage {
    /// How many screens were seen. Two differ if other lines of code built or disabled their widgets.
    pub screens: usize,
    /// The controls that were seen. The rows of a list count as one.
    pub controls: Vec<Control>,
    /// The names given to `--avoid` that matched nothing, and so may be misspelt.
    pub unmatched_avoids: Vec<String>,
    /// The variants of the app's messages that `update` never received, each with its line. Only a
    /// report of version 0.1 has any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unsent: Vec<String>,
}

/// The controls that one line of code built, and that send one kind of message.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Control {
    /// The role and name of the first that was seen.
    pub example: String,
    /// The line: `src/cart.rs:41`. A third-party widget has none.
    pub source: Option<String>,
    /// The kind of message that they send, if one was operated and sent any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// How often one of them was operated.
    pub uses: usize,
}

impl Coverage {
    /// Takes in another exploration. Which screens both have seen is not known, so the greater
    /// count stands.
    pub(super) fn absorb(&mut self, other: Self) {
        if self.controls.is_empty() {
            self.unsent.clone_from(&other.unsent);
        }
        self.unsent.retain(|variant| other.unsent.contains(variant));
        self.screens = self.screens.max(other.screens);
        self.unmatched_avoids.extend(other.unmatched_avoids);

        for theirs in other.controls {
            let is_same = |ours: &&mut Control| {
                ours.source == theirs.source
                    && (ours.example == theirs.example
                        || ours.message.is_some() && ours.message == theirs.message)
            };
            match self.controls.iter_mut().find(is_same) {
                Some(ours) => ours.uses += theirs.uses,
                None => self.controls.push(theirs),
            }
        }
    }
}
