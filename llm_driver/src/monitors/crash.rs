//! The app panicked, was killed, or exited with an error status.

use std::cmp::Reverse;
use std::sync::LazyLock;

use llm_schema::{Ending, Node, Status, quote};
use regex::{Captures, Regex};

use crate::monitor::{About, Monitor, Severity, Sighting, Sightings, Transition};
use crate::text::clip;

/// How many characters of a panic's message a title has room for.
const LONGEST_MESSAGE: usize = 160;
/// A shorter text may be a part of any message by chance.
const SHORTEST_NAME: usize = 3;

/// What may be data in a message: a string, what the standard library quotes, or a struct's fields.
static DATA: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""((?:[^"\\]|\\.)*)"|`[^`]*`?|'[^' ]{1,12}'|\{.*"#).expect("the pattern is valid")
});

#[derive(Default)]
pub struct Crash;

impl Monitor for Crash {
    fn about() -> About {
        About {
            severity: Severity::Blocker,
            has_own_source: true,
            watches_delays: true,
            watches_bad_replies: true,
            ..About::invariant("The app keeps running.")
        }
    }

    fn observe(&mut self, step: &Transition<'_>, found: &mut Sightings) {
        let control = step.outcome.source.as_ref();

        match &step.outcome.status {
            Status::Ended(Ending::Exited { code: 0 } | Ending::Hung { .. }) => {}
            Status::Ended(Ending::Crashed { message, source }) => {
                let line = message.lines().next().unwrap_or_default();
                let title = format!("the app crashed: {}", quote(&clip(line, LONGEST_MESSAGE)));
                let reason = reason(line, step);
                let own = source.as_ref().filter(|source| !source.file.starts_with("/rustc/"));
                let caller = message.lines().last().filter(|last| last.starts_with("called from "));
                found.add(Sighting {
                    which: caller.map(String::from),
                    source: own.or(control).or(source.as_ref()).cloned(),
                    ..Sighting::new((source, &reason), title).about(&reason)
                });
            }
            Status::Ended(ending) => {
                let sighting = Sighting::new(ending.to_string(), ending).about(ending);
                found.add(Sighting { source: control.cloned(), ..sighting });
            }
            _ => {}
        }
    }
}

/// The words of a panic's `message` without its data, as one line may panic for several reasons.
/// A text is data if it has been typed or shown. Any other string is the text of an error.
fn reason(message: &str, step: &Transition<'_>) -> String {
    let typed: Vec<&str> = step.typed().map(str::trim).collect();
    let shown = step.before.nodes().iter().flat_map(Node::shown).map(str::trim);
    let mut known: Vec<&str> =
        typed.iter().copied().chain(shown).filter(|text| !text.is_empty()).collect();
    known.sort_by_key(|text| Reverse(text.len()));

    let is_known = |string: &str| {
        let start = string.split('\\').next().unwrap_or_default().trim();
        known.iter().any(|text| {
            text.contains(start) || text.len() >= SHORTEST_NAME && string.ends_with(text)
        })
    };
    let mut rest = DATA.replace_all(message, |data: &Captures<'_>| {
        let string = data.get(1).map(|string| string.as_str());
        string.filter(|string| !is_known(string)).unwrap_or_default().to_owned()
    });

    // A label may be a word of the message by chance, so it counts only where data mostly stands.
    let start = known
        .iter()
        .find_map(|text| rest.trim_end().strip_suffix(text).filter(|start| start.ends_with(' ')));
    if let Some(start) = start {
        rest = start.to_owned().into();
    }
    for text in typed.iter().filter(|text| text.len() >= SHORTEST_NAME) {
        rest = rest.replace(text, "").into();
    }
    let is_value = |word: &&str| word.contains(|c: char| c.is_numeric() || "/\\$".contains(c));
    rest.split(' ')
        .filter(|word| !is_value(word))
        .flat_map(str::chars)
        .filter(|c| c.is_alphabetic())
        .collect()
}

#[cfg(test)]
mod tests {
    use llm_schema::Source;

    use super::*;
    use crate::monitors::bench::{Bench, input, shows, text};

    fn key(message: &str) -> u64 {
        let bench = Bench::new::<Crash>(|actions| {
            let mut outcome = shows([input("Name", ""), text("Milk"), text("Green tea")]);
            if !actions.is_empty() {
                let (message, source) = (message.into(), Some(Source::new("app.rs", 9)));
                outcome.status = Status::Ended(Ending::Crashed { message, source });
            }
            outcome
        });
        bench.sighting(r#"type #name "éa""#).unwrap().key
    }

    #[test]
    fn messages_that_differ_in_their_data_are_one_crash() {
        for [one, other] in [
            ["the len is 2 but the index is 5", "the len is 0 but the index is 0"],
            ["it is inside 'é' (bytes 0..2) of `éa`", "it is inside '€' (bytes 1..4) of `a€ b`"],
            [
                "on an `Err` value: ParseIntError { kind: Empty }",
                "on an `Err` value: ParseIntError { kind: PosOverflow }",
            ],
            [r#"no price for "Milk" here"#, r#"no price for "éa" here"#],
            ["éa is no number", " is no number"],
            ["/tmp/x1/a.txt is gone: 3fa9", "/tmp/yz/b.csv is gone: 0c1d"],
            ["no such product: Milk", "no such product: Green tea"],
        ] {
            assert_eq!(key(one), key(other), "{one}");
        }
    }

    #[test]
    fn other_reasons_at_one_line_are_other_crashes() {
        assert_ne!(
            key(r#"it works: "there is no printer""#),
            key(r#"it works: "the disk is full""#)
        );
        assert_ne!(key("it works: NoPrinter"), key("it works: DiskFull"));
    }
}
