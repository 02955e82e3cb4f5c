//! A run survives what passes, and explains what does not.

use std::net::{Ipv4Addr, TcpListener, TcpStream};

use e2e::Invocation;
use e2e::stand_in::{Provider, Turn};

use super::{GOAL, counting, reported, task, tokens};

/// Asserts that the run ends undecided, with each of `phrases` on the terminal and in the report.
#[track_caller]
fn assert_gives_up(task: Invocation, phrases: &[&str]) {
    let (run, report) = reported(task);
    run.assert_code(2).assert_lacks("panicked");

    let case = &report["cases"][0];
    assert_eq!(case["status"], "undecided");
    for phrase in phrases {
        assert!(run.to_string().contains(phrase), "expected {phrase:?} in\n{run}");
        assert!(case["reason"].as_str().unwrap().contains(phrase), "expected {phrase:?} in {case}");
    }
}

#[test]
fn rate_limits_and_server_errors_are_ridden_out() {
    for provider in Provider::ALL {
        let faults = [Turn::RateLimit, Turn::Error(500, "Oops"), Turn::Error(529, "Overloaded")];
        let model = counting(provider, faults);
        let (run, report) = reported(task(&model));

        run.assert_code(0);
        assert_eq!(report["stats"]["model_calls"], 3);
        assert_eq!(report["stats"]["tokens"], tokens(3));
        let requests = model.requests();
        assert_eq!(requests.len(), 6);
        assert_eq!(requests[0].body, requests[3].body);
    }
}

#[test]
fn a_lasting_outage_ends_the_run_once_the_retries_are_spent() {
    for provider in Provider::ALL {
        let model = counting(provider, vec![Turn::Error(503, "Back soon"); 3]);
        let task = task(&model).args(["--model-retries", "2"]);
        assert_gives_up(task, &["503 (Back soon)", "try again later"]);
        assert_eq!(model.requests().len(), 3);
    }
}

#[test]
fn refused_cut_off_and_malformed_replies_are_paid_for_and_asked_again() {
    for provider in Provider::ALL {
        // Were this taken for a whole reply, the counter would end up at 0.
        let cut_off = Turn::CutOff("click #decrement_button".into());
        let model = counting(provider, [Turn::Refuse, cut_off, Turn::Malformed]);
        let (run, report) = reported(task(&model));

        run.assert_code(0);
        assert_eq!(report["stats"]["model_calls"], 6);
        assert_eq!(report["stats"]["tokens"], tokens(5));

        let refusal = if provider == Provider::Ollama { "was empty" } else { "refused to answer" };
        let requests = model.requests();
        for (next, reason) in requests[1..].iter().zip([refusal, "cut off", "malformed"]) {
            assert!(next.prompt.contains(reason), "expected {reason:?} in\n{}", next.prompt);
        }
    }
}

#[test]
fn a_model_that_is_always_cut_off_ends_the_run_with_the_remedy() {
    let model = counting(Provider::OpenAi, vec![Turn::CutOff(String::new()); 50]);
    assert_gives_up(task(&model), &["cut off", "--max-reply-tokens"]);
}

#[test]
fn a_bad_key_is_not_retried_and_not_shown() {
    for provider in Provider::ALL {
        let Some(variable) = provider.key_variable() else { continue };
        let model = counting(provider, [Turn::BadKey]);
        assert_gives_up(task(&model), &["not valid: [key]", &format!("set {variable}")]);
        assert_eq!(model.requests().len(), 1);
    }
}

#[test]
fn a_missing_key_is_named_before_anything_is_sent() {
    for provider in [Provider::Azure, Provider::Gemini, Provider::Anthropic] {
        let model = counting(provider, []);
        let run = e2e::driver(["task", GOAL]).args(model.args()).counter().run();
        run.assert_code(2).assert_stderr_has(provider.key_variable().unwrap());
        assert!(model.requests().is_empty());
    }
}

#[test]
fn faults_that_waiting_cannot_cure_are_not_retried() {
    for (provider, fault, remedy) in [
        (Provider::OpenAi, Turn::NoCredit, "add credit"),
        (Provider::Anthropic, Turn::NoCredit, "add credit"),
        (Provider::Gemini, Turn::RetryAfter(3600), "try again in 3600 s"),
        (Provider::Azure, Turn::Redirect, "redirects are not followed"),
        (Provider::Ollama, Turn::Error(404, "model not found"), "check the name in --model"),
        (Provider::LlamaCpp, Turn::Error(500, "Context size has been exceeded"), "larger context"),
    ] {
        let model = counting(provider, [fault]);
        assert_gives_up(task(&model), &[remedy]);
        assert_eq!(model.requests().len(), 1);
    }
}

#[test]
fn a_stalled_server_times_out() {
    let model = counting(Provider::Anthropic, [Turn::Stall]);
    let task = task(&model).args(["--model-timeout", "0.2", "--model-retries", "0"]);
    assert_gives_up(task, &["did not answer within 200ms", "--model-timeout"]);
}

#[test]
fn a_dead_endpoint_is_named() {
    // The near end of a connection is a port where nothing listens, and that no other test can take.
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let connection = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let url = format!("http://{}/v1", connection.local_addr().unwrap());

    let flags = ["--model", "openai:any", "--base-url", &url, "--model-retries", "0"];
    let task = e2e::driver(["task", GOAL]).args(flags);
    assert_gives_up(task, &[&format!("cannot reach {url}"), "that the server is running"]);
}

#[test]
fn an_unknown_provider_is_answered_with_the_known_ones() {
    let run = e2e::driver(["task", GOAL, "--model", "acme:big"]).counter().run();
    run.assert_code(2)
        .assert_stderr_has("openai, openai-responses, azure, anthropic, gemini, ollama");
}
