//! The app panicked, was killed, or exited with an error status.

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
                found.add(Sighting {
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
/// A string is data if it has been typed or shown, and otherwise the text of an error.
fn reason(message: &str, step: &Transition<'_>) -> String {
    let shown = step.before.nodes().iter().flat_map(Node::shown);
    let mut known: Vec<&str> = step.typed().chain(shown).map(str::trim).collect();
    known.sort_by_key(|text| usize::MAX - text.len());

    let without_data = DATA.replace_all(message, |data: &Captures<'_>| {
        let is_known = |string: &str| {
            let start = string.split('\\').next().unwrap_or_default().trim();
            known.iter().any(|text| {
                text.contains(start) || text.len() >= SHORTEST_NAME && string.ends_with(text)
            })
        };
        data.get(1)
            .map(|string| string.as_str())
            .filter(|string| !is_known(string))
            .unwrap_or_default()
            .to_owned()
    });
    // What has no quotes around it mostly ends the message, as in `no such task: Milk`.
    let end = known.iter().find_map(|text| {
        without_data
            .trim_end()
            .strip_suffix(text)
            .filter(|start| !text.is_empty() && start.ends_with(' '))
    });
    end.unwrap_or(&without_data).chars().filter(|c| c.is_alphabetic()).collect()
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
