//! The values that must stay out of prompts, transcripts, reports and the terminal.
//!
//! They belong to the process and not to a run, so that whatever writes text can mask it.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use llm_schema::wire::{MASK, Redactor, Secret};
use regex::{Captures, Regex};

fn secrets() -> MutexGuard<'static, Redactor> {
    static SECRETS: LazyLock<Mutex<Redactor>> = LazyLock::new(Mutex::default);
    SECRETS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Shows the value of `secret` as its `$NAME` from now on.
pub fn declare(secret: &Secret) {
    secrets().declare(secret);
}

/// Masks a value that a step has typed into a secure input.
pub fn hide(value: &str) {
    let mut secrets = secrets();
    // The step has been written down with the declared secrets that are within the value replaced.
    let written = secrets.text_unless(value, |_| true);
    if written != MASK {
        secrets.hide(&written);
    }
    secrets.hide(value);
}

pub fn is_empty() -> bool {
    secrets().is_empty()
}

pub fn mask(text: &str) -> String {
    secrets().text(text)
}

/// As [`mask`], but leaves the typed values that a reader `needs`, as a trace does.
pub fn mask_unless(text: &str, needs: impl Fn(&str) -> bool) -> String {
    secrets().text_unless(text, needs)
}

/// As [`mask`] for an app's output, which may have a line for each key that was typed.
pub fn mask_log(text: &str) -> String {
    secrets().log(text)
}

/// Source code without what looks like a key or a token, which nobody declares as a secret.
pub fn mask_keys(source: &str) -> String {
    static WORD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[A-Za-z0-9_+=-]{20,}").expect("it is valid"));
    let hide = |word: &Captures<'_>| {
        let digits = word[0].chars().filter(char::is_ascii_digit).count();
        if digits >= 3 { "[key]".to_owned() } else { word[0].to_owned() }
    };
    WORD.replace_all(source, hide).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_in_source_is_hidden_and_a_long_name_is_not() {
        let line = r#"load_the_saved_settings_v2("made-up-0a1b2c3d4e5f6a7b")"#;
        assert_eq!(mask_keys(line), r#"load_the_saved_settings_v2("[key]")"#);
    }
}
