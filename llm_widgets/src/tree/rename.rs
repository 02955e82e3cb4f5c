use llm_schema::{Naming, Role};

/// A better name for the node at `index`, with the state that goes with it.
#[derive(Debug, Default)]
pub(crate) struct Rename {
    pub index: usize,
    pub name: String,
    pub naming: Naming,
    /// What it shows beside that name.
    pub value: Option<String>,
    pub checked: Option<bool>,
    pub icon: Option<String>,
    /// Whether it is a button that serves as a checkbox.
    pub toggles: bool,
}

/// The parts of a node that a rename may replace.
#[derive(Debug, Clone)]
pub(crate) struct Original {
    pub role: Role,
    pub name: String,
    pub naming: Naming,
    pub value: Option<String>,
    pub checked: Option<bool>,
    pub icon: String,
}

impl Rename {
    pub fn new(index: usize, name: impl Into<String>, naming: Naming) -> Self {
        Self { index, name: name.into(), naming, ..Self::default() }
    }
}
