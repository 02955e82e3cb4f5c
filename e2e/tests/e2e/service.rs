//! Every method of the Cap'n Proto service, called as a client in any language would.

mod clients;
mod counter;
#[allow(dead_code, unused, clippy::all)]
#[rustfmt::skip]
#[path = "../../../counter_app/src/service/counter_capnp.rs"]
mod counter_capnp;
mod timers;

use e2e::{Invocation, Standalone, program};
use llm_schema::wire::app_capnp::{app, gate};
use llm_schema::{Format, Outcome, Status, environment, wire};
use serde_json::Value;
use tokio::net::TcpStream;
use tokio::task::{self, LocalSet};

const TOKEN: &str = "the-right-token";

fn with_gate(test: impl AsyncFnOnce(gate::Client) -> capnp::Result<()>) {
    with_gate_of(program("counter_app"), test);
}

fn with_gate_of<T>(app: Invocation, test: impl AsyncFnOnce(gate::Client) -> capnp::Result<T>) -> T {
    let app = Standalone::start(app.env(environment::TOKEN, TOKEN));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build().unwrap();

    let session = async {
        let (system, gate) = wire::connect(TcpStream::connect(app.address).await?);
        task::spawn_local(system);
        test(gate).await
    };
    LocalSet::new().block_on(&runtime, session).unwrap()
}

fn with_app(test: impl AsyncFnOnce(app::Client) -> capnp::Result<()>) {
    with_gate(async |gate| test(open(&gate, TOKEN).await?).await);
}

async fn open(gate: &gate::Client, token: &str) -> capnp::Result<app::Client> {
    let mut request = gate.open_request();
    request.get().set_token(token);
    request.send().promise.await?.get()?.get_app()
}

/// Sends the call at once, and leaves the reply to be awaited.
fn act(app: &app::Client, action: &str) -> impl Future<Output = capnp::Result<Outcome>> + use<> {
    let mut request = app.act_request();
    request.get().set_action(action);
    let reply = request.send().promise;
    async { Outcome::read(reply.await?.get()?.get_outcome()?) }
}

async fn screen(app: &app::Client, format: &str) -> capnp::Result<String> {
    let mut request = app.screen_request();
    request.get().init_options().set_format(format);
    Ok(request.send().promise.await?.get()?.get_outcome()?.get_text()?.to_string()?)
}

async fn state(app: &app::Client) -> capnp::Result<Value> {
    let reply = app.state_request().send().promise.await?;
    Ok(serde_json::from_slice(reply.get()?.get_json()?.as_bytes()).unwrap())
}

async fn messages(app: &app::Client) -> capnp::Result<Vec<String>> {
    wire::strings(app.messages_request().send().promise.await?.get()?.get_messages())
}

#[test]
fn the_gate_opens_for_no_other_token() {
    for wrong in ["", "the-right-toke", "the-right-token ", "the-wrong-token"] {
        with_gate(async |gate| {
            let error = open(&gate, wrong).await.err().expect("the gate stays shut");
            assert!(!error.to_string().contains(TOKEN), "{error}");
            Ok(())
        });
    }
}

#[test]
fn screen_gives_its_text_in_the_format_asked_for() {
    with_app(async |app| {
        assert!(screen(&app, "outline").await?.starts_with("window "));
        assert!(screen(&app, "classic").await?.contains("Action: IncrementPressed"));
        assert!(screen(&app, "json").await?.starts_with(r#"{"nodes":["#));
        assert_eq!(screen(&app, "").await?, "");
        assert!(screen(&app, "xml").await.unwrap_err().to_string().contains("outline"));
        Ok(())
    });
}

#[test]
fn act_gives_the_messages_the_changes_and_the_new_screen() {
    with_app(async |app| {
        screen(&app, "").await?;
        let outcome = act(&app, "DecrementPressed").await?;

        assert_eq!(outcome.action, "click #decrement_button");
        assert_eq!(outcome.messages, ["DecrementPressed"]);
        assert_eq!(outcome.changes[0].to_string(), r#"~ text "0" → text "-1""#);
        assert!(outcome.screen.text(Format::Outline).contains(r#"text "-1""#));
        Ok(())
    });
}

#[test]
fn a_bad_action_is_an_outcome_and_no_exception() {
    with_app(async |app| {
        assert!(matches!(act(&app, "").await?.status, Status::Invalid(_)));
        assert!(matches!(act(&app, "click #nowhere").await?.status, Status::Refused(_)));
        assert!(matches!(act(&app, r#"expect text "7""#).await?.status, Status::Failed(_)));
        Ok(())
    });
}

#[test]
fn calls_run_in_the_order_in_which_they_were_sent() {
    with_app(async |app| {
        let _clicks = [(); 3].map(|()| act(&app, "click #increment_button"));
        assert_eq!(act(&app, r#"expect text "3""#).await?.status, Status::Held);
        Ok(())
    });
}

#[test]
fn a_screenshot_is_a_png_that_follows_the_screen() {
    with_app(async |app| {
        let screenshot = async || {
            let reply = app.screenshot_request().send().promise.await?;
            reply.get()?.get_png().map(Vec::from)
        };
        let before = screenshot().await?;
        assert!(before.starts_with(b"\x89PNG"));
        assert!(screenshot().await? == before);

        act(&app, "click #increment_button").await?;
        assert!(screenshot().await? != before);
        Ok(())
    });
}

#[test]
fn reset_boots_the_app_again() {
    with_app(async |app| {
        act(&app, "click #increment_button").await?;
        assert_eq!(state(&app).await?["value"], 1);

        let reply = app.reset_request().send().promise.await?;
        let outcome = Outcome::read(reply.get()?.get_outcome()?)?;
        assert!(outcome.screen.text(Format::Outline).contains(r#"text "0""#));
        assert_eq!(state(&app).await?["value"], 0);
        Ok(())
    });
}

#[test]
fn messages_are_the_last_two_hundred_oldest_first() {
    with_app(async |app| {
        for _ in 0..200 {
            act(&app, "click #increment_button").await?;
        }
        act(&app, "click #decrement_button").await?;

        let messages = messages(&app).await?;
        assert_eq!(messages.len(), 200);
        assert_eq!(messages[198..], ["IncrementPressed", "DecrementPressed"]);
        Ok(())
    });
}

#[test]
fn extension_gives_the_apps_own_service() {
    with_app(async |app| {
        assert!(app.extension_request().send().promise.await?.get()?.has_service());
        Ok(())
    });
}
