//! Turns what was done at a desk into a regression test.

use std::io;
use std::path::Path;

use llm_schema::Action;

use super::{Desk, Refused};
use crate::markdown::span;
use crate::setting::Setting;
use crate::trace::Trace;
use crate::{App, FileError, scenario, text_file};

impl Desk {
    /// Adds a scenario to the Markdown file at `path`, or else writes a new trace there.
    pub(super) fn save(&self, path: &Path, title: Option<&str>) -> Result<String, Refused> {
        let steps: Vec<Action> = self.steps.iter().chain(&self.failure).cloned().collect();
        let Some((app, _)) = self.open.as_ref().filter(|_| !steps.is_empty()) else {
            return Err(Refused("nothing has been done to the app since it was started".into()));
        };
        let (shown, title) =
            (path.display(), title.map(|it| it.split_whitespace().collect::<Vec<_>>().join(" ")));

        let (text, command) = match path.extension().and_then(|it| it.to_str()) {
            Some("md") => {
                let stem = || path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                (with_scenario(path, &title.unwrap_or_else(stem), app, &steps)?, "test")
            }
            Some("trace") if path.exists() => {
                return Err(Refused(format!("{shown} exists; remove it, or choose another name")));
            }
            Some("trace") => {
                (Trace { title, ..Trace::new(app, steps.clone()) }.to_string(), "replay")
            }
            _ => return Err(Refused("end the name in .md for a scenario, or in .trace".into())),
        };
        text_file::replace(path, text)
            .map_err(|cause| Refused(format!("cannot write {shown}: {cause}")))?;

        let caveat = match &self.failure {
            Some(_) => "; it fails until the bug in its last step is fixed",
            None if steps.iter().any(|step| matches!(step, Action::Expect(_))) => "",
            None => "; none is a check, so add an `expect`",
        };
        // A trace holds its setting, but a scenario is meant to run under many.
        let lacks_setting = command == "test" && app.launch.setting != Setting::default();
        let flag = if lacks_setting { " with the same --setting" } else { "" };

        let count = steps.len();
        Ok(format!("saved {count} steps in {shown}, for `llm-driver {command}`{flag}{caveat}"))
    }
}

/// The text of the file at `path`, with one more scenario.
fn with_scenario(path: &Path, title: &str, app: &App, steps: &[Action]) -> Result<String, Refused> {
    let mut text = match text_file::parse(path, |text| Ok(format!("{}\n\n", text.trim_end()))) {
        Err(FileError::Unreadable { cause, .. }) if cause.kind() == io::ErrorKind::NotFound => {
            String::new()
        }
        read => read.map_err(|error| Refused(error.to_string()))?,
    };

    let escaped = |c: char| "\\`*_[]<>&#".contains(c).then_some('\\').into_iter().chain([c]);
    text += &format!("## {}\n", title.chars().flat_map(escaped).collect::<String>());
    text.extend(app.launch.preset.iter().map(|preset| format!("preset: {preset}\n")));
    text.push('\n');
    text.extend(steps.iter().map(|step| format!("- {}\n", span(&step.to_string()))));

    match scenario::mistake(&text) {
        Some((line, reason)) => {
            Err(Refused(format!("{}:{line}: {reason}; nothing was saved", path.display())))
        }
        None => Ok(text),
    }
}
