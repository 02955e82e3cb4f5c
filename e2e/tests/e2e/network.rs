//! Apps that talk to a server. The only servers here are those that the tests start.

mod recordings;
mod search;
mod servers;

use std::fs;

use e2e::{Invocation, Run, binary, driver};
use llm_driver::{App, TestApp};
use tempfile::TempDir;

const SERVER: &str = "https://api.example.org";
const TEA: &str = r#"respond "GET https://api.example.org/items*" 200 "[{\"name\": \"Tea\"}]""#;

/// A folder with these files, for the driver to run in.
fn project(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    crate::project::write(folder.path(), files);
    folder
}

fn on(command: Invocation, client: &str, server: &str) -> Run {
    command.app("online").args([client, server]).run()
}

fn act(actions: &[&str]) -> Invocation {
    driver(["do"]).args(actions)
}

const SCENARIOS: &str = r#"
## Adding an item, also after being offline

- `respond "GET *" 200 file "tea.json"`
- `expect text "Tea"`
- `expect no request "POST *"`
- `type #item "Crème \"brûlée\""`
- `offline`
- `click "Add"`
- `expect text "Unreachable"`
- `expect no request "POST *"`
- `online`
- `respond "POST */items" 201`
- `respond "GET */items" 200 "[{\"name\": \"Pudding\"}]"`
- `click "Add"`
- `expect text "Crème \"brûlée\"" in request "POST */items"`
- `expect no text "Milk" in request "POST */items"`
- `expect text "Pudding"`

## Bad replies

- `respond "GET *" 503 "Busy"`
- `expect text "Error 503"`
- `respond "GET *" 200 "[{" drop`
- `click "Refresh"`
- `expect text "Unreachable"`
- `respond "GET *" timeout`
- `click "Refresh"`
- `wait 25s`
- `expect text "Loading"`
- `wait 6s`
- `expect text "Timed out"`
"#;

#[track_caller]
fn assert_passes_the_scenarios(clients: &[&str]) {
    let files = [("scenarios/list.md", SCENARIOS), ("scenarios/tea.json", r#"[{"name": "Tea"}]"#)];
    let folder = project(&files);
    for client in clients {
        for server in [SERVER, "http://api.example.org:8080", "https://localhost:8443"] {
            on(driver(["test"]).within(&folder), client, server).assert_code(0);
        }
    }
}

#[test]
fn reqwest_is_served() {
    assert_passes_the_scenarios(&["async-rustls", "async-native"]);
}

#[test]
fn blocking_reqwest_is_served() {
    assert_passes_the_scenarios(&["blocking-rustls", "blocking-native"]);
}

#[test]
fn ureq_is_served() {
    assert_passes_the_scenarios(&["ureq-rustls", "ureq-native"]);
}

#[test]
fn a_client_that_follows_no_proxy_is_served() {
    assert_passes_the_scenarios(&["async-rustls-direct", "ureq-native-direct"]);
}

#[test]
fn an_outcome_tells_what_was_requested_and_what_was_not_answered() {
    let run = on(act(&[TEA, r#"click "Add""#, r#"expect request "POST *""#]), "async", SERVER);
    run.assert_code(0).assert_stderr_has("requested GET https://api.example.org/items: 200");
    run.assert_stdout_has("nothing answered POST https://api.example.org/items");
    run.assert_stdout_has("--allow-host api.example.org")
        .assert_stdout_has(r#"text "Unreachable""#);
}

#[test]
fn a_request_to_this_machine_is_read_if_a_check_asks_for_it() {
    let check = act(&[r#"expect request "GET http://localhost:8080/items""#]);
    on(check, "async", "http://localhost:8080").assert_code(0);
}

#[test]
fn a_failed_check_says_what_was_sent() {
    let post = r#"respond "POST *" 201"#;
    for (check, reason) in [
        (r#"expect request "DELETE *""#, "no such request, but GET https://api.example.org/items"),
        (r#"expect no request "POST *""#, "has sent POST https://api.example.org/items"),
        (r#"expect text "Tea" in request "POST *""#, r#"with "{\"name\":\"Milk\"}""#),
    ] {
        let run =
            on(act(&[TEA, post, r#"type #item "Milk""#, r#"click "Add""#, check]), "ureq", SERVER);
        run.assert_code(1).assert_stdout_has(reason);
    }
}

#[test]
fn a_step_waits_for_a_request_that_no_task_has_sent() {
    let milk = r#"respond "GET *" 200 "[{\"name\": \"Milk\"}]""#;
    let mut app = TestApp::start(&App::program(binary("online")).args(["async", SERVER]));
    app.act(TEA).expect(r#"text "Tea""#).act(milk).act(r#"click "Sync""#);
    assert!(app.to_string().contains("Milk"), "{app}");
}

#[test]
fn a_client_with_roots_of_its_own_is_named_and_proves_no_absence() {
    let run = on(act(&[TEA, r#"expect no request "GET *""#]), "async-pinned", SERVER);
    run.assert_code(2).assert_stderr_has("cannot serve the app's client for api.example.org:443");
    run.assert_stdout_has(r#"text "Unreachable""#);
}

#[test]
fn a_large_body_arrives_whole() {
    let folder = project(&[]);
    fs::File::create(folder.path().join("large")).unwrap().set_len(50_000_000).unwrap();
    let steps = act(&[r#"respond "GET *" 200 file "large""#, r#"expect text "50000000 bytes""#]);
    on(steps.within(&folder), "ureq", SERVER).assert_code(0);
}

#[test]
fn a_mistake_is_told_with_its_place_before_the_app_starts() {
    let missing = r#"respond "GET *" 200 file "none.json""#;
    let folder = project(&[
        ("file.md", &format!("# A\n\n- `offline`\n- `{missing}`\n- `expect text \"a\"`")),
        ("pattern.md", "# A\n\n- `expect request \"api.example.org\"`"),
        ("cut.har", "{\"log\": {\n\"entries\": [\n{\"request\""),
        (
            "odd.har",
            r#"{"log":{"entries":[{"request":{"method":"GET","url":"/a"},"response":{"status":200}}]}}"#,
        ),
    ]);
    for (args, message) in [
        (&["test", "file.md"][..], r#"file.md:4: there is no file "none.json""#),
        (&["test", "pattern.md"], "pattern.md:3"),
        (&["do", "offline", missing], r#"action 2: there is no file "none.json""#),
        (&["do", r#"respond "GET ftp://a" 200"#], "is neither http nor https"),
        (&["look", "--har", "cut.har"], "cut.har:3"),
        (&["look", "--har", "odd.har"], "odd.har: entry 1"),
        (&["look", "--allow-host", "https://a.example.org"], "no scheme"),
    ] {
        let run = driver(args).within(&folder).args(["--", "./no-such-app"]).run();
        run.assert_code(2).assert_stderr_has(message);
    }
}

#[test]
fn a_model_cannot_read_a_file_by_responding_with_it() {
    let folder = project(&[("private.json", r#"[{"name": "Diary"}]"#)]);
    let task = driver(["task", "Look", "--model", "manual"]).within(&folder);
    let run = on(task.stdin("respond \"GET *\" 200 file \"private.json\"\n"), "async", SERVER);
    run.assert_stderr_has("only a person's steps may respond with a file").assert_lacks("Diary");
}
