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

mod conditions;
mod figures;
mod launch;
mod locator;
mod parse;

pub use locator::Locator;

use std::fmt;
use std::path::Path;

use llm_schema::Action;

use self::conditions::Conditions;
use super::scenario::{Bullet, Scenario};
use crate::app::{App, Setting};
use crate::error::Result;
use crate::report::Kind;
use crate::text::escape_controls;
use crate::{disk, secrets};

const OPENING: &str = "llm-driver trace";
const FORMAT: u32 = 1;

/// Action strings to run on a fresh app, and the bug that they showed or the scenario that they pass.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Trace {
    pub kind: Option<Kind>,
    pub title: Option<String>,
    pub source: Option<String>,
    /// Says that the bug needs no step, which tells such a trace from one that has lost its steps.
    pub shows: Option<String>,
    /// The iced preset that the app booted from.
    pub preset: Option<String>,
    pub setting: Option<Setting>,
    pub launch: Option<Conditions>,
    /// The hash of the scenario, as it read when this was recorded.
    pub scenario: Option<String>,
    /// The model that worked out the steps.
    pub model: Option<String>,
    pub sections: Vec<Section>,
}

/// The steps for one bullet of a scenario, or all those of a finding.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Section {
    pub bullet: Option<String>,
    pub steps: Vec<TraceLine>,
    /// The hash of the screen on which a model judged the bullet true, or else
    /// [`ANY_SCREEN`](Self::ANY_SCREEN) or [`ONLY_STEPS`](Self::ONLY_STEPS).
    pub judged: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct TraceLine {
    /// Its line in the file, if it was read from one.
    pub line: usize,
    pub action: Action,
    pub locator: Option<Locator>,
}

impl Trace {
    pub fn read(path: &Path) -> Result<Self> {
        disk::parse(path, Self::parse)
    }

    /// The text of its file, which has what steps type into secure inputs and no declared secret.
    pub fn text(&self) -> String {
        secrets::mask_unless(&self.to_string(), |_| true)
    }

    /// `app`, reading the message of each button if the steps have locators to compare with.
    pub fn reading(&self, app: &App) -> App {
        let mut app = app.clone();
        app.options.with_messages |= self.steps().any(|step| step.locator.is_some());
        app
    }

    pub fn steps(&self) -> impl Iterator<Item = &TraceLine> {
        self.sections.iter().flat_map(|section| &section.steps)
    }

    pub fn actions(&self) -> Vec<Action> {
        self.steps().map(|step| step.action.clone()).collect()
    }

    /// Whether it was recorded for `scenario` as that now reads, and still proves each prose bullet.
    pub fn fits(&self, scenario: &Scenario) -> bool {
        let proves = |(section, bullet): (&Section, _)| {
            !matches!(bullet, &Bullet::Prose(_)) || section.is_whole()
        };

        self.scenario == Some(scenario.hash())
            && self.sections.len() == scenario.bullets.len()
            && self.sections.iter().zip(&scenario.bullets).all(proves)
    }

    /// Whether `scenario` differs in its bullets alone from the one that it was recorded for.
    pub fn differs_in_bullets(&self, scenario: &Scenario) -> bool {
        let bullets = self.sections.iter().flat_map(|section| section.bullet.clone());
        self.scenario == Some(scenario.hash_with(bullets.collect()))
    }

    /// The steps of `scenario`, as far as they are known without a model.
    pub fn steps_of(scenario: &Scenario) -> Vec<TraceLine> {
        match Self::read(&scenario.trace_path()) {
            Ok(trace) if trace.fits(scenario) => trace.steps().cloned().collect(),
            _ => scenario.steps().map_while(Bullet::action).map(TraceLine::from).collect(),
        }
    }
}

impl From<Action> for TraceLine {
    fn from(action: Action) -> Self {
        Self { line: 0, action, locator: None }
    }
}

impl Section {
    /// The bullet's checks say what the judged screen was like.
    pub const ANY_SCREEN: &str = "*";
    /// The bullet was judged to claim nothing, and to be carried out by its steps.
    pub const ONLY_STEPS: &str = "steps";

    /// The hash of the screen that must be judged again if it changes.
    pub fn judged_screen(&self) -> Option<&str> {
        self.judged.as_deref().filter(|it| ![Self::ANY_SCREEN, Self::ONLY_STEPS].contains(it))
    }

    /// Whether it still has the checks or the judgement that a prose bullet rests on.
    pub fn is_whole(&self) -> bool {
        self.checks().count() > 0 || self.judged.as_ref().is_some_and(|it| it != Self::ANY_SCREEN)
    }

    /// Whether a model judged that the bullet claims something, which is so.
    pub fn is_judged_true(&self) -> bool {
        self.judged.as_ref().is_some_and(|judged| judged != Self::ONLY_STEPS)
    }

    pub fn is_only_steps(&self) -> bool {
        self.checks().next().is_none() && !self.is_judged_true()
    }

    pub fn checks(&self) -> impl Iterator<Item = &Action> {
        self.steps.iter().map(|step| &step.action).filter(|action| action.check().is_some())
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = self.kind.map(|kind| kind.to_string());
        let setting = self.setting.as_ref().and_then(|it| serde_json::to_string(it).ok());
        let launch = self.launch.as_ref().and_then(|it| serde_json::to_string(it).ok());
        let steps = Some(self.steps().count().to_string());
        let fields = [
            ("kind", &kind),
            ("title", &self.title),
            ("source", &self.source),
            ("shows", &self.shows),
            ("preset", &self.preset),
            ("setting", &setting),
            ("launch", &launch),
            ("scenario", &self.scenario),
            ("model", &self.model),
            ("steps", &steps),
        ];

        writeln!(f, "{OPENING} {FORMAT}")?;
        for (key, value) in fields {
            if let Some(value) = value {
                writeln!(f, "{key}: {}", escape_controls(&value.replace('\n', " ")))?;
            }
        }
        for Section { bullet, steps, judged } in &self.sections {
            writeln!(f)?;
            if let Some(bullet) = bullet {
                writeln!(f, "- {bullet}")?;
            }
            for TraceLine { action, locator, .. } in steps {
                writeln!(f, "{action}")?;
                if let Some(locator) = locator {
                    writeln!(f, "  aim: {locator}")?;
                }
            }
            if let Some(screen) = judged {
                writeln!(f, "judged: {screen}")?;
            }
        }
        Ok(())
    }
}
