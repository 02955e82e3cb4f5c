//! Tells the terminal and the transcript what happens, as it happens. It decides nothing.

use std::sync::Arc;

use llm_schema::Outcome;

use crate::coverage::Regions;
use crate::model::{Request, Usage};
use crate::report::{Folder, Stats, terminal};
use crate::secrets;
use crate::text::brief;

#[derive(Default)]
pub struct Log {
    pub folder: Option<Arc<Folder>>,
    /// What the transcript's headings start with, where the run has several cases.
    pub label: String,
    /// Whether each step is shown on stderr.
    pub is_verbose: bool,
    /// Whether the player keeps each screen, for a model to be held to.
    pub keeps_history: bool,
    pub stats: Stats,
    /// The size of all that a model has read and written.
    pub bytes: u64,
    /// How many of the steps no budget is charged for.
    pub free_steps: usize,
    /// The regions of the app's code that have run, if the player is to measure that.
    pub reached: Option<Regions>,
    /// The instructions that the transcript has last given.
    pub system: String,
}

impl Log {
    pub fn with_history() -> Self {
        Self { keeps_history: true, ..Self::default() }
    }

    pub fn request(&mut self, model: &str, request: &Request) {
        self.stats.model = Some(model.to_owned());
        self.stats.model_calls += 1;
        self.bytes += (request.system.len() + request.prompt.len()) as u64;
        if self.system != request.system {
            self.system.clone_from(&request.system);
            self.transcribe("Instructions", &request.system);
        }
        let picture = if request.image.is_some() { ", with a screenshot" } else { "" };
        self.transcribe(&format!("Prompt {}{picture}", self.stats.model_calls), &request.prompt);
    }

    pub fn reply(&mut self, reply: &str, usage: Usage) {
        self.stats.tokens += usage;
        self.bytes += reply.len() as u64;
        self.transcribe(&format!("Reply {}", self.stats.model_calls), reply);
    }

    pub fn step(&mut self, outcome: &Outcome) {
        self.stats.steps += 1;
        if self.is_verbose {
            terminal::step(self.stats.steps, outcome);
        }
        if self.folder.is_some() {
            let action = brief(secrets::mask(&outcome.action));
            self.transcribe(&format!("Step {}", self.stats.steps), &format!("{action}\n{outcome}"));
        }
    }

    pub fn remark(&self, text: &str) {
        if self.is_verbose {
            terminal::progress(text);
        }
    }

    pub fn transcribe(&self, heading: &str, text: &str) {
        if let Some(folder) = &self.folder {
            folder.transcribe(&format!("{}{heading}", self.label), text);
        }
    }
}
