//! From the sections of a file to its scenarios, each with the fields and the set-up that hold for it.

use std::collections::HashMap;
use std::mem;
use std::path::Path;

use llm_schema::{Action, quote};

use super::blocks::{self, Block};
use super::sections::Section;
use super::{Bullet, Scenario};
use crate::disk::{self, Mistake};
use crate::error::Result;
use crate::expression;
use crate::network::find_body;

impl Scenario {
    pub fn read_all(path: &Path) -> Result<Vec<Self>> {
        disk::parse(path, |text| {
            let scenarios = Self::parse_all(text, path)?;
            scenarios.iter().try_for_each(Self::require_bodies).map(|()| scenarios)
        })
    }

    fn require_bodies(&self) -> Result<(), Mistake> {
        for (bullet, place) in self.bullets.iter().zip(&self.places) {
            if let Some(name) = bullet.action().as_ref().and_then(Action::body_file) {
                find_body(name, &[self.folder()])
                    .map_err(|refusal| (*place.lines.start(), refusal.to_string()))?;
            }
        }
        Ok(())
    }

    /// The scenarios in `text`, which is that of the file at `path`.
    pub fn parse_all(text: &str, path: &Path) -> Result<Vec<Self>, Mistake> {
        let title = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let file = Section::root(title, blocks::read(text)?);
        let scenarios = within(&file, &Self { path: path.to_owned(), ..Self::default() })?;
        require_distinct(&scenarios)?;
        Ok(scenarios)
    }

    /// This base, with what `section` adds to it.
    fn with(&self, section: &Section) -> Result<Self, Mistake> {
        let mut scenario = Self {
            line: section.line,
            title: section.title.clone(),
            inherited: self.bullets.len(),
            ..self.clone()
        };
        for (line, block) in &section.blocks {
            let at_line = |reason| (*line, reason);
            match block {
                Block::Field(key, value) => scenario.set(*key, value).map_err(at_line)?,
                Block::Prose(text) => scenario.notes.push(text.clone()),
                Block::Bullet(bullet, place) => {
                    scenario.bullets.push(bullet.clone().checked().map_err(at_line)?);
                    scenario.places.push(place.clone());
                }
                Block::Heading(..) => {}
            }
        }
        for index in (scenario.inherited..scenario.bullets.len()).rev() {
            if let Bullet::Prose(text) = &scenario.bullets[index]
                && scenario.is_label(index)
            {
                scenario.bullets[index] = Bullet::Label(text.clone());
            }
        }
        Ok(scenario)
    }

    /// This base with the fields of `other`, and none of its bullets or notes.
    fn with_fields_of(&self, other: &Self) -> Self {
        let Self { notes, bullets, places, .. } = self.clone();
        Self { notes, bullets, places, ..other.clone() }
    }

    /// Whether the prose at `index` asks for nothing that the action strings in it leave out. Either
    /// they both act and check, or they have boxes and it has none.
    fn is_label(&self, index: usize) -> bool {
        let nested = &self.bullets[self.nested(index)];
        let code = || nested.iter().filter(|bullet| matches!(bullet, Bullet::Code(_)));
        let is_test = code().any(Bullet::can_fail) && !code().all(Bullet::can_fail);
        let heads_boxes = !self.places[index].has_box
            && self.places[self.nested(index)].iter().any(|place| place.has_box);

        !nested.iter().any(|bullet| matches!(bullet, Bullet::Prose(_))) && (is_test || heads_boxes)
    }

    fn can_fail(&self) -> bool {
        self.bullets[self.inherited..].iter().any(Bullet::can_fail)
    }
}

/// The scenarios of `section` and of the headings below it, which all start from `base`.
fn within(section: &Section, base: &Scenario) -> Result<Vec<Scenario>, Mistake> {
    let own = base.with(section)?;
    if section.children.is_empty() {
        // A title of the first level may head mere prose, such as closing remarks.
        let is_prose = section.level == 0 || section.level == 1 && !section.has_fields();
        if section.has_bullets() {
            return Ok(vec![checked(own)?]);
        } else if is_prose {
            return Ok(Vec::new());
        }
        let title = quote(&own.title);
        return Err((own.line, format!("{title} has no bullets; add some, or remove its heading")));
    }

    if section.is_set_up() && section.has_bullets() {
        return after_set_up(own, &section.children);
    }
    let mut scenarios = among(&section.children, base.with_fields_of(&own))?;
    if section.has_bullets() {
        scenarios.insert(0, checked(own)?);
    }
    Ok(scenarios)
}

