//! The steps to a finding, as a text file that reads well in a diff.
//!
//! ```text
//! llm-driver trace 1
//! kind: crash
//! title: the app crashed: "attempt to subtract with overflow"
//! source: src/cart.rs:41
//!
//! click #remove-milk
//! click #undo
//! ```

use std::fmt;
use std::path::Path;

use llm_schema::{Action, quote};

use crate::hunt::Error;
use crate::report::{Finding, Kind};
use crate::text_file;

const OPENING: &str = "llm-driver trace";
const FORMAT: u32 = 1;

/// Action strings to run on a fresh app, and the bug that they showed, if any.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Trace {
    pub kind: Option<Kind>,
    pub title: Option<String>,
    pub source: Option<String>,
    /// The iced preset that the app booted from.
    pub preset: Option<String>,
    /// Each action, with its line in the file.
    pub steps: Vec<(usize, Action)>,
}

impl Trace {
    pub fn of(finding: &Finding, preset: Option<&str>) -> Self {
        Self {
            kind: Some(finding.kind),
            title: Some(finding.title.lines().next().unwrap_or_default().to_owned()),
            source: finding.source.clone(),
            preset: preset.map(String::from),
            steps: finding.steps.iter().filter_map(|step| Some((0, step.parse().ok()?))).collect(),
        }
    }

    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = text_file::read(path)
            .map_err(|cause| Error::Unreadable { path: path.into(), cause })?;
        Self::parse(&text).map_err(|(line, reason)| Error::Malformed {
            path: path.into(),
            line,
            reason,
        })
    }

    fn parse(text: &str) -> Result<Self, (usize, String)> {
        let lines = (1..).zip(text.lines().map(str::trim));
        let mut lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));

        let (number, opening) = lines.next().unwrap_or((1, ""));
        match opening.strip_prefix(OPENING).map(|format| format.trim().parse()) {
            Some(Ok(FORMAT)) => {}
            Some(Ok(format)) if format > FORMAT => {
                return Err((
                    number,
                    format!("this trace has format {format}; update llm-driver to read it"),
                ));
            }
            _ => {
                return Err((number, format!("a trace starts with the line `{OPENING} {FORMAT}`")));
            }
        }

        let mut trace = Self::default();
        for (number, line) in lines {
            trace.add(number, line).map_err(|reason| (number, reason))?;
        }
        Ok(trace)
    }

    fn add(&mut self, number: usize, line: &str) -> Result<(), String> {
        let field =
            line.split_once(':').filter(|(key, _)| key.trim_end().chars().all(char::is_alphabetic));
        let Some((key, value)) =
            field.map(|(key, value)| (key.trim_end().to_lowercase(), value.trim().to_owned()))
        else {
            let action: Action = line.parse().map_err(|refusal| format!("{refusal}"))?;
            if action.is_ending() {
                return Err(format!("`{action}` has no place in a trace; remove it"));
            }
            self.steps.push((number, action));
            return Ok(());
        };

        let is_repeated = match key.as_str() {
            "kind" => self.kind.replace(value.parse()?).is_some(),
            "title" => self.title.replace(value).is_some(),
            "source" => self.source.replace(value).is_some(),
            "preset" => self.preset.replace(value).is_some(),
            _ => {
                return Err(format!(
                    "a trace has no field {}, only kind, title, source and preset",
                    quote(&key)
                ));
            }
        };
        if is_repeated { Err(format!("`{key}` is given twice; remove one")) } else { Ok(()) }
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = self.kind.map(|kind| kind.to_string());
        let fields = [
            ("kind", &kind),
            ("title", &self.title),
            ("source", &self.source),
            ("preset", &self.preset),
        ];

        writeln!(f, "{OPENING} {FORMAT}")?;
        for (key, value) in fields {
            value.iter().try_for_each(|value| writeln!(f, "{key}: {value}"))?;
        }
        writeln!(f)?;
        self.steps.iter().try_for_each(|(_, action)| writeln!(f, "{action}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TRACE: &str = "llm-driver trace 1\nkind: crash\ntitle: it said \"no: never\"\npreset: Empty\n\ntype #a \"b: c\"\nclick #d\n";

    #[test]
    fn a_trace_is_written_as_it_was_read() {
        assert_eq!(Trace::parse(TRACE).unwrap().to_string(), TRACE);
    }

    #[test]
    fn a_mistake_is_told_with_its_line() {
        for (wrong, right, line, cause) in [
            ("trace 2", "trace 1", 1, "update llm-driver"),
            ("", "llm-driver trace 1", 2, "starts with"),
            ("kind: crush", "kind: crash", 2, "crash"),
            ("prest:", "preset:", 4, "no field"),
            ("title:", "preset:", 4, "twice"),
            ("click d", "click #d", 7, "a target"),
        ] {
            let (number, reason) = Trace::parse(&TRACE.replace(right, wrong)).unwrap_err();
            assert!(number == line && reason.contains(cause), "{wrong}: line {number}, {reason}");
        }
    }
}
