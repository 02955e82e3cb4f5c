//! Clients that misbehave, and clients that come at once.

use std::io::{Read, Write};
use std::net::TcpStream;

use e2e::{Standalone, eventually, program};
use llm_schema::wire::app_capnp::app;
use llm_schema::{Outcome, Screen, Status, wire};
use tokio::task::{self, JoinHandle, LocalSet};

use super::{act, open, screen};

const UP: &str = "click #increment_button";

fn with_counter(test: impl AsyncFnOnce(&Standalone) -> capnp::Result<()>) {
    let counter = Standalone::start(program("counter_app"));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build().unwrap();
    LocalSet::new().block_on(&runtime, test(&counter)).unwrap();
}

/// A client, and the task whose end closes its connection.
async fn connect(
    counter: &Standalone,
) -> capnp::Result<(app::Client, JoinHandle<capnp::Result<()>>)> {
    let (system, gate) = wire::connect(tokio::net::TcpStream::connect(counter.address).await?);
    let pump = task::spawn_local(system);
    Ok((open(&gate, &counter.token).await?, pump))
}

/// The start of a frame of one segment, which promises this many words.
fn header(words: u32) -> Vec<u8> {
    [0, words].into_iter().flat_map(u32::to_le_bytes).collect()
}

#[test]
fn a_client_that_stalls_or_sends_a_truncated_frame_holds_up_no_other() {
    with_counter(async |counter| {
        let _silent = TcpStream::connect(counter.address)?;
        let mut stalled = TcpStream::connect(counter.address)?;
        stalled.write_all(&header(100))?;
        TcpStream::connect(counter.address)?.write_all(&[header(100), vec![7; 50]].concat())?;

        assert_eq!(act(&connect(counter).await?.0, UP).await?.status, Status::Done);
        Ok(())
    });
}

#[test]
fn a_client_that_sends_an_oversized_frame_or_rubbish_is_cut_off_at_once() {
    with_counter(async |counter| {
        for bytes in [header(1 << 28), vec![0xff; 64], b"GET / HTTP/1.1\r\n\r\n".to_vec()] {
            let mut stream = TcpStream::connect(counter.address)?;
            stream.write_all(&bytes)?;
            // A reset is as good an end as any.
            let _ = eventually("the app hangs up", move || stream.read_to_end(&mut Vec::new()));
        }
        assert_eq!(act(&connect(counter).await?.0, UP).await?.status, Status::Done);
        Ok(())
    });
}

#[test]
fn a_client_that_drops_with_calls_under_way_leaves_the_app_as_far_as_it_got() {
    with_counter(async |counter| {
        let (first, pump) = connect(counter).await?;
        let click = act(&first, UP);
        let _unanswered: Vec<_> = (0..20).map(|_| act(&first, "wait 1h")).collect();
        click.await?;
        pump.abort();

        assert!(screen(&connect(counter).await?.0, "outline").await?.contains(r#"text "1""#));
        Ok(())
    });
}

#[test]
fn two_clients_at_once_take_turns_and_lose_no_step() {
    with_counter(async |counter| {
        let clients = [connect(counter).await?.0, connect(counter).await?.0];
        let clicks: Vec<_> =
            clients.iter().cycle().take(20).map(|client| act(client, UP)).collect();
        for click in clicks {
            assert_eq!(click.await?.messages, ["IncrementPressed"]);
        }

        assert!(screen(&clients[1], "outline").await?.contains(r#"text "20""#));
        Ok(())
    });
}

#[test]
fn a_client_that_takes_updates_misses_nothing_that_another_did() {
    with_counter(async |counter| {
        let (watcher, other) = (connect(counter).await?.0, connect(counter).await?.0);
        let mut known = Screen::default();
        let mut look = async || -> capnp::Result<_> {
            let mut request = watcher.screen_request();
            request.get().init_options().set_allows_update(true);
            let reply = request.send().promise.await?;

            let outcome = reply.get()?.get_outcome()?;
            known = Outcome::read_after(&known, outcome)?.screen;
            Ok((outcome.has_updated(), known.clone()))
        };

        let (_, first) = look().await?;
        assert_eq!(look().await?, (true, first));
        let counted = act(&other, UP).await?.screen;
        assert_eq!(look().await?.1, counted);
        Ok(())
    });
}
