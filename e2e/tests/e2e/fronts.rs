//! The same steps get the same verdict, whichever way they are given.

use std::io::{BufRead, BufReader, Write};
use std::panic;
use std::process::Stdio;

use e2e::{Host, Invocation, driver};
use llm_driver::TestApp;
use serde_json::{Value, json};

use crate::scenarios::Project;

/// A fixture, the exit status that all must agree on, and the steps.
const CASES: &[(&str, i32, &[&str])] = &[
    ("till", 0, &["click #add-tea", r#"expect text "Total: 3""#]),
    ("till", 1, &["click #add-tea", r#"expect text "Total: 4""#]),
    ("till", 2, &["expect #add-tea checked"]),
    ("till", 2, &["expect #typo absent"]),
    ("till", 0, &[r#"expect text "Day""#, "close"]),
    ("till", 1, &["close", r#"expect text "Day""#]),
    ("chores", 1, &["click #save", r#"expect no text "Error""#]),
    ("chores", 1, &[r#"expect text "Milk""#, "click #sync"]),
    ("endings", 1, &["click #exit"]),
];

#[test]
fn every_front_gives_the_same_verdict() {
    for &(fixture, expected, steps) in CASES {
        let project = Project::new(
            &steps.iter().fold("## A\n".to_owned(), |all, it| format!("{all}- `{it}`\n")),
        );
        project.write("a.trace", &format!("llm-driver trace 1\n{}", steps.join("\n")));
        let command = |args: &[&str]| {
            driver(args).within(project.path("")).env("XDG_RUNTIME_DIR", project.path(""))
        };
        let with_app = |args: &[&str]| command(args).app("fixtures").arg(fixture);
        let code = |command: Invocation| command.run().code.unwrap();
        let act = [&["do"], steps].concat();

        code(with_app(&["start"]));
        let shell = code(command(&act));
        code(command(&["stop"]));

        let mut codes = vec![
            ("do", code(with_app(&act))),
            ("task", code(with_app(&["task", &steps.join("\n")]))),
            ("test", code(with_app(&["test", "till.md"]))),
            ("replay", code(with_app(&["replay", "a.trace"]))),
            ("shell", shell),
            ("mcp", mcp(with_app(&["mcp"]), steps)),
            ("TestApp", test_app(fixture, steps)),
        ];
        // An opening that closes the app leaves nothing to explore.
        if expected != 0 || !steps.contains(&"close") {
            codes.push((
                "explore",
                code(with_app(&["explore", "--steps", "4", "--from", "a.trace"])),
            ));
        }
        assert!(codes.iter().all(|(_, code)| *code == expected), "{steps:?}: {codes:?}");
    }
}

fn status(verdict: &str) -> i32 {
    if verdict.lines().any(|line| line.starts_with("failed: ")) { 1 } else { 2 }
}

fn test_app(fixture: &str, steps: &[&str]) -> i32 {
    let played = panic::catch_unwind(|| {
        let mut app = TestApp::start(&Host::Headless.app(&format!("fixtures {fixture}")));
        for step in steps {
            app.act(step);
        }
    });
    played.map_or_else(|panic| status(panic.downcast_ref::<String>().unwrap()), |()| 0)
}

fn mcp(command: Invocation, steps: &[&str]) -> i32 {
    let mut server = command.into_command().stdin(Stdio::piped()).spawn().unwrap();
    let client = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } });
    let call = json!({ "name": "act", "arguments": { "actions": steps } });
    for message in [
        json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client }),
        json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }),
        json!({ "jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call }),
    ] {
        writeln!(server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    let reply = BufReader::new(server.stdout.as_mut().unwrap()).lines().nth(1).unwrap().unwrap();
    server.wait().unwrap();
    let result = &serde_json::from_str::<Value>(&reply).unwrap()["result"];
    if result["isError"] == true {
        status(result["content"][0]["text"].as_str().unwrap())
    } else {
        0
    }
}
