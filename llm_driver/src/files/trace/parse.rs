//! From the text of a trace to a [`Trace`].

use llm_schema::{Action, quote};

use super::{FORMAT, OPENING, Section, Trace, TraceLine};
use crate::disk::Mistake;
use crate::expression;
use crate::files::CONTROL_CHARACTER;

impl Trace {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        let lines = (1..).zip(text.lines().map(str::trim));
        let mut lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));

        let (number, opening) = lines.next().unwrap_or((1, ""));
        let fault = match opening.strip_prefix(OPENING).map(|format| format.trim().parse()) {
            Some(Ok(FORMAT)) => None,
            Some(Ok(format)) if format > FORMAT => {
                Some(format!("this trace has format {format}; update llm-driver to read it"))
            }
            _ => Some(format!("a trace starts with the line `{OPENING} {FORMAT}`")),
        };
        if let Some(reason) = fault {
            return Err((number, reason));
        }

        let mut trace = Self::default();
        let mut promised = None;
        for (number, line) in lines {
            match line.strip_prefix("steps:") {
                Some(count) => promised = Some((number, count.trim())),
                None => trace.add(number, line).map_err(|reason| (number, reason))?,
            }
        }

        let mut names = Vec::new();
        for TraceLine { line, action, .. } in trace.steps() {
            expression::validate(action, &mut names).map_err(|it| (*line, it.to_string()))?;
        }

        // Without its last steps a trace would pass where it should fail.
        let count = trace.steps().count();
        match promised.filter(|(_, promised)| promised.parse() != Ok(count)) {
            Some((number, _)) => Err((
                number,
                format!(
                    "the trace has {count} steps, so it is cut short; if you have edited it, correct this line"
                ),
            )),
            None => Ok(trace),
        }
    }

    fn add(&mut self, number: usize, line: &str) -> Result<(), String> {
        if let Some(bullet) = line.strip_prefix("- ") {
            self.sections.push(Section { bullet: Some(bullet.to_owned()), ..Section::default() });
            return Ok(());
        }
        if let Some((key, value)) = line.split_once(':')
            && key.trim_end().chars().all(char::is_alphabetic)
        {
            return self.set(&key.trim_end().to_lowercase(), value.trim().to_owned());
        }

        let action: Action = line.parse().map_err(|refusal| {
            let has_control = line.contains(|c: char| c.is_control() && c != '\t');
            if has_control { CONTROL_CHARACTER.to_owned() } else { format!("{refusal}") }
        })?;
        if action.is_ending() {
            return Err(format!("`{action}` has no place in a trace; remove it"));
        }
        self.section().steps.push(TraceLine { line: number, action, locator: None });
        Ok(())
    }

    fn set(&mut self, key: &str, value: String) -> Result<(), String> {
        let is_repeated = match key {
            "kind" => self.kind.replace(value.parse()?).is_some(),
            "title" => self.title.replace(value).is_some(),
            "source" => self.source.replace(value).is_some(),
            "preset" => self.preset.replace(value).is_some(),
            "setting" => {
                let setting = serde_json::from_str(&value).map_err(|error| error.to_string())?;
                self.setting.replace(setting).is_some()
            }
            "launch" => {
                let launch = serde_json::from_str(&value).map_err(|error| error.to_string())?;
                self.launch.replace(launch).is_some()
            }
            "shows" => self.shows.replace(value).is_some(),
            "scenario" => self.scenario.replace(value).is_some(),
            "model" => self.model.replace(value).is_some(),
            "judged" => self.section().judged.replace(value).is_some(),
            "aim" => {
                let step = self.section().steps.last_mut().ok_or("an `aim` follows its action")?;
                step.locator.replace(value.parse()?).is_some()
            }
            _ => {
                return Err(format!(
                    "a trace has no field {}, only kind, title, source, shows, preset, setting, \
                     launch, scenario, model, steps, aim and judged",
                    quote(key)
                ));
            }
        };
        if is_repeated { Err(format!("`{key}` is given twice; remove one")) } else { Ok(()) }
    }

    fn section(&mut self) -> &mut Section {
        if self.sections.is_empty() {
            self.sections.push(Section::default());
        }
        self.sections.last_mut().expect("there is one by now")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TRACE: &str = r#"llm-driver trace 1
kind: crash
title: it said "no: never"
preset: Empty
setting: {"theme":"dark","args":["--few"]}
steps: 2

- Note: it works
type #a "b: c"
click #d
  aim: button "It sends \"x\"" in "Milk" sends "Send(\"x\")"
judged: 0badf00d
"#;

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
            ("dusk", "dark", 5, "light"),
            ("click d", "click #d", 10, "a target"),
            ("\u{1b}[1mclick #d", "click #d", 10, "control character"),
            ("", "type #a \"b: c\"", 6, "cut short"),
            ("knob", "button", 11, "an aim reads"),
        ] {
            let (number, reason) = Trace::parse(&TRACE.replace(right, wrong)).unwrap_err();
            assert!(number == line && reason.contains(cause), "{wrong}: line {number}, {reason}");
        }
    }
}
