//! What `--out` leaves, and `llm-driver report`. The page itself is tested in a browser.

use std::fs;
use std::path::Path;

use e2e::{Run, binary, driver};
use serde_json::{Value, json};

use crate::scenarios::Project;

const SCENARIOS: &str = r#"
## Tea
- `click #add-tea`
- `expect text "Total: 3"`
## Manners
- `expect text "Welcome in"`
"#;

/// Runs the scenarios with their reports going to the folder `name`.
fn run_into(project: &Project, name: &str, flags: &[&str], changes: &[&str]) -> Run {
    let test = driver(["test"]).arg(project.path("till.md")).arg("--out").arg(project.path(name));
    test.args(flags).app("fixtures").arg("till").args(changes).run()
}

fn merge(project: &Project, names: &[&str]) -> Run {
    let folders = names.iter().map(|name| project.path(name));
    driver(["report"]).args(folders).arg("--out").arg(project.path("out")).run()
}

fn titles(findings: &Value) -> Vec<&str> {
    findings.as_array().unwrap().iter().map(|it| it["title"].as_str().unwrap()).collect()
}

#[test]
fn every_command_with_out_writes_all_three_reports_and_ends_with_the_pages_path() {
    let project = Project::new(SCENARIOS);
    project.write("a.trace", "llm-driver trace 1\nclick #clear");
    let (scenarios, trace) = (project.path("till.md"), project.path("a.trace"));

    for command in [
        &["do", "click #clear"][..],
        &["task", "click Clear, expect Day"],
        &["explore", "--steps", "10"],
        &["test", scenarios.to_str().unwrap()],
        &["replay", trace.to_str().unwrap()],
    ] {
        let out = project.path(command[0]);
        let run = driver(command).arg("--out").arg(&out).app("fixtures").arg("till").run();
        run.assert_code(0);

        let read = |name| fs::read_to_string(out.join(name)).unwrap();
        assert!(read("report.html").contains("<h1>Passed"), "{command:?}");
        assert!(read("junit.xml").contains(r#"errors="0""#), "{command:?}");
        assert!(command[0] == "do" || run.stdout.ends_with("report.html\n"), "{run}");
    }
}

#[test]
fn a_findings_evidence_has_each_step_and_a_command_that_shows_it_again() {
    let project = Project::new(SCENARIOS);
    project.run(&[], &["overcharging", "a b; $(exit 9)"]).assert_code(1);

    let finding = &project.report()["findings"][0];
    let frames = finding["evidence"]["frames"].as_array().unwrap();
    assert_eq!(frames.iter().map(|it| &it["step"]).collect::<Vec<_>>(), [0, 1, 2]);
    assert_eq!(frames[1]["messages"], json!(["AddTea"]));
    assert!(
        frames.iter().all(|it| project.path("out").join(it["picture"].as_str().unwrap()).is_file())
    );
    assert!(frames[0]["outline"].is_array() && frames[2]["outline"].is_null());

    if cfg!(unix) {
        let trace = project.path("out").join(finding["trace"].as_str().unwrap());
        let (program, app) = (binary("llm-driver").display(), finding["evidence"]["app"].as_str());
        let command = format!("{program} replay {} {}", trace.display(), app.unwrap());
        let output = std::process::Command::new("sh").args(["-c", &command]).output().unwrap();
        Run::from(output).assert_code(1).assert_stdout_has("Total: 4");
    }
}

#[test]
fn shards_merge_with_their_pictures_and_a_missing_one_is_never_green() {
    let project = Project::new(SCENARIOS);
    run_into(&project, "one", &["--shard", "1/2"], &[]).assert_code(0);
    run_into(&project, "two", &["--shard", "2/2"], &[]).assert_code(0);

    merge(&project, &["one", "two"]).assert_code(0).assert_stdout_has("2 of 2 cases passed");
    merge(&project, &["one", "one"]).assert_code(2).assert_stderr_has("given twice");
    merge(&project, &["one", "lost"]).assert_code(2).assert_stdout_has("cannot read");
    merge(&project, &["one"]).assert_code(2).assert_stdout_has("shard 2/2 is missing");
    assert!(project.read("out/junit.xml").contains(r#"errors="1""#));

    run_into(&project, "two", &["--shard", "2/2"], &["rude"]).assert_code(1);
    merge(&project, &["one", "two"]).assert_code(1);
    assert!(project.read("out/report.html").contains("data:image/png"));
}

/// Merges two runs of one failure, once each `edit` has changed that in one of them.
fn merge_edited(project: &Project, edits: [Value; 2]) -> Run {
    for (name, edit) in ["one", "two"].into_iter().zip(edits) {
        run_into(project, name, &[], &["rude"]).assert_code(1);
        let file = format!("{name}/report.json");
        let mut report: Value = serde_json::from_str(&project.read(&file)).unwrap();
        report["cases"][1]["status"] = json!("passed");

        let finding = report["findings"][0].as_object_mut().unwrap();
        finding.extend(edit.as_object().unwrap().clone());
        project.write(&format!("{name}/{}", finding["trace"].as_str().unwrap()), name);
        project.write(&file, &report.to_string());
    }
    merge(project, &["one", "two"])
}

#[test]
fn findings_that_share_only_an_id_stay_apart_with_their_own_files() {
    let project = Project::new(SCENARIOS);
    let note = |title| json!({ "kind": "model-note", "title": title });
    let crash = |title, source| json!({ "kind": "crash", "title": title, "source": source });
    let traces = |edits| {
        merge_edited(&project, edits).assert_code(1);
        let read = |it: &Value| project.read(&format!("out/{}", it["trace"].as_str().unwrap()));
        project.report()["findings"].as_array().unwrap().iter().map(read).collect::<Vec<_>>()
    };

    assert_eq!(traces([note("Line 1 is wrong"), note("Line 2 is wrong")]), ["one", "two"]);
    assert_eq!(traces([crash("index 3", "a.rs:1"), crash("index 4", "a.rs:9")]), ["one", "two"]);
    assert_eq!(traces([crash("index 3", "a.rs:1"), crash("index 4", "a.rs:1")]), ["one"]);
}

#[test]
fn a_merged_finding_is_as_severe_as_its_worst_sighting() {
    let note = |severity| json!({ "kind": "model-note", "severity": severity });
    merge_edited(&Project::new(SCENARIOS), [note("minor"), note("major")]).assert_code(1);
}

#[test]
fn a_comparison_tells_new_from_fixed_and_from_still_there() {
    let project = Project::new(SCENARIOS);
    let out = project.path("out");
    let compared = |changes| {
        project
            .run(&["--compare", out.to_str().unwrap()], changes)
            .assert_stdout_has("earlier run");
        project.report()
    };
    project.run(&[], &["overcharging"]).assert_code(1);

    let report = compared(&["overcharging", "rude", "moved"]);
    assert_eq!(report["comparison"]["still_there"], json!([report["findings"][0]["id"]]));
    assert_eq!(report["comparison"]["new"], json!([report["findings"][1]["id"]]));
    assert_eq!(report["comparison"]["passed_before"], 1);

    let report = compared(&["rude"]);
    assert!(matches!(titles(&report["comparison"]["fixed"])[..], [it] if it.contains("Total: 3")));
}

#[test]
fn a_truncated_or_newer_report_is_refused_and_one_cannot_reach_other_files() {
    let project = Project::new(SCENARIOS);
    run_into(&project, "one", &[], &["rude"]).assert_code(1);
    let json = project.read("one/report.json");

    project.write("one/report.json", &json[..json.len() / 2]);
    merge(&project, &["one"]).assert_code(2).assert_stderr_has("cannot read");
    project.write("one/report.json", &json.replace(r#""format": 1"#, r#""format": 2"#));
    merge(&project, &["one"]).assert_code(2).assert_stderr_has("update llm-driver");

    let mut report: Value = serde_json::from_str(&json).unwrap();
    report["findings"][0]["trace"] = json!("findings/../../till.md");
    report["findings"][0]["id"] = json!("../../till");
    project.write("one/report.json", &report.to_string());
    merge(&project, &["one"]).assert_code(1);
    assert_eq!(project.report()["findings"][0]["trace"], Value::Null);
    assert_eq!(project.report()["findings"][0]["screenshot"], "findings/------till.png");
}

#[test]
fn a_run_that_is_killed_leaves_a_partial_report_of_the_cases_that_had_ended() {
    let project = Project::new(&format!("{SCENARIOS}## Waiting\n- A person takes their time"));
    let test = project.test().args(["--model", "manual"]).app("fixtures").arg("till");
    let mut driver = test.into_command().stdin(std::process::Stdio::piped()).spawn().unwrap();

    let page = project.path("out/report.html");
    let has_two =
        |page: &Path| fs::read_to_string(page).is_ok_and(|it| it.contains("2 of 3 cases"));
    e2e::eventually("two cases are saved", move || {
        while !has_two(&page) {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
    });
    driver.kill().and_then(|()| driver.wait()).unwrap();

    assert_eq!(project.report()["partial"], true);
    assert!(project.read("out/report.html").contains("partial run"));
    assert!(project.read("out/junit.xml").contains(r#"errors="1""#));
}

#[test]
fn an_apps_text_stays_text_in_every_report() {
    let project = Project::new("## Odd\n- `expect no text \"onerror\"`");
    project.run(&[], &["hostile"]).assert_code(1).assert_stdout_has("<img").assert_lacks("\u{1b}");

    for file in ["out/report.html", "out/junit.xml"] {
        let text = project.read(file);
        assert!(text.contains("&lt;img src=x") && !text.contains("<img src=x"), "{file}");
        assert!(!text.contains('\u{1b}'), "{file}");
    }
}

/// The files in `stored/` are never edited, as users have the like of them.
#[test]
fn what_was_stored_in_the_first_formats_still_opens_whole() {
    let stored = e2e::workspace().join("e2e/tests/e2e/stored");
    let json: Value =
        serde_json::from_slice(&fs::read(stored.join("report.json")).unwrap()).unwrap();
    let read = serde_json::to_string(&llm_driver::report::Report::read(&stored).unwrap()).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&read).unwrap(), json);

    let run = |command, file, change| {
        driver([command]).arg(stored.join(file)).app("fixtures").args(["till", change]).run()
    };
    run("test", "till.md", "renamed").assert_code(0).assert_stdout_has("2 of 2 cases passed");
    run("replay", "failure.trace", "overcharging").assert_code(1);
}

#[test]
fn an_exploration_that_the_first_release_stored_opens_and_its_ids_still_count() {
    let stored = e2e::workspace().join("e2e/tests/e2e/stored/explored");
    let json: Value =
        serde_json::from_slice(&fs::read(stored.join("report.json")).unwrap()).unwrap();
    let read = serde_json::to_string(&llm_driver::report::Report::read(&stored).unwrap()).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&read).unwrap(), json);

    let (project, finding) = (Project::new(""), &json["findings"][0]);
    let run = |command: e2e::Invocation| command.app("shop").args(["--bug", "price-unwrap"]).run();
    run(driver(["replay"]).arg(stored.join(finding["trace"].as_str().unwrap()))).assert_code(1);

    let explore = || driver(["explore", "--steps", "300"]).within(project.path(""));
    run(explore().arg("--compare").arg(&stored)).assert_stdout_has("0 new, 0 fixed, 1 still there");
    project.write(
        "llm-driver.toml",
        &format!("[[silence]]\nfinding = {}\nreason = 'known'", finding["id"]),
    );
    run(explore()).assert_code(0);
}

#[test]
fn a_run_touches_only_its_own_files_in_the_out_folder() {
    let project = Project::new(SCENARIOS);
    project.run(&[], &["rude"]).assert_code(1);
    let report = project.read("out/report.json");
    project.write("out/findings/notes.txt", "mine");
    project.write("out/findings/steps/mine.png", "mine");

    project.test().arg("--list").run().assert_code(0);
    assert_eq!(project.read("out/report.json"), report);

    let out = project.path("out");
    let compare = ["--compare", out.to_str().unwrap()];
    project.test().args(compare).args(["--", "./absent"]).run().assert_code(2);
    project.run(&compare, &[]).assert_code(0).assert_stdout_has("1 fixed");
    assert_eq!(
        project.read("out/findings/notes.txt") + &project.read("out/findings/steps/mine.png"),
        "minemine"
    );
}

#[test]
fn shards_of_different_runs_do_not_add_up() {
    let project = Project::new(&format!("{SCENARIOS}## Day\ntags: slow\n- `expect text \"Day\"`"));
    run_into(&project, "one", &["--shard", "1/2", "--skip-tag", "slow"], &[]).assert_code(0);
    run_into(&project, "two", &["--shard", "2/2"], &[]).assert_code(0);

    merge(&project, &["one", "two"]).assert_code(2).assert_stdout_has("other scenarios or filters");
}

#[cfg(unix)]
#[test]
fn what_was_found_is_printed_even_if_the_report_cannot_be_written() {
    let project = Project::new(SCENARIOS);
    fs::create_dir(project.path("out")).unwrap();
    project.write("out/findings", "a file in the folder's place");

    project
        .run(&[], &["rude"])
        .assert_code(1)
        .assert_stdout_has("Welcome in")
        .assert_stderr_has("cannot write");
}

#[cfg(unix)]
#[test]
fn on_a_full_disk_no_older_report_stays_and_the_one_to_compare_with_is_kept() {
    let project = Project::new(SCENARIOS);
    let out = project.path("out");
    let compare = ["--compare", out.to_str().unwrap()];

    for flags in [&[][..], &compare] {
        project.run(&[], &[]).assert_code(0);
        // No file may grow.
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", r#"trap "" XFSZ; ulimit -f 0; exec "$@""#, "sh"]);
        shell.arg(binary("llm-driver")).arg("test").arg(project.path("till.md"));
        shell.arg("--out").arg(&out).args(flags).arg("--").arg(binary("fixtures"));
        Run::from(shell.output().unwrap()).assert_code(2).assert_stderr_has("cannot write");

        for name in ["report.json", "junit.xml", "report.html"] {
            assert!(!out.join(name).exists(), "{name} with {flags:?}");
        }
    }
    project.run(&compare, &[]).assert_stdout_has("where 2 of 2 did");
}

#[test]
fn a_run_or_a_merge_that_cannot_start_leaves_no_older_pass() {
    let project = Project::new(SCENARIOS);
    let (out, absent) = (project.path("out"), project.path("absent"));
    let compared = |folder: &Path| project.test().arg("--compare").arg(folder);

    for failing in [
        compared(&absent).app("fixtures"),
        compared(&out).args(["--", "./absent"]),
        driver(["report"]).arg(&absent).arg("--out").arg(&out),
    ] {
        project.run(&[], &[]).assert_code(0);
        failing.run().assert_code(2);
        let junit = fs::read_to_string(out.join("junit.xml")).unwrap_or_default();
        assert!(!junit.contains(r#"errors="0""#), "{junit}");
    }
}

#[cfg(unix)]
#[test]
fn after_a_signal_the_report_has_each_result_that_the_terminal_showed() {
    use std::io::{BufRead, BufReader};

    let scenarios: String =
        (0..500).map(|n| format!("## S{n}\n- `expect text \"Day\"`\n")).collect();
    let project = Project::new(&scenarios);
    let mut driver = project.test().app("fixtures").arg("till").spawn();
    let mut lines = BufReader::new(driver.stderr.take().unwrap()).lines();

    lines.nth(9).unwrap().unwrap();
    std::process::Command::new("kill").arg(driver.id().to_string()).status().unwrap();
    let shown = 10 + lines.count();
    assert_eq!(driver.wait().unwrap().code(), Some(2));

    let report = llm_driver::report::Report::read(&project.path("out")).unwrap();
    assert!(report.count(llm_driver::report::Verdict::Passed) >= shown);
}

#[test]
fn the_values_of_variables_are_not_stored() {
    let project = Project::new(SCENARIOS);
    project.write("llm-driver.toml", "settings.shop.env.TOKEN = 'from-the-config'");
    project.run(&["--env", "DSN=from-a-flag", "--setting", "shop"], &["rude"]).assert_code(1);

    let trace = format!("out/{}", project.report()["findings"][0]["trace"].as_str().unwrap());
    for text in [project.read("out/report.json"), project.read(&trace)] {
        assert!(text.contains("DSN") && !text.contains("from-"), "{text}");
    }
    let replay = driver(["replay", &trace]).within(project.path(""));
    replay.app("fixtures").run().assert_code(2).assert_stderr_has("--env DSN=");
}
