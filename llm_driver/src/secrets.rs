//! The values that must stay out of prompts, transcripts, reports and the terminal.
//!
//! They belong to the process and not to a run, so that whatever writes text can mask it.

use std::collections::BTreeSet;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use llm_schema::wire::{Redactor, Secret};

#[derive(Default)]
struct Secrets {
    all: Redactor,
    /// What steps have typed into secure inputs.
    typed: BTreeSet<String>,
}

fn secrets() -> MutexGuard<'static, Secrets> {
    static SECRETS: LazyLock<Mutex<Secrets>> = LazyLock::new(Mutex::default);
    SECRETS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Shows the value of `secret` as its `$NAME` from now on.
pub fn declare(secret: &Secret) {
    secrets().all.declare(secret);
}

/// Masks a value that a step has typed into a secure input.
pub fn hide(value: &str) {
    let mut secrets = secrets();
    secrets.typed.insert(value.to_owned());
    secrets.all.hide(value);
}

pub fn is_empty() -> bool {
    secrets().all.is_empty()
}

pub fn mask(text: &str) -> String {
    secrets().all.text(text)
}

/// As [`mask`], but leaves the typed values that a reader `needs`, as a trace does.
pub fn mask_unless(text: &str, needs: impl Fn(&str) -> bool) -> String {
    let (secrets, mut redactor) = (secrets(), Redactor::default());
    for secret in secrets.all.secrets() {
        redactor.declare(secret);
    }
    for value in secrets.typed.iter().filter(|value| !needs(value)) {
        redactor.hide(value);
    }
    redactor.text(text)
}

/// As [`mask`] for an app's output, which may have a line for each key that was typed.
pub fn mask_log(text: &str) -> String {
    secrets().all.log(text)
}
