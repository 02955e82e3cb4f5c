//! Compares two texts that may differ only in a date, a time, a version, a size or a number.

use std::borrow::Cow;
use std::sync::LazyLock;

use llm_schema::environment::LAUNCH_FOLDER;
use llm_schema::stable_text;
use regex::Regex;

/// A time of day, or a timestamp of nine digits or more.
static TIME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\d{1,2}(?::\d\d)+(?:\.\d+)?(?:\s?[ap]m\b)?|\d{8}[-_t]?\d+")
        .expect("it is valid")
});

/// `text` without the folder of the app's home, which each launch names anew.
fn portable(text: &str) -> Cow<'_, str> {
    static FOLDER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!(r"\S*{LAUNCH_FOLDER}[^/\\\s]*")).expect("it is valid")
    });
    FOLDER.replace_all(text, "")
}

/// What stays of `text` when the app writes it at another time of day.
pub(super) fn timeless(text: &str) -> String {
    TIME.replace_all(&portable(text), "").trim().to_owned()
}

pub(super) fn has_time(text: &str) -> bool {
    TIME.is_match(text)
}

/// Whether they are the same, but perhaps for dates, times, versions and sizes.
pub(super) fn have_same_words(a: &str, b: &str) -> bool {
    stable_text(a) == stable_text(b)
}

/// Whether they have the same words, and another date, time, version or size.
pub(super) fn differ_in_figures(a: &str, b: &str) -> bool {
    have_same_words(a, b) && portable(a) != portable(b)
}

/// Whether both have numbers, and not the same: "Size 10" and "Size 12", or "Invoice 7" and "Bill 8".
pub(super) fn differ_in_numbers(a: &str, b: &str) -> bool {
    let digits = |text: &str| portable(text).replace(|c: char| !c.is_numeric(), "");
    let (a, b) = (digits(a), digits(b));
    !a.is_empty() && !b.is_empty() && a != b
}
