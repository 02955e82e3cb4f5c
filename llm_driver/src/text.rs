//! Fits text from an app, a model or a user into the driver's own output.

pub mod markdown;
pub mod shell;

use std::time::Duration;

use llm_schema::Action;

/// `text` with every character that could steer a terminal spelled out. Lines stay lines.
pub fn escape_controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c != '\n' && c.is_control() || reorders || matches!(c, '\u{fffe}' | '\u{ffff}') {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// The first `most` characters of `text`, with an ellipsis if it has more.
pub fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A step or a title, cut where a long text in it would flood the reader.
pub fn brief(text: impl ToString) -> String {
    clip(&text.to_string(), 500)
}

/// `1 step`, `2 steps`.
pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `; choose one of: a, b`, to end an error with.
pub fn one_of(choices: impl IntoIterator<Item: ToString>) -> String {
    let choices: Vec<_> = choices.into_iter().map(|choice| choice.to_string()).collect();
    if choices.is_empty() {
        String::new()
    } else {
        format!("; choose one of: {}", choices.join(", "))
    }
}

/// Reads a time as `wait` does, so that there is one way to write it. A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let unit = if text.ends_with(|c: char| c.is_ascii_digit()) { "s" } else { "" };
    match format!("wait {text}{unit}").parse() {
        Ok(Action::Wait(time)) => Ok(time),
        _ => Err("give a time such as 500ms, 3s or 2m"),
    }
}

/// A [`duration`] above zero.
pub fn timeout(text: &str) -> Result<Duration, &'static str> {
    Some(duration(text)?).filter(|limit| !limit.is_zero()).ok_or("give a time above zero")
}

/// The end of an app's output, set off so that it cannot pass for the driver's own words.
pub fn last_output(output: &str) -> String {
    let lines: String = last_lines(output).lines().map(|line| format!("\n  | {line}")).collect();
    if lines.is_empty() { lines } else { format!("\nits last output:{lines}") }
}

/// The end of an app's output, where a long backtrace cannot push out the panic that it belongs to.
pub fn last_lines(output: &str) -> String {
    const MOST_LINES: usize = 30;
    const BEFORE_PANIC: usize = 15;

    let lines: Vec<&str> = output.trim_matches('\n').lines().collect();
    let backtrace = lines.iter().rposition(|&line| line == "stack backtrace:");
    let start = backtrace.map_or(usize::MAX, |line| line.saturating_sub(BEFORE_PANIC));
    let last = &lines[start.min(lines.len().saturating_sub(MOST_LINES))..];

    match last.split_at(last.len().min(MOST_LINES)) {
        (shown, []) => shown.join("\n"),
        (shown, more) => format!("{}\n… and {} more", shown.join("\n"), more.len()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_has_a_unit_or_is_in_seconds() {
        assert_eq!(duration("250ms"), Ok(Duration::from_millis(250)));
        assert_eq!(duration("1.5"), Ok(Duration::from_millis(1500)));
        assert_eq!(duration("0"), Ok(Duration::ZERO));
        for text in ["", "0", "-1", "soon", "1e99"] {
            assert!(timeout(text).is_err(), "{text}");
        }
    }

    #[test]
    fn the_last_output_is_bounded_but_keeps_a_panic_in_view() {
        let chatter = "chatter\n".repeat(100);
        let shown = last_output(&format!("{chatter}the end\n"));
        assert!(shown.ends_with("  | the end") && shown.matches('|').count() == 30, "{shown}");

        let shown = last_output(&format!("oh no\nstack backtrace:\n{chatter}"));
        assert!(shown.contains("  | oh no") && shown.ends_with("… and 72 more"), "{shown}");
    }
}
