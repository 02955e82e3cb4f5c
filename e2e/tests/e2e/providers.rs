//! `llm-driver task` against a stand-in for each provider.
//!
//! The stand-in itself checks the path, the key and the shape of every request.

mod faults;
mod library;
mod manual;

use std::fs;

use e2e::stand_in::{KEY, Provider, StandIn, Turn, USAGE};
use e2e::{Invocation, Run};
use serde_json::{Value, json};

const GOAL: &str = "Count up to one";

/// A model that reaches the goal in three replies, after `faults`.
fn counting(provider: Provider, faults: impl IntoIterator<Item = Turn>) -> StandIn {
    let actions = ["click #increment_button", r#"expect text "1""#, r#"pass "It shows 1""#];
    let replies = actions.map(|action| {
        Turn::say(json!({
            "perception": "A counter", "bugs": [], "tasking": "Count",
            "action": action, "expectation": "It shows 1",
        }))
    });
    // Shown when a test fails, to tell which round of its loop did.
    println!("as {provider:?}");
    StandIn::start(provider, faults.into_iter().chain(replies))
}

fn task(model: &StandIn) -> Invocation {
    let task = e2e::driver(["task", GOAL]).args(model.args());
    match model.env() {
        Some((variable, key)) => task.env(variable, key),
        None => task,
    }
}

/// Runs `task` on the counter and returns the report too. Nothing it writes may hold the key.
fn reported(task: Invocation) -> (Run, Value) {
    let out = tempfile::tempdir().unwrap();
    let run = task.arg("--out").arg(out.path()).counter().run();

    run.assert_lacks(KEY);
    let files = fs::read_dir(&out).unwrap().map(|entry| entry.unwrap().path());
    for path in files.filter(|path| path.is_file()) {
        assert!(!String::from_utf8_lossy(&fs::read(&path).unwrap()).contains(KEY), "{path:?}");
    }
    let report = fs::read(out.path().join("report.json")).unwrap_or_else(|_| panic!("{run}"));
    (run, serde_json::from_slice(&report).unwrap())
}

/// The report's token counts after this many replies.
fn tokens(replies: u64) -> Value {
    json!({
        "input": replies * USAGE.input,
        "cached": replies * USAGE.cached,
        "output": replies * USAGE.output,
    })
}

#[test]
fn each_provider_drives_the_counter_and_its_tokens_are_totalled() {
    for provider in Provider::ALL {
        let model = counting(provider, []);
        let (run, report) = reported(task(&model));

        run.assert_code(0);
        assert_eq!(report["stats"]["model"], model.model());
        assert_eq!(report["stats"]["model_calls"], 3);
        assert_eq!(report["stats"]["tokens"], tokens(3));

        let [first, _, last] = model.requests().try_into().unwrap();
        assert!(first.prompt.contains(GOAL) && first.prompt.contains("#increment_button"));
        assert_eq!(first.image, None);
        assert_eq!(first.schema.as_ref().unwrap()["properties"]["actions"]["type"], "array");
        // A change in either would lose the provider's cache.
        assert_eq!((first.system, first.schema), (last.system, last.schema));
    }
}

#[test]
fn the_cap_on_a_reply_rises_once_it_was_spent_unless_the_user_has_set_it() {
    for (flags, caps) in [(&[][..], [8192, 32000]), (&["--max-reply-tokens", "77"], [77, 77])] {
        let model = counting(Provider::OpenAi, [Turn::CutOff(String::new())]);
        task(&model).args(flags).counter().run().assert_code(0);
        assert_eq!([0, 1].map(|index| model.requests()[index].max_tokens), caps);
    }
}

#[test]
fn each_provider_is_shown_the_current_screen_with_vision() {
    for provider in Provider::ALL {
        let model = counting(provider, []);
        task(&model).arg("--vision").counter().run().assert_code(0);

        let [before, after, _] = model.requests().try_into().unwrap();
        assert!(before.prompt.contains(GOAL));
        assert!(before.image.unwrap() != after.image.unwrap());
    }
}

#[test]
fn each_provider_gets_the_flags_in_its_own_words() {
    for provider in Provider::ALL {
        let model = counting(provider, []);
        let flags = "--max-reply-tokens 77 --reasoning-effort low --no-reply-schema";
        task(&model).args(flags.split(' ')).counter().run().assert_code(0);

        let effort = match provider {
            Provider::Anthropic => "/output_config/effort",
            Provider::Ollama => "/think",
            Provider::Responses => "/reasoning/effort",
            _ => "/reasoning_effort",
        };
        let request = &model.requests()[0];
        assert_eq!(request.body.pointer(effort).unwrap(), "low");
        assert_eq!(request.max_tokens, 77);
        assert_eq!(request.schema, None);
    }
}

#[test]
fn the_environment_can_name_the_model_and_its_address() {
    let model = counting(Provider::Azure, []);
    let task = e2e::driver(["task", GOAL])
        .env("LLM_DRIVER_MODEL", model.model())
        .env("AZURE_OPENAI_ENDPOINT", model.base_url())
        .env("AZURE_OPENAI_API_KEY", KEY);
    task.counter().run().assert_code(0);
    assert_eq!(model.requests().len(), 3);
}

#[test]
fn an_empty_variable_names_no_model() {
    let task = e2e::driver(["task", "click Increment, expect 1"]).env("LLM_DRIVER_MODEL", "");
    let (run, report) = reported(task);
    run.assert_code(0);
    assert_eq!(report["stats"]["model_calls"], 0);
}

#[test]
fn a_local_server_is_reached_past_a_proxy_and_with_no_certificates() {
    let model = counting(Provider::LlamaCpp, []);
    let proxy = StandIn::start(Provider::Ollama, []);
    let empty = tempfile::tempdir().unwrap();

    let task = task(&model)
        .env("HTTP_PROXY", proxy.base_url())
        .env("SSL_CERT_DIR", empty.path())
        .env("SSL_CERT_FILE", empty.path().join("none.pem"));
    task.counter().run().assert_code(0);
    assert_eq!(model.requests().len(), 3);
}
