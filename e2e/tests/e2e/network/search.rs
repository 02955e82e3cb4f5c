//! What `explore` makes of bad replies, and `diff` of other requests.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use e2e::{Invocation, binary, driver};
use llm_driver::report::{Finding, Kind, Report};
use serde_json::json;
use tempfile::TempDir;

use super::servers::{LIST, service};
use super::{SERVER, project};

/// A project with `good.har`, in which each of `urls` has got this `body`.
fn recorded(urls: &[&str], body: &str) -> TempDir {
    let entry = |url| {
        let response = json!({ "status": 200, "content": { "text": body } });
        json!({ "request": { "method": "GET", "url": url }, "response": response })
    };
    let har = json!({ "log": { "entries": Vec::from_iter(urls.iter().map(entry)) } });
    project(&[("good.har", &har.to_string())])
}

fn explore(folder: &TempDir, steps: &str) -> Invocation {
    driver(["explore", "--out", "out", "--steps", steps]).within(folder)
}

#[track_caller]
fn proof(folder: &TempDir, kind: Kind) -> Finding {
    let findings = Report::read(&folder.path().join("out")).unwrap().findings;
    let found = findings.iter().find(|finding| finding.confirmed && finding.kind == kind);
    found.unwrap_or_else(|| panic!("no {kind} in {findings:#?}")).clone()
}

/// Replays the trace of `finding` in a folder that has no recording and no service.
fn replay(folder: &TempDir, finding: &Finding) -> (TempDir, Invocation) {
    let trace = fs::read_to_string(folder.path().join("out").join(finding.trace.as_ref().unwrap()));
    let elsewhere = project(&[("bug.trace", &trace.unwrap())]);
    let replay = driver(["replay", "bug.trace"]).within(&elsewhere);
    (elsewhere, replay)
}

#[test]
fn an_app_that_exits_on_a_refusal_is_found_from_good_replies() {
    let urls = ["north", "south", "west"].map(|path| format!("http://127.0.0.1:8123/{path}"));
    let folder = recorded(&urls.each_ref().map(String::as_str), "GOLD 12.5\nTIN 3\n");
    let run = |command: Invocation, bug: &[&str]| {
        command.args(["--env", "DEEP_PORT=8123"]).args(bug).app("deep").arg("blocked_region").run()
    };
    let search = || explore(&folder, "300").args(["--har", "good.har"]);

    run(search(), &[]).assert_code(0);
    run(search(), &["--env", "BUG=1"]).assert_code(1);

    let (_elsewhere, replay) = replay(&folder, &proof(&folder, Kind::Crash));
    run(replay, &["--env", "BUG=1"]).assert_code(1).assert_stdout_has("status 1");
}

#[test]
fn a_field_is_left_out_of_what_a_service_has_said() {
    let folder = project(&[("list.py", LIST), ("llm-driver.toml", &service(5232))]);
    let app = ["async", "http://localhost:5232", "trusting"];
    explore(&folder, "300").app("online").args(app).run().assert_code(1);

    let (_elsewhere, replay) = replay(&folder, &proof(&folder, Kind::Crash));
    replay.app("online").run().assert_code(1).assert_stdout_has("an item has no name");
}

#[test]
fn an_app_may_show_an_error_but_not_lose_what_it_has_saved() {
    let folder = recorded(&["https://api.example.org/items"], r#"[{"name": "Tea"}]"#);
    let search = || {
        explore(&folder, "200").args(["--har", "good.har"]).app("online").args(["async", SERVER])
    };

    search().run().assert_code(0);
    search().arg("forgetful").run().assert_code(1);
    assert!(proof(&folder, Kind::LostOnError).title.contains("gone from the app's files"));
}

#[test]
fn a_request_that_has_changed_is_a_difference() {
    let folder = recorded(&["https://api.example.org/items"], "[]");
    let base = folder.path().join("base");
    fs::write(&base, format!("#!/bin/sh\nexec {} \"$@\" renamed", binary("online").display()))
        .unwrap();
    fs::set_permissions(&base, fs::Permissions::from_mode(0o755)).unwrap();

    let flags =
        ["diff", "--base-program", "base", "--har", "good.har", "--steps", "80", "--out", "out"];
    let run = driver(flags).within(&folder).app("online").args(["async", SERVER]).run();
    run.assert_code(0).assert_stdout_has("1 difference");
    run.assert_stdout_has(r#"the request "POST https://api.example.org/items" has changed"#);
}
