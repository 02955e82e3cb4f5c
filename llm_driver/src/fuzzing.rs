//! What must hold of each parser for any text. `fuzz/` runs these at length, and the tests briefly.

use llm_schema::Action;

use crate::agent::reply;
use crate::files::scenario::Scenario;
use crate::files::trace::Trace;

/// An action means the same in its usual spelling.
pub fn action(text: &str) {
    if let Ok(action) = text.parse::<Action>() {
        assert_eq!(action.to_string().parse(), Ok(action));
    }
}

/// A reply gives no blank action and no blank note.
pub fn reply(text: &str) {
    let reply = reply::parse(text);
    let mut lines = reply.action.iter().chain(&reply.notes.bugs).chain(&reply.rest);
    assert!(lines.all(|line| !line.is_empty()));
}

/// A trace has the same steps after it is written and read again.
pub fn trace(text: &str) {
    if let Ok(trace) = Trace::parse(text) {
        let written = trace.to_string();
        let again =
            Trace::parse(&written).unwrap_or_else(|mistake| panic!("{mistake:?}\n{written}"));
        assert!(again.steps().map(|step| &step.action).eq(trace.steps().map(|step| &step.action)));
    }
}

/// A mistake in a scenario is on a line that the file has.
pub fn scenario(text: &str) {
    if let Err((line, _)) = Scenario::parse_all(text, "a.md".as_ref()) {
        assert!((1..=text.lines().count().max(1)).contains(&line));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    const PIECES: &str = "\n|\n|\n|\n| | |\"|`|```|## |# |- |1. |[x] |---|<!--|-->|**|{|}|:|,|=|\\|é|“|\t|#a|\
        \"a b\"|$A|3|click |type |expect |text |no |count |order |in |nth |at |wait |tags: |setup: |\
        always: |when: |that |let |aim: button |steps: |judged: |Action: |!!!|{\"actions\": [|]}|<think>|</think>";

    fn text() -> impl Strategy<Value = String> {
        let pieces: Vec<&str> = PIECES.split('|').collect();
        prop::collection::vec(select(pieces), 0..24).prop_map(|pieces| pieces.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 3000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn each_parser_keeps_its_promise_for_any_text(text in text()) {
            super::action(&format!("expect {text}"));
            super::reply(&text);
            super::trace(&format!("llm-driver trace 1\nclick #a\n{text}"));
            super::scenario(&text);
            super::scenario(&format!("## A\n{text}"));
        }
    }
}
