//! The client as a library, for what a whole run cannot show: one call's exact outcome.

use std::time::{Duration, Instant};

use e2e::stand_in::{Provider, StandIn, Turn, USAGE};
use llm_driver::model::{Error, Model, Options, Request};

fn connect(server: &StandIn) -> Box<dyn Model> {
    let mut options = Options::default();
    options.model = Some(server.model());
    options.base_url = Some(server.base_url());
    options.connect().unwrap().expect("a model is named")
}

fn request() -> Request {
    Request::new("You test apps.", "What next?")
}

fn due_in(time: Duration) -> Request {
    let mut request = request();
    request.deadline = Some(Instant::now() + time);
    request
}

#[test]
fn a_bad_reply_is_handed_back_with_its_cost_and_not_retried() {
    let script = [Turn::Refuse, Turn::CutOff("cli".into()), Turn::say(" \n")];
    let server = StandIn::start(Provider::LlamaCpp, script);
    let model = connect(&server);

    let errors = [(); 3].map(|()| model.ask(&request()).unwrap_err());

    use Error::{CutOff, Empty, Refused};
    assert!(matches!(errors, [Refused { .. }, CutOff { .. }, Empty { .. }]));
    assert!(errors.iter().all(|it| it.is_bad_reply() && it.usage() == USAGE));
}

#[test]
fn a_huge_reply_is_not_read_to_its_end() {
    let server = StandIn::start(Provider::Ollama, [Turn::Flood]);
    let error = connect(&server).ask(&request()).unwrap_err();
    assert!(error.to_string().contains("over 4 MiB"), "{error}");
}

#[test]
fn a_broken_connection_is_retried() {
    let server = StandIn::start(Provider::Ollama, [Turn::HangUp, Turn::say("END")]);
    assert_eq!(connect(&server).ask(&request()).unwrap().text, "END");
}

#[test]
fn the_deadline_ends_an_attempt() {
    let server = StandIn::start(Provider::Ollama, [Turn::Stall]);
    let result = connect(&server).ask(&due_in(Duration::from_millis(200)));
    assert!(matches!(result, Err(Error::OutOfTime)), "{result:?}");
}

#[test]
fn a_wait_that_would_outlast_the_deadline_is_not_begun() {
    let server = StandIn::start(Provider::Ollama, [Turn::RetryAfter(100), Turn::say("END")]);
    let result = connect(&server).ask(&due_in(Duration::from_secs(90)));

    let error = result.unwrap_err();
    assert!(error.to_string().ends_with("try again in 100 s"), "{error}");
    assert!(!error.is_bad_reply());
}

#[test]
fn a_server_that_asks_for_the_newer_token_cap_gets_it_from_then_on() {
    let rejection = Turn::Error(400, "Use 'max_completion_tokens' instead.");
    let script = [rejection.clone(), Turn::say("END"), rejection];
    let server = StandIn::start(Provider::LlamaCpp, script);
    let model = connect(&server);

    assert_eq!(model.ask(&request()).unwrap().text, "END");
    assert!(model.ask(&request()).is_err());

    let requests = server.requests();
    let old_cap = requests.iter().map(|it| it.body.get("max_tokens").is_some());
    assert!(old_cap.eq([true, false, false]));
}
