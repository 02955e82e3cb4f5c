//! `junit.xml`, with one test for each case.

use std::time::Duration;

use quick_junit::{NonSuccessKind, SerializeError, TestCase, TestCaseStatus, TestSuite};

use super::{Case, Report, Verdict};
use crate::text::escape_controls;

const NAME: &str = "llm-driver";

pub(super) fn render(report: &Report) -> Result<String, SerializeError> {
    let mut suite = TestSuite::new(NAME);
    suite.add_test_cases(report.cases.iter().map(test)).set_time(time(report.stats.seconds));

    let mut junit = quick_junit::Report::new(NAME);
    junit.add_test_suite(suite).set_time(time(report.stats.seconds));
    junit.to_string()
}

fn test(case: &Case) -> TestCase {
    // An undecided case is an error and not a skip, which most tools would show as green.
    let mut status = match case.status {
        Verdict::Passed => TestCaseStatus::success(),
        Verdict::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Verdict::Undecided => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    status.set_type(case.status.to_string()).set_message(escape_controls(&case.reason));
    if case.status != Verdict::Passed {
        status.set_description(escape_controls(&case.steps.join("\n")));
    }

    let file = case.source.as_deref().and_then(|source| source.rsplit_once(':'));
    let mut test = TestCase::new(escape_controls(&case.name), status);
    test.set_classname(escape_controls(file.map_or(NAME, |(file, _)| file)));
    if let Some(stats) = &case.stats {
        test.set_time(time(stats.seconds));
    }
    if !case.recoveries.is_empty() {
        test.set_system_out(escape_controls(&case.recoveries.join("\n")));
    }
    test
}

fn time(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}
