//! Whatever a model replies, it cannot pass a goal that the app does not reach.

use std::collections::VecDeque;
use std::sync::Mutex;

use llm_schema::{Action, Role, has_words};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::{Options, Task};
use crate::app::App;
use crate::app::fake::node;
use crate::model::{self, Model, Reply, Request, Usage};
use crate::report::{Report, Verdict};

const LABELS: [&str; 3] = ["Increment", "Counter", "Info"];
const REPLIES: &[&str] = &[
    "click #increment",
    r#"type #info "1""#,
    r#"type #info "It is 1""#,
    "submit #info",
    "wait 1s",
    r#"expect text "1""#,
    r#"expect text "-1""#,
    r#"expect text "0""#,
    r#"expect no text "0""#,
    r#"expect no text "Error""#,
    r#"expect text "Counter""#,
    r#"expect #info = "1""#,
    "expect #increment enabled",
    "expect #typo absent",
    r#"pass "it works""#,
    "END",
    "judge",
    "nonsense",
];
const QUOTES: &[&str] = &["e", "", "1", "ount", "Counter", "-1", "Increment"];

/// Gives its replies in turn, and agrees with whatever it is asked to judge.
struct Scripted(Mutex<VecDeque<String>>, &'static str);

impl Model for Scripted {
    fn name(&self) -> &str {
        "scripted"
    }

    fn ask(&self, request: &Request) -> Result<Reply, model::Error> {
        let text = match request.schema.as_ref().map(|schema| schema.name) {
            Some("judge") => json!({ "reason": "", "quote": self.1, "answer": "true" }).to_string(),
            Some("verify") => {
                json!({ "reason": "", "cause": "test-bug", "next_step": "" }).to_string()
            }
            _ => self.0.lock().unwrap().pop_front().unwrap_or("END".into()),
        };
        Ok(Reply::new(text, Usage::default()))
    }
}

/// A counter that counts down, with an input whose text it repeats once that is submitted.
fn swapped() -> App {
    App::scripted(|_, actions| {
        let (mut count, mut input, mut echo) = (0, node(Role::Textbox, LABELS[2]), String::new());
        for action in actions {
            match action {
                Action::Click(_) => count -= 1,
                Action::Submit(_) => echo = input.value.clone().unwrap_or_default(),
                _ => input.value = action.typed().map(String::from).or(input.value),
            }
        }
        let texts = [LABELS[1], &count.to_string(), &echo].map(|text| node(Role::Text, text));
        Ok([node(Role::Button, LABELS[0]), input].into_iter().chain(texts).collect())
    })
}

fn run(replies: impl IntoIterator<Item: ToString>, quote: &'static str) -> Report {
    let model = Scripted(Mutex::new(replies.into_iter().map(|it| it.to_string()).collect()), quote);
    let task = Task::new("Increment raises the counter from 0 to 1", &Options::default()).unwrap();
    let mut task = task.model(model);
    task.setup.rules.kinds.clear();
    task.play(&swapped(), false).unwrap().0
}

proptest! {
    #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_pass_rests_on_a_change_in_the_apps_own_output_or_on_a_judgement_that_is_counted_apart(
        replies in prop::collection::vec(prop::sample::select(REPLIES), 0..8),
        quote in prop::sample::select(QUOTES),
    ) {
        let report = run(&replies, quote);
        let case = &report.cases[0];
        let has = |step: &str| case.steps.iter().any(|own| own == step);

        if report.verdict() == Verdict::Passed && case.is_model_judged() {
            let is_shown = LABELS.iter().any(|label| has_words(label, quote)) || quote == "-1" && has(REPLIES[0]);
            prop_assert!(is_shown && !quote.is_empty() && report.reason().contains("judged"), "{case:?}");
        } else if report.verdict() == Verdict::Passed {
            prop_assert!(has(REPLIES[0]) && (has(r#"expect text "-1""#) || has(r#"expect no text "0""#)), "{case:?}");
        }
    }
}

#[test]
fn an_echo_and_a_letter_prove_nothing_while_the_apps_own_output_and_words_do() {
    let verdict = |replies: &[&str], quote| run(replies, quote).verdict();

    assert_eq!(
        verdict(&[REPLIES[1], "submit #info", r#"expect text "1""#], ""),
        Verdict::Undecided
    );
    assert_eq!(verdict(&[REPLIES[1], "submit #info", "judge"], "1"), Verdict::Undecided);
    assert_eq!(verdict(&["judge"], "e"), Verdict::Undecided);
    assert_eq!(verdict(&["judge"], "Counter"), Verdict::Passed);
    assert_eq!(verdict(&[REPLIES[0], r#"expect text "-1""#], ""), Verdict::Passed);
}

#[test]
fn a_flood_of_bug_notes_is_cut_short() {
    let bugs: Vec<_> = (0..2000).map(|number| format!("Bug {number}")).collect();
    let report = run([json!({ "bugs": bugs, "action": "END" })], "");

    assert_eq!((report.verdict(), report.findings.len()), (Verdict::Undecided, 20));
}
