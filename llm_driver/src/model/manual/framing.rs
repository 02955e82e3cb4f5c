//! Where one typed reply ends and the next begins.

use serde::de::IgnoredAny;

use crate::model::Error;

const FENCE: &str = "```";
const BUG_NOTE: &str = "!!!";
const ACTION: [&str; 2] = ["action", "actions"];
/// The sections that lead up to the action.
const PREAMBLE: [&str; 2] = ["perception", "tasking"];
/// The sections that may come on either side of it.
const ASIDES: [&str; 3] = ["bug", "bugs", "expectation"];

/// Gathers lines into replies.
#[derive(Default)]
pub(super) struct Replies {
    /// A line that turned out to open the next reply.
    held: Option<String>,
}

impl Replies {
    /// Takes one reply, reading no more lines than it must: a person is waiting for the result.
    pub(super) fn next(
        &mut self,
        mut read_line: impl FnMut() -> Result<Option<String>, Error>,
    ) -> Result<String, Error> {
        let mut lines = Vec::new();
        while !is_whole(&lines) {
            let line = match self.held.take() {
                Some(line) => Some(line),
                None => read_line()?,
            };
            match line.as_deref().map(str::trim) {
                None if lines.is_empty() => return Err(Error::EndOfInput),
                None => break,
                Some("") if lines.is_empty() => {}
                Some(text) if opens_next(&lines, text) => {
                    self.held = line;
                    break;
                }
                Some(text) => lines.push(text.to_owned()),
            }
        }
        Ok(lines.join("\n").trim_end().to_owned())
    }
}

fn is_whole(lines: &[String]) -> bool {
    let (Some(first), Some(last)) = (lines.first(), lines.last()) else {
        return false;
    };
    if first.starts_with(FENCE) {
        lines.join("\n").matches(FENCE).count() > 1
    } else if first.starts_with('{') {
        // Broken JSON ends at an empty line, or at once where it is all on one.
        let json = serde_json::from_str::<IgnoredAny>(&lines.join("\n"));
        last.is_empty() || json.map_or_else(|it| !it.is_eof() && first.ends_with('}'), |_| true)
    } else if first.starts_with(BUG_NOTE) || is_heading(first) || opens_section(first, &ASIDES) {
        // Pasted sections often have an empty line between them, so there it takes two.
        let awaits_action = has_section(lines, &PREAMBLE) && !has_section(lines, &ACTION);
        let empty_lines = lines.iter().rev().take_while(|it| it.is_empty()).count();
        empty_lines > usize::from(awaits_action)
    } else {
        true
    }
}

/// A reply has one action, so a file of replies needs no empty line before the next one's start.
fn opens_next(lines: &[String], line: &str) -> bool {
    has_section(lines, &ACTION)
        && !lines[0].starts_with(FENCE)
        && (is_heading(line) || line.starts_with('{'))
}

fn has_section(lines: &[String], names: &[&str]) -> bool {
    lines.iter().any(|line| opens_section(line, names))
}

fn is_heading(line: &str) -> bool {
    opens_section(line, &PREAMBLE) || opens_section(line, &ACTION)
}

fn opens_section(line: &str, names: &[&str]) -> bool {
    line.split_once(':').is_some_and(|(label, _)| {
        let label = label.trim_matches(['*', '#', ' ']);
        names.iter().any(|name| label.eq_ignore_ascii_case(name))
    })
}

#[cfg(test)]
mod tests {
    use std::iter;

    use super::*;

    /// Checks that `replies`, joined by `separator`, come apart again.
    #[track_caller]
    fn assert_split(replies: &[&str], separator: &str) {
        let input = replies.join(separator);
        let mut lines = input.lines().map(str::to_owned);
        let mut framing = Replies::default();
        let split: Vec<_> = iter::from_fn(|| framing.next(|| Ok(lines.next())).ok()).collect();
        assert_eq!(split, replies);
    }

    #[test]
    fn actions_and_json_need_no_empty_line() {
        let replies = [
            "click Increment",
            "Updates the info text: Hello",
            r#"{"action": "END"}"#,
            r#"{"action": oops}"#,
            "{\n\"action\": \"END\"\n}",
            "```json\n{}\n```",
            "END",
        ];
        assert_split(&replies, "\n");
        assert_split(&replies, "\r\n\r\n");
    }

    #[test]
    fn sections_and_broken_json_run_to_an_empty_line() {
        let replies = [
            "Perception: 0\n!!! It went down\nAction: click Increment\nExpectation: 1",
            "Bugs: It is slow\nAction: END",
            "!!! Still wrong\nclick Increment",
            "**Perception:** 0\n\nTasking: stop\n\nAction:\nEND",
            "{\n\"action\": oops\n}",
            "END",
        ];
        assert_split(&replies, "\n\n");
    }

    #[test]
    fn sections_without_an_action_end_at_two_empty_lines() {
        assert_split(&["Perception: 0", "END"], "\n\n\n");
    }

    #[test]
    fn a_heading_after_the_action_opens_the_next_reply() {
        assert_split(&["Action: a", "Perception: b\nAction: c", "{}"], "\n");
    }

    #[test]
    fn a_whole_reply_is_taken_without_reading_on() {
        let mut typed = Some("END".to_owned());
        let reply = Replies::default().next(|| Ok(Some(typed.take().expect("read too far"))));
        assert_eq!(reply.unwrap(), "END");
    }

    #[test]
    fn the_end_of_input_is_an_error() {
        let reply = Replies::default().next(|| Ok(None));
        assert!(matches!(reply, Err(Error::EndOfInput)));
    }
}
