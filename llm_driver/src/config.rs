//! A project's `llm-driver.toml`.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use crate::hunt::Error;
use crate::report::{Finding, Kind};
use crate::text_file;

const NAME: &str = "llm-driver.toml";

#[derive(Debug, Default)]
pub(crate) struct Config {
    silences: Vec<Silence>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    silence: Vec<Spanned<Silence>>,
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
    /// Reads `path`, or else the nearest `llm-driver.toml` at or above the current folder, if any.
    pub fn load(path: Option<&Path>) -> Result<Self, Error> {
        let nearest = || {
            let here = std::env::current_dir().ok()?;
            here.ancestors().map(|folder| folder.join(NAME)).find(|path| path.is_file())
        };
        let Some(path) = path.map(PathBuf::from).or_else(nearest) else {
            return Ok(Self::default());
        };

        let text = text_file::read(&path)
            .map_err(|cause| Error::Unreadable { path: path.clone(), cause })?;
        Self::parse(&text).map_err(|(offset, reason)| Error::Malformed {
            path,
            line: text[..offset].matches('\n').count() + 1,
            reason,
        })
    }

    fn parse(text: &str) -> Result<Self, (usize, String)> {
        let file: File = toml::from_str(text).map_err(|error| {
            (error.span().map_or(0, |span| span.start), error.message().to_owned())
        })?;

        let checked = file.silence.into_iter().map(|entry| match entry.get_ref() {
            Silence { rule, finding, .. } if rule.is_some() == finding.is_some() => Err((
                entry.span().start,
                "a silence names either a `rule` or a `finding`".to_owned(),
            )),
            Silence { reason, .. } if reason.trim().is_empty() => {
                Err((entry.span().start, "say in `reason` why this may stay".to_owned()))
            }
            _ => Ok(entry.into_inner()),
        });
        Ok(Self { silences: checked.collect::<Result<_, _>>()? })
    }

    pub fn silenced_rules(&self) -> Vec<Kind> {
        self.silences.iter().filter_map(|silence| silence.rule).collect()
    }

    /// Why `finding` may stay, if it may.
    pub fn excuse(&self, finding: &Finding) -> Option<String> {
        let covers = |silence: &&Silence| {
            silence.rule == Some(finding.kind) || silence.finding.as_ref() == Some(&finding.id)
        };
        self.silences.iter().find(covers).map(|silence| silence.reason.clone())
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
}
