//! What the scenario files give the explorer: properties to check, and main paths to start from.

use std::path::PathBuf;

use llm_schema::Action;

use crate::error::Result;
use crate::files::config::Config;
use crate::files::scenario::{self, Bullet, Scenario};
use crate::files::trace::{Trace, TraceLine};
use crate::monitor::{Origin, Property};

#[derive(Clone, Default)]
pub(super) struct Scripts {
    /// Each with the text that it was read from.
    pub properties: Vec<(Property, Scenario)>,
    /// The actions of each scenario that starts from the plain app, until the search takes them.
    pub paths: Vec<Vec<Action>>,
    /// All that the files hold.
    pub written: Vec<Scenario>,
}

impl Scripts {
    /// Reads `paths`, or else those of the config that exist.
    pub fn read(paths: &[PathBuf], config: &Config) -> Result<Self> {
        let usual: Vec<_> = config.scenarios().into_iter().filter(|it| it.exists()).collect();
        let mut scripts = Self::default();

        for scenario in scenario::find(if paths.is_empty() { &usual } else { paths })? {
            scripts.written.push(scenario.clone());
            if scenario.is_property() {
                scripts.add(scenario, Origin::Invariant);
            } else if scenario.setup.is_empty() && scenario.preset.is_none() {
                scripts.add_path(Trace::steps_of(&scenario));
            }
        }
        Ok(scripts)
    }

    pub fn add(&mut self, scenario: Scenario, origin: Origin) {
        let mut property = property(&scenario, origin);
        if self.has(&property.title) {
            property.title = format!("{}: {}", scenario.path.display(), property.title);
        }
        self.properties.push((property, scenario));
    }

    fn add_path(&mut self, mut steps: Vec<TraceLine>) {
        steps.retain(|step| !matches!(step.action, Action::Expect(_) | Action::Let(..)));
        // What follows `hold` is an experiment, and no state to explore from.
        steps.truncate(
            steps.iter().position(|step| step.action == Action::Hold).unwrap_or(usize::MAX),
        );
        if !steps.is_empty() {
            self.paths.push(steps.into_iter().map(|step| step.action).collect());
        }
    }

    fn has(&self, title: &str) -> bool {
        self.properties.iter().any(|(property, _)| property.title == title)
    }
}

pub(super) fn property(scenario: &Scenario, origin: Origin) -> Property {
    let always = scenario.always.iter().cloned().map(Action::Expect);
    let steps = scenario.bullets.iter().filter_map(Bullet::action).chain(always).collect();
    Property { title: scenario.title.clone(), when: scenario.when.clone(), steps, origin }
}
