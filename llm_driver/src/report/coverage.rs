//! What an exploration reached.

use serde::{Deserialize, Serialize};

/// What an exploration reached, and what it saw but never used.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Coverage {
    /// How many screens were seen. Two differ if other lines of code built or disabled their widgets.
    pub screens: usize,
    /// One entry for each line of code that built a control.
    pub controls: Vec<Control>,
    /// The names given to `--avoid` that matched nothing, and so may be misspelt.
    pub unmatched_avoids: Vec<String>,
}

/// The controls that one line of code built.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Control {
    /// The role and name of the first that was seen.
    pub example: String,
    /// The line: `src/cart.rs:41`. A third-party widget has none.
    pub source: Option<String>,
    /// How often one of them was operated.
    pub uses: usize,
}

impl Coverage {
    /// Takes in another exploration. Which screens both have seen is not known, so the greater
    /// count stands.
    pub(super) fn absorb(&mut self, other: Self) {
        self.screens = self.screens.max(other.screens);
        self.unmatched_avoids.extend(other.unmatched_avoids);

        for theirs in other.controls {
            let is_same = |ours: &&mut Control| {
                ours.source == theirs.source
                    && (ours.source.is_some() || ours.example == theirs.example)
            };
            match self.controls.iter_mut().find(is_same) {
                Some(ours) => ours.uses += theirs.uses,
                None => self.controls.push(theirs),
            }
        }
    }
}
