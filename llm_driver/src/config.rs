//! A project's `llm-driver.toml`.

mod app;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{self, Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use crate::report::{Finding, Kind};
use crate::setting::Setting;
use crate::text_file::{self, Mistake, line_at};
use crate::{App, Error, FileError, model};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    /// The folder that the file is in, and that its paths start from.
    #[serde(skip)]
    folder: PathBuf,
    scenarios: Vec<PathBuf>,
    /// The axes of the matrix, each with the names of its settings.
    sweeps: Vec<Vec<Spanned<String>>>,
    app: Option<Spanned<app::Table>>,
    pub model: Model,
    settings: BTreeMap<String, Spanned<Setting>>,
    silence: Vec<Spanned<Silence>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Model {
    name: Option<String>,
    base_url: Option<String>,
    reasoning_effort: Option<String>,
    pub max_requests: Option<NonZeroUsize>,
}

/// Findings that are known, and why they may stay.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Silence {
    rule: Option<Kind>,
    /// A finding's id.
    finding: Option<String>,
    reason: String,
}

impl Config {
    pub const NAME: &str = "llm-driver.toml";
    /// Where scenarios are unless the file says otherwise.
    pub const SCENARIOS: &str = "scenarios";

    /// Reads `path`, or else the nearest `llm-driver.toml` at or above the current folder, if any.
    pub fn load(path: Option<&Path>) -> Result<Self, FileError> {
        let Some(path) = path.map(PathBuf::from).or_else(|| Self::nearest(Path::new("."))) else {
            return Ok(Self::default());
        };
        let folder = path.parent().unwrap_or(&path);
        let here = std::env::current_dir().unwrap_or_default();

        Ok(Self {
            folder: folder.strip_prefix(here).unwrap_or(folder).to_owned(),
            ..text_file::parse(&path, Self::parse)?
        })
    }

    /// The nearest config file at or above `start`.
    pub fn nearest(start: &Path) -> Option<PathBuf> {
        let start = path::absolute(start).ok()?;
        start.ancestors().map(|folder| folder.join(Self::NAME)).find(|path| path.is_file())
    }

    fn parse(text: &str) -> Result<Self, Mistake> {
        let config: Self = toml::from_str(text).map_err(|error| {
            (line_at(text, error.span().map_or(0, |span| span.start)), error.message().to_owned())
        })?;

        fn at<T>(entry: &Spanned<T>, fault: Option<impl ToString>) -> Option<(usize, String)> {
            Some((entry.span().start, fault?.to_string()))
        }
        let mut faults = (config.silence.iter().map(|entry| at(entry, entry.get_ref().fault())))
            .chain(config.settings.values().map(|entry| at(entry, entry.get_ref().fault())))
            .chain(config.app.iter().map(|entry| at(entry, entry.get_ref().fault())))
            .chain(
                (config.sweeps.iter().flatten())
                    .map(|name| at(name, config.setting(name.get_ref()).err())),
            );

        let fault = faults.find_map(|fault| fault);
        drop(faults);
        fault.map_or(Ok(config), |(offset, reason)| Err((line_at(text, offset), reason)))
    }

    /// The project's app. If it is a package, this builds it.
    pub fn app(&self) -> Result<App, Error> {
        self.app.as_ref().ok_or(Error::NoApp)?.get_ref().app(&self.folder)
    }

    pub fn scenarios(&self) -> Vec<PathBuf> {
        match &self.scenarios[..] {
            [] => vec![self.folder.join(Self::SCENARIOS)],
            paths => paths.iter().map(|path| self.folder.join(path)).collect(),
        }
    }

    pub fn sweeps(&self) -> Vec<Vec<String>> {
        let names = |axis: &Vec<Spanned<String>>| axis.iter().map(Spanned::to_string).collect();
        self.sweeps.iter().map(names).collect()
    }

    pub fn setting(&self, name: &str) -> Result<Setting, Error> {
        let mut settings = Setting::built_in();
        settings
            .extend(self.settings.iter().map(|(name, it)| (name.clone(), it.get_ref().clone())));

        settings.remove(name).ok_or_else(|| Error::UnknownSetting {
            name: name.to_owned(),
            choices: settings.into_keys().collect(),
        })
    }

    pub fn silenced_rules(&self) -> Vec<Kind> {
        self.silence.iter().filter_map(|silence| silence.get_ref().rule).collect()
    }

    /// Why `finding` may stay, if it may.
    pub fn excuse(&self, finding: &Finding) -> Option<String> {
        let covers = |silence: &&Silence| {
            silence.rule == Some(finding.kind) || silence.finding.as_ref() == Some(&finding.id)
        };
        self.silence.iter().map(Spanned::get_ref).find(covers).map(|it| it.reason.clone())
    }
}

impl Model {
    /// `flags`, with this model if they name none. Its address is never given to another model.
    pub fn unless_named(&self, flags: &model::Options) -> model::Options {
        let mut options = flags.clone();
        if options.model.is_none() {
            options.model.clone_from(&self.name);
            options.base_url = options.base_url.or(self.base_url.clone());
            options.reasoning_effort = options.reasoning_effort.or(self.reasoning_effort.clone());
        }
        options
    }
}

impl Silence {
    fn fault(&self) -> Option<&'static str> {
        if self.rule.is_some() == self.finding.is_some() {
            return Some("a silence names either a `rule` or a `finding`");
        }
        self.reason.trim().is_empty().then_some("say in `reason` why this may stay")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_silence_needs_one_subject_and_a_reason() {
        for (fields, cause) in [
            ("rule = 'overlap'", "reason"),
            ("rule = 'overlap'\nreason = ' '", "why"),
            ("reason = 'why'", "either"),
            ("rule = 'overlap'\nfinding = 'x'\nreason = 'why'", "either"),
            ("rule = 'overlaps'\nreason = 'why'", "low-contrast"),
            ("rules = 'overlap'\nreason = 'why'", "unknown field"),
        ] {
            let (_, reason) = Config::parse(&format!("[[silence]]\n{fields}")).unwrap_err();
            assert!(reason.contains(cause), "{fields}: {reason}");
        }
    }

    #[test]
    fn a_mistake_is_told_with_its_line() {
        for (text, line, cause) in [
            ("sweeps = [\n['dark'],\n['drak']]", 3, "choose one of: dark, large"),
            ("\n[settings.huge]\nscale = 9.0", 2, "from 0.5 to 4"),
            ("[app]\npackage = 'a'\ncommand = ['b']", 1, "either"),
            ("[model]\nkey = 'secret'", 2, "unknown field"),
        ] {
            let (number, reason) = Config::parse(text).unwrap_err();
            assert!(number == line && reason.contains(cause), "{text}: line {number}, {reason}");
        }
    }
}
