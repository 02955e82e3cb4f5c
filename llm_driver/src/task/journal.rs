//! Tells the terminal and the files what happens, as it happens. It decides nothing.

use std::time::Instant;

use llm_schema::Outcome;

use super::Error;
use super::evidence::Evidence;
use super::step::Thought;
use crate::error::last_output;
use crate::model::{Request, Usage};
use crate::report::{Case, Folder, Report, Severity, Stats, Verdict};
use crate::terminal;

pub(super) struct Journal {
    /// The report so far, which has one case.
    report: Report,
    folder: Option<Folder>,
    started: Instant,
}

impl Journal {
    pub fn open(
        goal: String,
        model: Option<String>,
        fail_on: Severity,
        folder: Option<Folder>,
    ) -> Result<Self, Error> {
        terminal::opening(&goal, model.as_deref());
        let report = Report {
            fail_on,
            cases: vec![Case::new(goal, Verdict::Undecided, "the run did not finish")],
            stats: Stats { model, ..Stats::default() },
            ..Report::default()
        };

        let mut journal = Self { report, folder, started: Instant::now() };
        journal.transcribe("Goal", &journal.report.cases[0].name)?;
        journal.save()?;
        Ok(journal)
    }

    pub fn folder(&self) -> Option<&Folder> {
        self.folder.as_ref()
    }

    pub fn stats(&self) -> &Stats {
        &self.report.stats
    }

    pub fn asking(&mut self, request: &Request) -> Result<(), Error> {
        self.report.stats.model_calls += 1;
        let number = self.stats().model_calls;
        if number == 1 {
            self.transcribe("Instructions", &request.system)?;
        }
        let picture = if request.image.is_some() { ", with a screenshot" } else { "" };
        self.transcribe(&format!("Prompt {number}{picture}"), &request.prompt)
    }

    pub fn answered(&mut self, reply: &str, usage: Usage) -> Result<(), Error> {
        self.report.stats.tokens += usage;
        self.transcribe(&format!("Reply {}", self.stats().model_calls), reply)
    }

    pub fn thought(&mut self, thought: &Thought, evidence: &Evidence) -> Result<(), Error> {
        if *thought == Thought::default() {
            return Ok(());
        }
        terminal::aside("sees", &thought.perception);
        thought.bugs.iter().for_each(|bug| terminal::bug_note(bug));
        terminal::aside("plans", &thought.tasking);
        terminal::aside("expects", &thought.expectation);
        self.update(evidence)
    }

    pub fn stepped(&mut self, outcome: &Outcome, evidence: &Evidence) -> Result<(), Error> {
        self.report.stats.steps += 1;
        let number = self.stats().steps;
        terminal::step(number, outcome);
        self.transcribe(&format!("Step {number}"), &format!("{}\n{outcome}", outcome.action))?;
        self.update(evidence)
    }

    /// Shows what an app wrote before it crashed or hung.
    pub fn last_words(&self, output: &str) {
        if !output.trim().is_empty() {
            terminal::progress(&format!("The app has stopped;{}\n", last_output(output)));
            // A transcript that cannot be written is reported on closing, after the verdict.
            let _ = self.transcribe("The app's output", output);
        }
    }

    pub fn replaying(&self) {
        terminal::progress("Replaying the steps in a fresh process, to confirm…");
    }

    pub fn close(
        mut self,
        evidence: &Evidence,
        verdict: Verdict,
        reason: String,
        screen: &str,
    ) -> Result<Report, Error> {
        let transcribed = self.transcribe("Verdict", &format!("{verdict}: {reason}"));
        let case = &mut self.report.cases[0];
        (case.status, case.reason) = (verdict, reason);
        self.report.partial = false;
        let saved = self.update(evidence);

        // What was found is shown even where the disk has filled up.
        let path = self.folder.as_ref().filter(|_| saved.is_ok()).map(Folder::path);
        terminal::summary(&self.report, Some(screen), path);
        transcribed.and(saved).map(|()| self.report)
    }

    fn update(&mut self, evidence: &Evidence) -> Result<(), Error> {
        self.report.cases[0].steps.clone_from(&evidence.steps);
        self.report.findings.clear();
        evidence.findings().for_each(|finding| self.report.add(finding.clone()));
        self.save()
    }

    fn save(&mut self) -> Result<(), Error> {
        self.report.stats.seconds = self.started.elapsed().as_millis() as f64 / 1000.0;
        Ok(self.folder.iter().try_for_each(|folder| folder.write(&self.report))?)
    }

    fn transcribe(&self, heading: &str, text: &str) -> Result<(), Error> {
        Ok(self.folder.iter().try_for_each(|folder| folder.append(heading, text))?)
    }
}
