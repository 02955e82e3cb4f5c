//! Tells the terminal and the files what happens, as it happens. It decides nothing.

use std::time::Instant;

use llm_schema::Outcome;

use super::Error;
use super::evidence::Evidence;
use super::step::Thought;
use crate::error::last_output;
use crate::model::{Request, Usage};
use crate::report::{Folder, Report, Stats};
use crate::terminal;

pub(crate) struct Journal<'a> {
    folder: Option<&'a Folder>,
    /// The report to keep up to date in the folder, where this case is the whole run.
    report: Option<Report>,
    /// What the transcript's headings start with, where it is not.
    label: String,
    is_aloud: bool,
    /// The instructions that the transcript has last given.
    system: String,
    stats: Stats,
    started: Instant,
}

impl<'a> Journal<'a> {
    /// A journal for the only case of `report`, which shows each step and saves after it.
    pub fn alone(report: Report, folder: Option<&'a Folder>) -> Result<Self, Error> {
        let (goal, stats) = (report.cases[0].name.clone(), report.stats.clone());
        terminal::opening(&goal, stats.model.as_deref());

        let shared = Self::among_others("", folder, true);
        let mut journal = Self { report: Some(report), label: String::new(), stats, ..shared };
        journal.transcribe("Goal", &goal)?;
        journal.update(&Evidence::default())?;
        Ok(journal)
    }

    /// A journal for the case `name`, which shares the folder and the terminal.
    pub fn among_others(name: &str, folder: Option<&'a Folder>, is_aloud: bool) -> Self {
        Self {
            folder,
            report: None,
            label: format!("{name}: "),
            is_aloud,
            system: String::new(),
            stats: Stats::default(),
            started: Instant::now(),
        }
    }

    pub fn stats(&self) -> Stats {
        let seconds = self.started.elapsed().as_millis() as f64 / 1000.0;
        Stats { seconds, ..self.stats.clone() }
    }

    pub fn asking(&mut self, model: &str, request: &Request) -> Result<(), Error> {
        self.stats.model = Some(model.to_owned());
        self.stats.model_calls += 1;
        if self.system != request.system {
            self.system.clone_from(&request.system);
            self.transcribe("Instructions", &request.system)?;
        }
        let picture = if request.image.is_some() { ", with a screenshot" } else { "" };
        self.transcribe(&format!("Prompt {}{picture}", self.stats.model_calls), &request.prompt)
    }

    pub fn answered(&mut self, reply: &str, usage: Usage) -> Result<(), Error> {
        self.stats.tokens += usage;
        self.transcribe(&format!("Reply {}", self.stats.model_calls), reply)
    }

    pub fn thought(&mut self, thought: &Thought, evidence: &Evidence) -> Result<(), Error> {
        if *thought == Thought::default() {
            return Ok(());
        }
        if self.is_aloud {
            terminal::aside("sees", &thought.perception);
            thought.bugs.iter().for_each(|bug| terminal::bug_note(bug));
            terminal::aside("plans", &thought.tasking);
            terminal::aside("expects", &thought.expectation);
        }
        self.update(evidence)
    }

    pub fn stepped(&mut self, outcome: &Outcome, evidence: &Evidence) -> Result<(), Error> {
        self.stats.steps += 1;
        let number = self.stats.steps;
        if self.is_aloud {
            terminal::step(number, outcome);
        }
        self.transcribe(&format!("Step {number}"), &format!("{}\n{outcome}", outcome.action))?;
        self.update(evidence)
    }

    /// Shows what an app wrote before it crashed or hung.
    pub fn last_words(&self, output: &str) {
        if !output.trim().is_empty() {
            self.remark(&format!("The app has stopped;{}\n", last_output(output)));
            // A transcript that cannot be written is reported on closing, after the verdict.
            let _ = self.transcribe("The app's output", output);
        }
    }

    pub fn remark(&self, text: &str) {
        if self.is_aloud {
            terminal::progress(text);
        }
    }

    pub fn transcribe(&self, heading: &str, text: &str) -> Result<(), Error> {
        let append = |folder: &Folder| folder.append(&format!("{}{heading}", self.label), text);
        Ok(self.folder.map_or(Ok(()), append)?)
    }

    fn update(&mut self, evidence: &Evidence) -> Result<(), Error> {
        let stats = self.stats();
        let Some((report, folder)) = self.report.as_mut().zip(self.folder) else { return Ok(()) };

        report.stats = stats;
        report.cases[0].steps.clone_from(&evidence.steps);
        report.findings.clear();
        evidence.findings().for_each(|finding| report.add(finding.clone()));
        Ok(folder.write(report)?)
    }
}
