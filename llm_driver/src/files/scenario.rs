//! What a scenario file says.

mod blocks;
mod fields;
#[cfg(test)]
mod tests;

use std::fmt;
use std::path::{Path, PathBuf};

use llm_schema::{Action, Check, State, Target, quote, stable_hash};

use self::blocks::Block;
use crate::disk::{self, Mistake};
use crate::error::Result;

const LONGEST_FILE_NAME: usize = 60;

/// A heading, and what stands under it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Scenario {
    pub path: PathBuf,
    pub line: usize,
    pub title: String,
    /// In lower case.
    pub tags: Vec<String>,
    /// More arguments for the app.
    pub setup: Vec<String>,
    pub preset: Option<String>,
    pub persona: Option<String>,
    pub always: Vec<Check>,
    /// The prose that is no bullet.
    pub notes: Vec<String>,
    pub bullets: Vec<Bullet>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Bullet {
    /// What must be true. A model works out the steps.
    Prose(String),
    /// An action string.
    Code(String),
}

/// A heading with all that stands under it. It is a scenario unless it only groups others.
struct Heading {
    level: usize,
    scenario: Scenario,
    has_fields: bool,
}

impl Scenario {
    pub fn read_all(path: &Path) -> Result<Vec<Self>> {
        let scenarios = disk::parse(path, Self::parse_all)?;
        Ok(scenarios.into_iter().map(|scenario| Self { path: path.into(), ..scenario }).collect())
    }

    pub fn parse_all(text: &str) -> Result<Vec<Self>, Mistake> {
        // Fields above the first scenario hold for all.
        let mut common = Self::default();
        let mut headings: Vec<Heading> = Vec::new();

        for (line, block) in blocks::read(text)? {
            let open = headings.last_mut().filter(|heading| heading.level > 1);
            let read = match (block, open) {
                (Block::Heading(level, title), _) => {
                    let scenario = Self { line, title, ..common.clone() };
                    headings.push(Heading { level, scenario, has_fields: false });
                    Ok(())
                }
                (Block::Field(key, value), None) => common.set(key, &value),
                (Block::Field(key, value), Some(open)) => {
                    open.has_fields = true;
                    open.scenario.set(key, &value)
                }
                (Block::Prose(text), open) => {
                    if let Some(open) = open {
                        open.scenario.notes.push(text);
                    }
                    Ok(())
                }
                (Block::Bullet(bullet), Some(open)) => {
                    bullet.checked().map(|it| open.scenario.bullets.push(it))
                }
                (Block::Bullet(_), None) => {
                    Err("this bullet is in no scenario; put a `## Title` above it".to_owned())
                }
            };
            read.map_err(|reason| (line, reason))?;
        }
        Self::finish(headings)
    }

    /// Leaves out the headings that only group others.
    fn finish(headings: Vec<Heading>) -> Result<Vec<Self>, Mistake> {
        let mut headings = headings.into_iter().filter(|heading| heading.level > 1).peekable();
        let mut scenarios: Vec<Self> = Vec::new();
        let mut names = std::collections::HashMap::new();

        while let Some(Heading { level, scenario, has_fields }) = headings.next() {
            let is_group = headings.peek().is_some_and(|next| next.level > level);
            let title = quote(&scenario.title);

            let fault = match (is_group, scenario.bullets.is_empty()) {
                (true, true) if !has_fields => continue,
                (true, _) => format!(
                    "{title} has bullets or fields of its own and scenarios below it; give those to \
                     each scenario, or make the headings equal"
                ),
                (false, true) => format!("{title} has no bullets; add some, or remove its heading"),
                _ => match names.insert(scenario.file_name(), scenario.line) {
                    Some(line) => {
                        format!("{title} is much like the title on line {line}; rename one")
                    }
                    None => {
                        drop(title);
                        scenarios.push(scenario);
                        continue;
                    }
                },
            };
            return Err((scenario.line, fault));
        }

        if scenarios.is_empty() {
            return Err((
                1,
                "there is no scenario here; write a `## Title` with bullets below".into(),
            ));
        }
        Ok(scenarios)
    }

    /// `cart.traces/removing-the-last-item.trace`, beside `cart.md`.
    pub fn trace_path(&self) -> PathBuf {
        self.path.with_extension("traces").join(self.file_name())
    }

    /// A hash of all that shapes its steps. Its tags and its place in the file do not.
    pub fn hash(&self) -> String {
        let bullets: Vec<_> = self.bullets.iter().map(Bullet::to_string).collect();
        let parts = (&self.setup, &self.preset, &self.persona, &self.notes, bullets);
        format!("{:08x}", stable_hash(serde_json::json!(parts).to_string()))
    }

    pub fn has_prose(&self) -> bool {
        self.bullets.iter().any(|bullet| matches!(bullet, Bullet::Prose(_)))
    }

    fn file_name(&self) -> String {
        let title = self.title.to_lowercase();
        let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let slug = words.collect::<Vec<_>>().join("-");

        match slug.len() {
            1..=LONGEST_FILE_NAME => format!("{slug}.trace"),
            _ => {
                let start = &slug[..slug.floor_char_boundary(LONGEST_FILE_NAME)];
                format!("{start}-{:08x}.trace", stable_hash(&title))
            }
        }
    }
}

/// The words of a target that describes a control, as `"the button that pays"` does.
pub fn description(target: &Target) -> Option<&str> {
    let Target::Name(words) = target else { return None };
    ["the ", "a ", "an "].iter().any(|article| words.starts_with(article)).then_some(words)
}

impl Bullet {
    /// Whether it is a check, or prose that stands for some.
    pub fn can_fail(&self) -> bool {
        !matches!(self, Self::Code(text) if !matches!(text.parse(), Ok(Action::Expect(_))))
    }

    /// Its text before it has been played, when what it types may still turn out to be a password.
    pub fn without_input(&self) -> String {
        match self {
            Self::Code(text) if let Ok(action) = text.parse::<Action>() => {
                format!("`{}`", action.without_input())
            }
            _ => self.to_string(),
        }
    }

    /// The bullet with its action in the usual spelling, unless that action cannot be meant.
    fn checked(self) -> Result<Self, String> {
        let Self::Code(text) = &self else { return Ok(self) };

        match text.parse::<Action>() {
            Ok(action) if action.is_ending() => {
                Err(format!("`{action}` has no place in a scenario; remove it"))
            }
            Ok(Action::Expect(Check::State(target, State::Absent) | Check::Count(target, 0)))
                if description(&target).is_some() =>
            {
                Err(format!("{target} is no name, so this check cannot fail; say it in prose"))
            }
            Ok(action) => Ok(Self::Code(action.to_string())),
            // A classic action means something only on a screen.
            Err(_) if text.starts_with(char::is_uppercase) => Ok(self),
            Err(refusal) => {
                Err(format!("a bullet that is one code span is an action, and {refusal}"))
            }
        }
    }
}

impl fmt::Display for Bullet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Prose(text) => f.write_str(text),
            Self::Code(action) => write!(f, "`{action}`"),
        }
    }
}
