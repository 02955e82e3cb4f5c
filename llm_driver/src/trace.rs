//! The steps to a finding or through a scenario, as a text file that reads well in a diff.
//!
//! ```text
//! llm-driver trace 1
//! kind: crash
//! title: the app crashed: "attempt to subtract with overflow"
//! source: src/cart.rs:41
//! steps: 2
//!
//! click #remove-milk
//! click #undo
//! ```

mod aim;
mod parse;

pub(crate) use aim::Aim;

use std::fmt;
use std::path::Path;

use llm_schema::Action;

use crate::report::{Finding, Kind};
use crate::setting::Setting;
use crate::{App, FileError, text_file};

const OPENING: &str = "llm-driver trace";
const FORMAT: u32 = 1;

/// Action strings to run on a fresh app, and the bug that they showed or the scenario that they pass.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Trace {
    pub kind: Option<Kind>,
    pub title: Option<String>,
    pub source: Option<String>,
    /// The iced preset that the app booted from.
    pub preset: Option<String>,
    pub setting: Option<Setting>,
    /// The digest of the scenario, as it read when this was recorded.
    pub scenario: Option<String>,
    /// The model that worked out the steps.
    pub model: Option<String>,
    pub passages: Vec<Passage>,
}

/// The steps for one bullet of a scenario, or all those of a finding.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Passage {
    pub bullet: Option<String>,
    pub steps: Vec<Step>,
    /// The digest of the screen on which a model judged the bullet true.
    pub judged: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Step {
    /// Its line in the file, if it was read from one.
    pub line: usize,
    pub action: Action,
    pub aim: Option<Aim>,
}

impl Trace {
    /// The trace of `actions` on a launch of `app`.
    pub fn new(app: &App, actions: impl IntoIterator<Item = Action>) -> Self {
        let steps = actions.into_iter().map(|action| Step { line: 0, action, aim: None }).collect();

        Self {
            preset: app.launch.preset.clone(),
            setting: Some(app.launch.setting.clone()).filter(|it| *it != Setting::default()),
            passages: vec![Passage { steps, ..Passage::default() }],
            ..Self::default()
        }
    }

    pub fn of(finding: &Finding, app: &App) -> Self {
        Self {
            kind: Some(finding.kind),
            title: Some(finding.title.lines().next().unwrap_or_default().to_owned()),
            source: finding.source.clone(),
            ..Self::new(app, finding.steps.iter().filter_map(|step| step.parse().ok()))
        }
    }

    pub fn read(path: &Path) -> Result<Self, FileError> {
        text_file::parse(path, Self::parse)
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.passages.iter().flat_map(|passage| &passage.steps)
    }

    /// `app`, launched as it was for this trace. A preset that the user has chosen stays.
    pub fn launch(&self, app: &App) -> App {
        let preset = self.preset.iter().filter(|_| app.launch.preset.is_none());
        self.setting.iter().fold(preset.fold(app.clone(), App::preset), App::under)
    }
}

impl Passage {
    pub fn checks(&self) -> impl Iterator<Item = &Action> {
        self.steps.iter().map(|step| &step.action).filter(|it| matches!(it, Action::Expect(_)))
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = self.kind.map(|kind| kind.to_string());
        let setting = self.setting.as_ref().and_then(|it| serde_json::to_string(it).ok());
        let steps = Some(self.steps().count().to_string());
        let fields = [
            ("kind", &kind),
            ("title", &self.title),
            ("source", &self.source),
            ("preset", &self.preset),
            ("setting", &setting),
            ("scenario", &self.scenario),
            ("model", &self.model),
            ("steps", &steps),
        ];

        writeln!(f, "{OPENING} {FORMAT}")?;
        for (key, value) in fields {
            value.iter().try_for_each(|value| writeln!(f, "{key}: {value}"))?;
        }
        self.passages.iter().try_for_each(|passage| write!(f, "\n{passage}"))
    }
}

impl fmt::Display for Passage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.bullet.iter().try_for_each(|bullet| writeln!(f, "- {bullet}"))?;

        for Step { action, aim, .. } in &self.steps {
            writeln!(f, "{action}")?;
            aim.iter().try_for_each(|aim| writeln!(f, "  aim: {aim}"))?;
        }
        self.judged.iter().try_for_each(|screen| writeln!(f, "judged: {screen}"))
    }
}
