//! What a scenario file says.

mod blocks;
mod fields;
mod find;
mod scope;
mod sections;
#[cfg(test)]
mod tests;
mod typography;

pub use find::{GENERATED, files, find};

use std::fmt;
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;

use llm_schema::{Action, Check, State, Target, stable_hash};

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
    /// What makes it a property: the checks that say in which states it applies.
    pub when: Vec<Check>,
    /// The prose that is no bullet.
    pub notes: Vec<String>,
    /// Those of the set-up sections above it, and then its own.
    pub bullets: Vec<Bullet>,
    /// How many of the bullets are those of set-up sections.
    pub inherited: usize,
    /// Where each bullet stands.
    pub places: Vec<Place>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Place {
    pub lines: RangeInclusive<usize>,
    /// How many bullets it is nested in.
    pub depth: usize,
    /// Whether it has a box to tick.
    pub has_box: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Bullet {
    /// What must be true. A model works out the steps.
    Prose(String),
    /// An action string.
    Code(String),
    /// Words that only head the action strings that are nested in them.
    Label(String),
}

impl Scenario {
    pub fn is_property(&self) -> bool {
        !self.when.is_empty()
    }

    /// `scenarios/cart.md:12`
    pub fn source(&self) -> String {
        format!("{}:{}", self.path.display(), self.line)
    }

    /// Whether other bullets are nested in the one at `index`.
    pub fn is_parent(&self, index: usize) -> bool {
        !self.nested(index).is_empty()
    }

    /// The indices of the bullets that are nested in the one at `index`.
    pub fn nested(&self, index: usize) -> Range<usize> {
        let depth = self.places[index].depth;
        let count = self.places[index + 1..].iter().take_while(|place| place.depth > depth).count();
        index + 1..index + 1 + count
    }

    /// The folder of its file.
    pub fn folder(&self) -> PathBuf {
        self.path.with_file_name("")
    }

    /// `cart.traces/removing-the-last-item.trace`, beside `cart.md`.
    pub fn trace_path(&self) -> PathBuf {
        self.path.with_extension("traces").join(self.file_name())
    }

    /// A hash of all that shapes its steps. Its tags and its place in the file do not.
    pub fn hash(&self) -> String {
        self.hash_with(self.bullets.iter().map(Bullet::to_string).collect())
    }

    /// The hash that it would have with these `bullets`.
    pub fn hash_with(&self, bullets: Vec<String>) -> String {
        let parts = (&self.setup, &self.preset, &self.persona, &self.notes, bullets);
        format!("{:08x}", stable_hash(serde_json::json!(parts).to_string()))
    }

    /// Its bullets without the labels, which take no step.
    pub fn steps(&self) -> impl Iterator<Item = &Bullet> {
        self.bullets.iter().filter(|bullet| !matches!(bullet, Bullet::Label(_)))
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
    /// Its action, unless it is words, or a classic action that only a screen can explain.
    pub fn action(&self) -> Option<Action> {
        let Self::Code(text) = self else { return None };
        text.parse().ok()
    }

    /// Whether it is a check, or prose that stands for some.
    pub fn can_fail(&self) -> bool {
        matches!(self, Self::Prose(_)) || matches!(self.action(), Some(Action::Expect(_)))
    }

    /// Its text before it has been played, when what it types may still turn out to be a password.
    pub fn without_input(&self) -> String {
        self.action().map_or_else(|| self.to_string(), |it| format!("`{}`", it.without_input()))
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
            Self::Prose(text) | Self::Label(text) => f.write_str(text),
            Self::Code(action) => write!(f, "`{action}`"),
        }
    }
}
