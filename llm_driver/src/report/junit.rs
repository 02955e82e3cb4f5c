//! `junit.xml`, with one test for each case.

use std::time::Duration;

use quick_junit::{NonSuccessKind, SerializeError, TestCase, TestCaseStatus, TestSuite};

use super::{Case, Report, Verdict};
use crate::text::escape_controls;

const NAME: &str = "llm-driver";

pub(super) fn render(report: &Report) -> Result<String, SerializeError> {
    let mut suite = TestSuite::new(NAME);
    suite
        .add_test_cases(report.cases.iter().map(|case| test(case, report)))
        .set_time(time(report.stats.seconds));

    let mut junit = quick_junit::Report::new(NAME);
    junit.add_test_suite(suite).set_time(time(report.stats.seconds));
    junit.to_string()
}

fn test(case: &Case, report: &Report) -> TestCase {
    // An undecided case is an error and not a skip, which most tools would show as green.
    let mut status = match case.status {
        Verdict::Passed => TestCaseStatus::success(),
        Verdict::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Verdict::Undecided => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    status.set_type(case.status.to_string()).set_message(escape_controls(&case.reason));
    if case.status != Verdict::Passed {
        status.set_description(escape_controls(&description(case, report)));
    }

    let file = case.source.as_deref().and_then(|source| source.rsplit_once(':'));
    let mut test = TestCase::new(escape_controls(&case.name), status);
    test.set_classname(escape_controls(file.map_or(NAME, |(file, _)| file)));
    if let Some((file, line)) = file {
        test.extra
            .extend([("file".into(), escape_controls(file).into()), ("line".into(), line.into())]);
    }
    if let Some(stats) = &case.stats {
        test.set_time(time(stats.seconds));
    }
    if !case.recoveries.is_empty() {
        test.set_system_out(escape_controls(&case.recoveries.join("\n")));
    }
    test
}

/// The reason, and each finding with its steps. Some tools show only this, and not the message.
fn description(case: &Case, report: &Report) -> String {
    let mut parts = vec![case.reason.clone()];
    for finding in report.findings.iter().filter(|it| it.is_from(case) && it.fails(report.fail_on))
    {
        let place = finding.source.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
        parts.push(format!(
            "{}: {}{place}\n{}",
            finding.kind,
            finding.title,
            finding.steps.join("\n")
        ));
    }
    if parts.len() == 1 {
        parts.push(case.steps.join("\n"));
    }
    parts.join("\n\n").trim_end().to_owned()
}

fn time(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}
