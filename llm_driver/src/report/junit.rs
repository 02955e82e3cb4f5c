//! `junit.xml`, with one test for each case.

use std::iter;
use std::time::Duration;

use quick_junit::{NonSuccessKind, SerializeError, TestCase, TestCaseStatus, TestSuite};

use super::finding::Standing;
use super::{Case, Finding, Report, Unchecked, Verdict};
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
    if let remarks @ [_, ..] = &remarks(case, report)[..] {
        test.set_system_out(escape_controls(&remarks.join("\n")));
    }
    test
}

/// The reason, and each finding with its steps. Some tools show only this, and not the message.
fn description(case: &Case, report: &Report) -> String {
    let bugs = report.findings.iter().filter(|finding| report.is_failed_by(case, finding));
    let mut parts: Vec<_> = iter::once(case.reason.clone()).chain(bugs.map(describe)).collect();
    if parts.len() == 1 {
        parts.push(case.steps.join("\n"));
    }
    parts.join("\n\n").trim_end().to_owned()
}

/// What a reader should know of a case, though it fails nothing.
fn remarks(case: &Case, report: &Report) -> Vec<String> {
    let unchecked = Unchecked::lines([case]).into_iter().map(|line| format!("not checked: {line}"));
    let is_its_lead = |found: &&Finding| found.is_from(case) && found.standing() == Standing::Lead;
    let leads = report.findings.iter().filter(is_its_lead);
    let leads = leads.map(|lead| format!("lead: {}\n", describe(lead)));

    case.recoveries.iter().cloned().chain(unchecked).chain(leads).collect()
}

fn describe(finding: &Finding) -> String {
    let Finding { kind, title, source, steps, trace, .. } = finding;
    let place = source.as_ref().map(|source| format!(" ({source})")).unwrap_or_default();

    let mut lines = vec![format!("{kind}: {title}{place}")];
    lines.extend_from_slice(steps);
    lines.extend(finding.warning().map(String::from));
    lines.extend(trace.iter().map(|trace| format!("trace: {trace}")));
    lines.join("\n")
}

fn time(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}
