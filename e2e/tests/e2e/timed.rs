//! An exploration that goes by time, is interrupted, and has much to tell.

use std::fs;

use e2e::driver;
use llm_driver::report::Report;
use serde_json::Value;
use tempfile::TempDir;

#[test]
fn a_run_that_has_used_up_its_time_is_complete() {
    let project = TempDir::new().unwrap();
    fs::write(project.path().join("llm-driver.toml"), "time = '8s'").unwrap();
    driver(["explore", "--out", "out"]).within(project.path()).counter().run().assert_code(0);

    assert!(!Report::read(&project.path().join("out")).unwrap().partial);
}

#[cfg(unix)]
#[test]
fn a_crash_is_printed_while_the_search_goes_on_and_a_signal_leaves_only_the_reports() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    use llm_driver::report::Kind;

    let (out, temporary) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let explore = driver(["explore", "--time", "60m", "--out"]).arg(out.path());
    let explore = explore.env("TMPDIR", temporary.path()).app("fixtures").arg("toolbar");
    let mut run = explore.into_command().stderr(Stdio::piped()).spawn().unwrap();

    let mut lines = BufReader::new(run.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("crash, blocker, confirmed by a replay")));
    assert!(Command::new("kill").arg(run.id().to_string()).status().unwrap().success());
    run.wait().unwrap();

    let report = Report::read(out.path()).unwrap();
    let crash = report.findings.iter().find(|finding| finding.kind == Kind::Crash).unwrap();
    assert!(report.partial && crash.confirmed, "{report:?}");
    assert!(out.path().join(crash.trace.as_ref().unwrap()).is_file());
    assert_eq!(fs::read_dir(temporary.path()).unwrap().count(), 0);
}

#[test]
fn blemishes_with_one_cause_are_one_finding_and_take_a_line_beside_a_crash() {
    let out = TempDir::new().unwrap();
    let explore = driver(["explore", "--steps", "10", "--out"]).arg(out.path());
    let run = explore.app("fixtures").arg("toolbar").run();

    (run.assert_code(1).assert_stdout_has("› click #export"))
        .assert_stdout_has("1 unlabelled note on 4 widgets")
        .assert_stdout_has("1 low-contrast note on 3 widgets");

    let written = fs::read(out.path().join("report.json")).unwrap();
    let written: Value = serde_json::from_slice(&written).unwrap();
    assert_eq!(written["findings"].as_array().unwrap().len(), 3, "{run}");
    assert_eq!(Report::read(out.path()).unwrap().findings.len(), 8);
}
