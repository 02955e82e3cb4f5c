//! What an app finds when it starts, and when it starts over.

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::{env, fs};

use e2e::{Driven, Host, on_both_hosts, program};
use llm_schema::environment::{HOST, TOKEN};
use llm_schema::{Format, Outcome, wire};
use tokio::net::TcpStream;
use tokio::task::{self, LocalSet};

use super::{app, start};

on_both_hosts!(
    an_app_knows_that_it_is_driven_and_has_a_display_only_in_a_window,
    a_preset_holds_across_a_restart,
    a_reset_forgets_the_state_and_ends_the_tasks,
);

fn an_app_knows_that_it_is_driven_and_has_a_display_only_in_a_window(host: Host) {
    let outline = start(host, "home").outline();

    assert!(outline.contains("Driven: true"), "{outline}");
    assert!(outline.contains(&format!("Display: {}", host == Host::Window)), "{outline}");
}

fn a_preset_holds_across_a_restart(host: Host) {
    let mut watch = Driven::start(&app(host, "stopwatch").preset("used"));
    watch.run("expect text \"Ticks: 90\"\nclick #start");

    watch.restart().unwrap();
    watch.run(r#"expect text "Ticks: 90""#);
}

#[test]
fn what_an_app_saves_is_gone_in_the_next_launch_and_after_a_restart() {
    let mut first = start(Host::Headless, "home");
    first.run("click #visit\nexpect text \"Visits: 1\"");
    start(Host::Headless, "home").run(r#"expect text "Visits: 0""#);

    first.restart().unwrap();
    first.run(r#"expect text "Visits: 0""#);
}

#[test]
fn an_app_changes_only_its_copy_of_a_fixture() {
    let fixture = tempfile::tempdir().unwrap();
    let visits = fixture.path().join("visits");
    fs::write(&visits, "7").unwrap();

    let mut home = Driven::start(&app(Host::Headless, "home").fixture(fixture.path()));
    home.run("click #visit\nexpect text \"Visits: 8\"");
    home.restart().unwrap();

    home.run(r#"expect text "Visits: 7""#);
    assert_eq!(fs::read_to_string(visits).unwrap(), "7");
}

/// A session restarts a launched app as a new process, so this calls `reset` itself.
fn a_reset_forgets_the_state_and_ends_the_tasks(host: Host) {
    let mut tasks = Listening::start(host, "tasks");
    let address = tasks.address();

    let session = async {
        let (system, gate) = wire::connect(TcpStream::connect(address).await?);
        task::spawn_local(system);
        let mut open = gate.open_request();
        open.get().set_token(Listening::TOKEN);
        let app = open.send().promise.await?.get()?.get_app()?;

        let act = async |action: &str| {
            let mut request = app.act_request();
            request.get().set_action(action);
            Outcome::read(request.send().promise.await?.get()?.get_outcome()?)
        };
        act("click #done").await?;
        act("click #thread").await?;
        app.reset_request().send().promise.await?;

        // In a window this is real time, and enough for the thread to finish.
        act("wait 1s").await
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build().unwrap();
    let outline = LocalSet::new().block_on(&runtime, session).unwrap().screen.text(Format::Outline);

    assert!(outline.contains(r#""Results: booted""#), "{outline}");
}

/// A fixture that waits for clients, on either host.
struct Listening(Child);

impl Listening {
    const TOKEN: &str = "a-token-for-this-test";

    fn start(host: Host, fixture: &str) -> Self {
        let app = program("fixtures").arg(fixture).env(TOKEN, Self::TOKEN);

        Self(match host {
            Host::Headless => app.env(HOST, "headless").spawn(),
            Host::Window => {
                let display =
                    env::vars_os().filter(|(name, _)| name.to_string_lossy().ends_with("DISPLAY"));
                app.env(HOST, "window").into_command().envs(display).spawn().unwrap()
            }
        })
    }

    fn address(&mut self) -> String {
        let mut lines = BufReader::new(self.0.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
        let address = lines.find_map(|line| Some(line.split_once("listening on ")?.1.to_owned()));
        address.expect("the app says where it listens")
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
