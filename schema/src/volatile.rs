//! Leaves out of a text what differs from one run to the next.

use std::borrow::Cow;

use crate::environment::LAUNCH_FOLDER;
use crate::lexicon::{AGO, CLOCK_SUFFIXES, MONTHS, SIZE_UNITS, TIME_UNITS};

/// `text` without its times, dates, versions and file sizes, and with paths that start at the
/// app's home: `Saved home/a.txt` of `Saved /tmp/llm-driver-x1/home/a.txt 10:42 (3 KiB)`.
pub fn stable_text(text: &str) -> Cow<'_, str> {
    if !text.contains(|c: char| c.is_ascii_digit()) && !text.contains(LAUNCH_FOLDER) {
        return Cow::Borrowed(text);
    }

    let words: Vec<&str> = text.split_whitespace().map(within_launch).collect();
    let lower = text.to_lowercase();
    let bare: Vec<&str> = (lower.split_whitespace().map(within_launch))
        .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()))
        .collect();

    let (mut kept, mut at) = (Vec::with_capacity(words.len()), 0);
    while at < words.len() {
        // Each such value has a number in its first two words.
        let has_number = bare[at..].iter().take(2).any(|word| word.contains(char::is_numeric));
        let skipped = if has_number { volatile_words(&bare[at..]) } else { 0 };
        kept.extend((skipped == 0).then_some(words[at]));
        at += skipped.max(1);
    }
    Cow::Owned(kept.join(" "))
}

fn within_launch(word: &str) -> &str {
    if word.len() < LAUNCH_FOLDER.len() {
        return word;
    }
    let Some((_, rest)) = word.split_once(LAUNCH_FOLDER) else { return word };
    rest.split_once(['/', '\\']).map_or("", |(_, within)| within)
}

/// How many of the first `words` make up a value that changes by itself.
fn volatile_words(words: &[&str]) -> usize {
    if let Some(length) = elapsed_time(words) {
        return length;
    }
    match *words {
        [count, _, ago, ..] if is_number(count) && AGO.contains(ago) => 3,
        [age, ago, ..] if age.starts_with(char::is_numeric) && AGO.contains(ago) => 2,
        [time, suffix, ..] if is_time(time) && CLOCK_SUFFIXES.contains(suffix) => 2,
        [count, unit, ..] if is_number(count) && SIZE_UNITS.contains(unit) => 2,
        [a, b, ref rest @ ..] if is_day(a, b) || is_day(b, a) => {
            2 + usize::from(rest.first().is_some_and(|year| year.len() == 4 && is_number(year)))
        }
        [word, ..] => usize::from(is_time(word) || is_stamp(word) || is_size(word)),
        [] => 0,
    }
}

/// How many of the first `words` tell a time in several units, as `1h 5m` and `23 min 9 s` do.
/// One unit alone is more often a choice.
fn elapsed_time(words: &[&str]) -> Option<usize> {
    let (mut rest, mut parts) = (words, 0);
    loop {
        rest = match rest {
            [count, unit, rest @ ..] if is_number(count) && TIME_UNITS.contains(unit) => rest,
            [word, rest @ ..] if unit_of(word).is_some_and(|unit| TIME_UNITS.contains(unit)) => {
                rest
            }
            _ => return (parts > 1).then_some(words.len() - rest.len()),
        };
        parts += 1;
    }
}

/// `mb` of `1.5mb`.
fn unit_of(word: &str) -> Option<&str> {
    let (count, unit) = word.split_at(word.find(char::is_alphabetic)?);
    is_number(count).then_some(unit)
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | ','))
}

fn is_day(month: &str, day: &str) -> bool {
    is_number(day) && MONTHS.contains(month)
}

fn is_size(word: &str) -> bool {
    unit_of(word).is_some_and(|unit| unit != "b" && SIZE_UNITS.contains(unit))
}

fn is_time(word: &str) -> bool {
    word.as_bytes().windows(4).any(|it| matches!(it, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']))
}

/// Whether it is a date or a version, or holds a timestamp.
fn is_stamp(word: &str) -> bool {
    let numbers = |word: &str| word.split(['-', '/', '.']).take_while(|it| is_number(it)).count();

    numbers(word) == 3
        || word.strip_prefix('v').is_some_and(|version| numbers(version) >= 2)
        || word.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() >= 8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_changes_between_runs_is_left_out() {
        for (text, stable) in [
            ("Saved /tmp/llm-driver-x1/home/a.txt 10:42 (3 KiB)", "Saved home/a.txt"),
            ("Notes v1.4", "Notes"),
            ("Notes 0.30.0", "Notes"),
            ("Backup of 2026-01-31T10:42:07", "Backup of"),
            ("Edited 5 minutes ago by Ann", "Edited by Ann"),
            ("Due March 3, 2027 9:30 PM", "Due"),
            ("copy-20260131T104207Z", ""),
            ("1.5MB", ""),
            ("Timer 23 M 9 S", "Timer"),
            ("Up 1h 05m so far", "Up so far"),
        ] {
            assert_eq!(stable_text(text), stable);
        }
    }

    #[test]
    fn numbers_that_name_something_stay() {
        for text in ["Row 12", "Wait 5 min", "Seat 14B", "10.0.0.1", "Market 2", "16:9", "$4.50"] {
            assert_eq!(stable_text(text), text);
        }
    }
}
