//! `llm-driver task` with a model, played by a script.

#[cfg(unix)]
mod mishaps;
mod prompts;
mod verdicts;

use std::fs;

use e2e::stand_in::StandIn;
use e2e::{Invocation, driver};
use serde_json::Value;
use tempfile::TempDir;

const UP: &str = "click #increment_button";
const DOWN: &str = "click #decrement_button";
const SWAPPED: [&str; 2] = ["--bug", "swapped"];

/// A folder for `--out`.
pub struct Out(TempDir);

impl Out {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn args(&self) -> [&str; 2] {
        ["--out", self.0.path().to_str().unwrap()]
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).unwrap()
    }

    pub fn report(&self) -> Value {
        serde_json::from_str(&self.read("report.json")).unwrap()
    }
}

fn task(model: &StandIn) -> Invocation {
    driver(["task", "Count to one"]).args(model.args())
}

fn manual_task() -> Invocation {
    driver(["task", "Count to one", "--model", "manual"])
}