/// The scenarios of `siblings`, of which a set-up section or the file's title holds for those after it.
fn among(siblings: &[Section], mut base: Scenario) -> Result<Vec<Scenario>, Mistake> {
    let mut scenarios = Vec::new();

    for (index, section) in siblings.iter().enumerate() {
        let later = &siblings[index + 1..];
        let may_lead = section.children.is_empty() && !later.is_empty();

        if may_lead && section.is_set_up() && (section.has_bullets() || section.has_fields()) {
            let set_up = base.with(section)?;
            // Among other scenarios, one that checks something tests a page of that name.
            if !set_up.trace_path().exists() && (scenarios.is_empty() || !set_up.can_fail()) {
                scenarios.extend(after_set_up(set_up, later)?);
                break;
            }
        } else if may_lead && section.level == 1 && index == 0 && !section.has_bullets() {
            base = base.with_fields_of(&base.with(section)?);
            continue;
        }
        scenarios.extend(within(section, &base)?);
    }
    Ok(scenarios)
}

/// The scenarios of `sections`, which start with the bullets of `set_up`. Properties do not, so
/// if there are only those, the checks of the set-up run as a scenario.
fn after_set_up(set_up: Scenario, sections: &[Section]) -> Result<Vec<Scenario>, Mistake> {
    let mut scenarios = among(sections, set_up.clone())?;
    if scenarios.iter().all(Scenario::is_property) && set_up.can_fail() && !set_up.has_prose() {
        scenarios.insert(0, checked(set_up)?);
    }
    Ok(scenarios)
}

/// `scenario`, unless it cannot run.
fn checked(mut scenario: Scenario) -> Result<Scenario, Mistake> {
    if scenario.is_property() {
        let inherited = mem::take(&mut scenario.inherited);
        scenario.bullets.drain(..inherited);
        scenario.places.drain(..inherited);

        if !scenario.setup.is_empty() || scenario.preset.is_some() {
            let reason = "a property runs on the app that `explore` starts, so it can have no \
                          `setup:` or `preset:`; pass those to `explore`";
            return Err((scenario.line, reason.into()));
        }
    }

    let mut names = Vec::new();
    for (bullet, place) in scenario.bullets.iter().zip(&scenario.places) {
        let mistake = match bullet.action() {
            Some(action) => {
                expression::validate(&action, &mut names).err().map(|refusal| refusal.to_string())
            }
            None if scenario.is_property() && !matches!(bullet, Bullet::Label(_)) => Some(
                "a property runs with no model, so each bullet is an action, as in - `click #add`"
                    .into(),
            ),
            None => None,
        };
        if let Some(reason) = mistake {
            return Err((*place.lines.start(), reason));
        }
    }

    let is_check = |bullet: &Bullet| matches!(bullet.action(), Some(Action::Expect(_)));
    if scenario.is_property() && !scenario.bullets.iter().any(is_check) {
        let reason =
            "this property checks nothing; end it with a bullet such as - `expect text \"Saved\"`";
        return Err((scenario.line, reason.into()));
    }
    Ok(scenario)
}

/// Each scenario's trace needs a file name of its own.
fn require_distinct(scenarios: &[Scenario]) -> Result<(), Mistake> {
    if scenarios.is_empty() {
        return Err((1, "there is no scenario here; write a `## Title` with bullets below".into()));
    }
    let mut lines = HashMap::new();
    for scenario in scenarios {
        if let Some(line) = lines.insert(scenario.file_name(), scenario.line) {
            let title = quote(&scenario.title);
            let reason = format!("{title} is much like the title on line {line}; rename one");
            return Err((scenario.line, reason));
        }
    }
    Ok(())
}
