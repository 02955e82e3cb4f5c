//! The templates that a model is prompted with.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use minijinja::{Environment, UndefinedBehavior, Value};

use super::Error;

macro_rules! built_in {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../prompts/", $name)))),*] };
}

const BUILT_IN: &[(&str, &str)] = built_in![
    "system.md",
    "step.md",
    "roam.md",
    "question.md",
    "verify.md",
    "locate.md",
    "judge.md",
    "again.md",
    "newcomer.md",
    "impatient.md",
    "hostile.md"
];
const PERSONAS: [&str; 3] = ["newcomer", "impatient", "hostile"];

#[derive(Clone)]
pub(crate) struct Prompts(Environment<'static>);

impl Prompts {
    /// The built-in templates, less those that `folder` replaces.
    pub(crate) fn load(folder: Option<&Path>) -> Result<Self, Error> {
        let mut templates = Environment::new();
        templates.set_trim_blocks(true);
        // A misspelt variable would otherwise drop the screen or the goal without a word.
        templates.set_undefined_behavior(UndefinedBehavior::Strict);

        let mut is_overridden = false;
        for &(name, built_in) in BUILT_IN {
            let own = folder.map(|folder| read(folder.join(name))).transpose()?.flatten();
            is_overridden |= own.is_some();
            templates.add_template_owned(name, own.unwrap_or_else(|| built_in.to_owned()))?;
        }

        match folder {
            Some(folder) if !is_overridden => Err(Error::NoPrompts { folder: folder.to_owned() }),
            _ => Ok(Self(templates)),
        }
    }

    /// Writes the built-in templates that `folder` lacks, and counts them.
    pub(crate) fn export(folder: &Path) -> Result<usize, Error> {
        let mut written = 0;
        for (name, text) in BUILT_IN {
            let path = folder.join(name);
            let write = || {
                fs::create_dir_all(folder)?;
                File::create_new(&path)?.write_all(text.as_bytes())
            };
            match write() {
                Ok(()) => written += 1,
                Err(_) if path.is_file() => {}
                Err(cause) => return Err(Error::PromptFile { path, cause }),
            }
        }
        Ok(written)
    }

    pub(crate) fn render(&self, name: &str, context: Value) -> Result<String, Error> {
        Ok(self.0.get_template(name)?.render(context)?)
    }

    /// The description of a built-in persona, or else `who` as it stands.
    pub(crate) fn persona(&self, who: &str) -> Result<String, Error> {
        match PERSONAS.iter().find(|name| name.eq_ignore_ascii_case(who)) {
            Some(name) => self.render(&format!("{name}.md"), Value::UNDEFINED),
            None => Ok(who.to_owned()),
        }
    }
}

pub(crate) fn names() -> String {
    BUILT_IN.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(", ")
}

fn read(path: PathBuf) -> Result<Option<String>, Error> {
    match fs::read_to_string(&path) {
        Ok(text) => Ok(Some(text)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(Error::PromptFile { path, cause }),
    }
}
