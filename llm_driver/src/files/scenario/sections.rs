//! From the headings of a file to its scenarios, each with what it inherits from those above it.

use std::collections::HashMap;
use std::path::Path;

use llm_schema::{Action, quote};

use super::blocks::{Block, Blocks};
use super::{Bullet, Scenario};
use crate::disk::Mistake;
use crate::expression;

/// The titles of a section whose bullets come before those of other scenarios, in letters alone.
const SET_UP: [&str; 8] = [
    "setup",
    "testsetup",
    "preparation",
    "preconditions",
    "prerequisites",
    "background",
    "beforeyoustart",
    "beforeeach",
];

/// A heading and the blocks up to the next one. What precedes all headings has level 0.
struct Section {
    level: usize,
    line: usize,
    title: String,
    blocks: Blocks,
}

pub(super) fn scenarios(blocks: Blocks, path: &Path) -> Result<Vec<Scenario>, Mistake> {
    let sections = split(blocks, path);
    let levels: Vec<usize> = sections.iter().map(|section| section.level).collect();
    // What a section inherits, each with the least level of the headings that it applies to.
    let mut bases = vec![(0, Scenario { path: path.to_owned(), ..Scenario::default() })];
    let mut scenarios = Vec::new();

    for (index, Section { level, line, title, blocks }) in sections.into_iter().enumerate() {
        bases.retain(|(least, _)| *least <= level);
        let base = bases.last().expect("the first applies to every level").1.clone();
        let mut scenario = Scenario { line, title, ..base.clone() };
        scenario.fill(blocks)?;

        let has_bullets = scenario.bullets.len() > base.bullets.len();
        let next = levels.get(index + 1).copied().unwrap_or(0);
        let is_first = index > 0 && levels[index - 1] < level;

        if has_bullets && level > 0 && is_set_up(&scenario) {
            if next > level {
                bases.push((level + 1, scenario));
                continue;
            } else if next == level && is_first && !stands_alone(&scenario) {
                bases.push((level, scenario));
                continue;
            }
        }
        if level < 2 || next > level {
            let Scenario { notes, bullets, places, .. } = base.clone();
            let least = if level < 2 { 0 } else { level + 1 };
            bases.push((least, Scenario { notes, bullets, places, ..scenario.clone() }));
        } else if !has_bullets {
            let title = quote(&scenario.title);
            return Err((line, format!("{title} has no bullets; add some, or remove its heading")));
        }
        if has_bullets {
            scenarios.push(checked(scenario, base.bullets.len())?);
        }
    }
    require_distinct(&scenarios)?;
    Ok(scenarios)
}

fn split(blocks: Blocks, path: &Path) -> Vec<Section> {
    let title = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let mut sections = vec![Section { level: 0, line: 1, title, blocks: Vec::new() }];

    for (line, block) in blocks {
        match block {
            Block::Heading(level, title) => {
                sections.push(Section { level, line, title, blocks: Vec::new() });
            }
            block => sections.last_mut().expect("it starts with one").blocks.push((line, block)),
        }
    }
    sections
}

fn is_set_up(scenario: &Scenario) -> bool {
    SET_UP.contains(&&*scenario.title.to_lowercase().replace(|c: char| !c.is_alphabetic(), ""))
}

/// Whether a section named "Setup" is a test in its own right, as of a page with that name.
fn stands_alone(scenario: &Scenario) -> bool {
    scenario.trace_path().exists()
        || !scenario.has_prose() && scenario.bullets.iter().any(Bullet::can_fail)
}

/// `scenario`, unless it cannot run. Its first bullets are `inherited`.
fn checked(mut scenario: Scenario, inherited: usize) -> Result<Scenario, Mistake> {
    if scenario.is_property() {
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
                expression::validate(&action, &mut names).err().map(|it| it.to_string())
            }
            None if scenario.is_property() => Some(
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

impl Scenario {
    fn fill(&mut self, blocks: Blocks) -> Result<(), Mistake> {
        for (line, block) in blocks {
            match block {
                Block::Field(key, value) => self.set(key, &value).map_err(|it| (line, it))?,
                Block::Prose(text) => self.notes.push(text),
                Block::Bullet(bullet, place) => {
                    self.bullets.push(bullet.checked().map_err(|it| (line, it))?);
                    self.places.push(place);
                }
                Block::Heading(..) => {}
            }
        }
        Ok(())
    }
}
