//! Bugs that users of real iced apps reported, each rebuilt as a small app.

use std::fs;

use e2e::{Invocation, Run, driver, workspace};
use llm_driver::report::{Finding, Kind, Report};
use serde::Deserialize;
use tempfile::TempDir;

/// An entry of `examples/field/cases.json`.
#[derive(Deserialize)]
struct Case {
    name: String,
    oracle: Oracle,
    /// The kinds of finding that describe its bug rightly.
    kinds: Vec<Kind>,
    /// How many steps the explorer gets to find it.
    explore: Option<u32>,
    /// Actions and checks that fail with the bug. A fault of layout may have none.
    steps: Vec<String>,
}

/// What it takes to tell that the app is at fault.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Oracle {
    Rule,
    Relation,
    /// Knowing what the app is for.
    Sense,
}

fn cases() -> Vec<Case> {
    let text = fs::read_to_string(workspace().join("examples/field/cases.json")).unwrap();
    serde_json::from_str(&text).unwrap()
}

impl Case {
    fn run(&self, command: Invocation, is_faulty: bool) -> Run {
        let bug = ["--env", "BUG=1"].into_iter().filter(|_| is_faulty);
        command.args(bug).app("field").arg(&self.name).run()
    }

    fn assert_is_found_only_with_its_bug(&self) {
        let (name, out) = (&self.name, TempDir::new().unwrap());
        let steps = self.explore.unwrap_or_else(|| panic!("{name} lacks `explore`")).to_string();
        let explore =
            || driver(["explore", "--seed", "0", "--steps", &steps, "--out"]).arg(out.path());

        let mended = self.run(explore(), false);
        assert_eq!(mended.code, Some(0), "the mended {name} does not pass\n{mended}");

        let faulty = self.run(explore(), true);
        let is_right = |finding: &Finding| {
            (finding.confirmed || finding.lead) && self.kinds.contains(&finding.kind)
        };
        let findings = Report::read(out.path()).unwrap().findings;
        assert!(findings.iter().any(is_right), "{name} shows none of {:?}\n{faulty}", self.kinds);
    }
}

#[test]
fn the_steps_of_a_case_fail_with_its_bug_and_hold_without_it() {
    for case in cases() {
        if case.steps.is_empty() {
            assert!(case.oracle != Oracle::Sense, "nothing would test {}", case.name);
            continue;
        }
        case.run(driver(["do"]).args(&case.steps), false).assert_code(0);
        case.run(driver(["do"]).args(&case.steps), true).assert_code(1);
    }
}

#[test]
fn the_explorer_finds_each_bug_that_a_rule_can_see_and_passes_the_mended_app() {
    let cases = cases().into_iter().filter(|case| case.oracle == Oracle::Rule);
    cases.for_each(|case| case.assert_is_found_only_with_its_bug());
}

#[test]
fn the_explorer_finds_each_bug_that_a_relation_can_see_and_passes_the_mended_app() {
    let cases = cases().into_iter().filter(|case| case.oracle == Oracle::Relation);
    cases.for_each(|case| case.assert_is_found_only_with_its_bug());
}
