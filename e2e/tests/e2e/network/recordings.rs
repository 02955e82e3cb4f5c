//! `--save-har` and `--har`.

use std::fs;

use e2e::driver;
use serde_json::json;

use super::servers::Server;
use super::{SERVER, act, on, project};

#[test]
fn a_recording_is_valid_has_no_credentials_and_replays_with_no_server() {
    let (folder, server) = (project(&[]), Server::start(""));
    let steps = [
        "type #item $PIN",
        r#"click "Add""#,
        r#"type #item "Milk""#,
        r#"click "Add""#,
        r#"expect text "Milk""#,
    ];
    let command = || {
        let flags = ["--secret", "PIN", "--env", "TOKEN=made-up-token-2"];
        act(&steps).args(flags).env("PIN", "made-up-pin-3").within(&folder)
    };
    let url = server.url();
    on(command().args([&server.flag(), "--save-har", "list.har"]), "ureq", &url).assert_code(0);
    drop(server);

    let text = fs::read_to_string(folder.path().join("list.har")).unwrap();
    assert!(!text.contains("made-up") && text.contains("$PIN"), "{text}");
    let har::Spec::V1_2(log) = har::from_str(&text).unwrap().log else { panic!("{text}") };
    assert_eq!(log.entries.len(), 5);

    on(command().args(["--har", "list.har"]), "async", &url).assert_code(0);
}

#[test]
fn a_large_body_is_stored_beside_the_recording() {
    let folder = project(&[]);
    fs::File::create(folder.path().join("large")).unwrap().set_len(3_000_000).unwrap();
    let check = r#"expect text "3000000 bytes""#;
    let record = act(&[r#"respond "GET *" 200 file "large""#, check]).args(["--save-har", "a.har"]);
    on(record.within(&folder), "ureq", SERVER).assert_code(0);

    assert!(folder.path().join("a.har").metadata().unwrap().len() < 10_000);
    on(act(&[check]).args(["--har", "a.har"]).within(&folder), "ureq", SERVER).assert_code(0);
}

#[test]
fn a_file_as_a_browser_saves_it_is_read() {
    let entry = |url: &str, response| json!({ "request": { "method": "GET", "url": url }, "response": response });
    let headers = [(":status", "200"), ("content-encoding", "br"), ("content-length", "9")];
    let entries = [
        entry("data:image/png;base64,AAAA", json!({ "status": 200 })),
        entry("https://api.example.org/items", json!({ "status": 0, "content": { "size": 0 } })),
        entry(
            "https://api.example.org/items",
            json!({
                "status": 304,
                "headers": headers.map(|(name, value)| json!({ "name": name, "value": value })),
                "content": { "size": 16, "encoding": "base64", "text": "W3sibmFtZSI6IlRlYSJ9XQ==" },
            }),
        ),
    ];
    let har =
        format!("\u{feff}{:#}", json!({ "log": { "entries": entries } })).replace('\n', "\r\n");
    let folder = project(&[("a.har", &har)]);

    let run = on(driver(["look", "--har", "a.har"]).within(&folder), "async", SERVER);
    run.assert_stdout_has(r#"text "Tea""#);
}

#[test]
fn a_run_that_gets_no_reply_leaves_a_recording_as_it_is() {
    let folder = project(&[("a.har", "earlier")]);
    on(driver(["look", "--save-har", "a.har"]).within(&folder), "async", SERVER).assert_code(0);
    assert_eq!(fs::read_to_string(folder.path().join("a.har")).unwrap(), "earlier");
}
