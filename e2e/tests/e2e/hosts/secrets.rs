//! Secure values and declared secrets stay within the app.

use std::fs;

use e2e::{Host, driver, on_both_hosts};
use llm_driver::Format;
use serde_json::json;

use super::start;

on_both_hosts!(no_beginning_of_a_secure_value_is_shown);

/// Its first letter is in no other text, so every beginning of it can be searched for at once.
const PASSWORD: &str = "Ωmeg\"a";
const KEY: &str = "zq7-tuvwx";

fn no_beginning_of_a_secure_value_is_shown(host: Host) {
    let mut login = start(host, "login");
    let typed = login.run(&format!("type #password {PASSWORD:?}"));
    assert_eq!(typed.messages, [r#"EditPassword("••••")"#; 6]);

    let shown = [
        typed.to_string(),
        login.run("press backspace").to_string(),
        login.text(Format::Outline),
        login.text(Format::Classic),
        login.text(Format::Json),
        login.state().unwrap().to_string(),
        login.attempt("click #send").to_string(),
    ];
    for text in shown {
        assert!(!text.contains('Ω'), "{text}");
    }
}

#[test]
fn a_secret_is_in_no_output_prompt_transcript_or_report() {
    let out = tempfile::tempdir().unwrap();
    let replies = "type #key $KEY\npress backspace\ntype #password $KEY\nclick #send\n";
    let run = driver(["task", "Log in", "--model", "manual", "--secret", "KEY", "--out"])
        .arg(out.path())
        .env("KEY", KEY)
        .stdin(replies)
        .app("fixtures")
        .arg("login")
        .run();

    // Erasing its last letter must not bring the rest of it to light.
    let beginning = &KEY[..4];
    run.assert_code(1).assert_stderr_has("Using $KEY").assert_lacks(beginning);

    let read = |path| fs::read_to_string(path).unwrap();
    let report: serde_json::Value =
        serde_json::from_str(&read(out.path().join("report.json"))).unwrap();
    assert_eq!(report["findings"][0]["steps"], json!(["click #send"]));
    assert!(read(out.path().join("transcript.txt")).contains("cannot send"));

    let files = fs::read_dir(out.path()).unwrap().map(|entry| entry.unwrap().path());
    for text in files.filter(|path| path.is_file()).map(read) {
        assert!(!text.contains(beginning), "{text}");
    }
}
