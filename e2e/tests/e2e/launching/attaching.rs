//! `--attach`

use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::thread;

use e2e::{Invocation, Standalone, driver, program};
use llm_schema::environment::{HOST, TOKEN};
use tokio::net::TcpSocket;

const RIGHT: &str = "the-right-token";

fn counter() -> Standalone {
    Standalone::start(program("counter_app").env(TOKEN, RIGHT))
}

fn attach(address: impl ToString, action: &str) -> Invocation {
    driver(["do", action, "--attach", &address.to_string()])
}

#[test]
fn an_attached_app_keeps_running_between_drivers() {
    let app = counter();
    for action in ["click #increment_button", r#"expect text "1""#] {
        attach(app.address, action).env(TOKEN, RIGHT).run().assert_code(0).assert_lacks(RIGHT);
    }
}

#[test]
fn a_wrong_token_is_refused_with_the_remedy() {
    let app = counter();
    let run = attach(app.address, "END").env(TOKEN, "a-wrong-token").run();

    run.assert_code(2).assert_stderr_has("refused the token").assert_stderr_has(TOKEN);
    run.assert_lacks(RIGHT).assert_lacks("a-wrong-token");
}

#[cfg(unix)]
#[test]
fn the_token_that_an_app_saved_is_found_by_its_user_alone() {
    use std::io::{BufRead, BufReader};

    let (own, other) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let living_in = |home: &tempfile::TempDir, command: Invocation| {
        command.env("HOME", home.path()).env("XDG_RUNTIME_DIR", home.path())
    };
    let mut app = living_in(&own, program("counter_app")).env(HOST, "headless").spawn();

    let mut notice = String::new();
    BufReader::new(app.stderr.as_mut().unwrap()).read_line(&mut notice).unwrap();
    let address = notice.split([' ', ',']).find(|word| word.starts_with("127.")).unwrap_or("");
    let [own, other] = [&own, &other].map(|home| living_in(home, attach(address, "END")).run());
    app.kill().and_then(|()| app.wait()).unwrap();

    own.assert_code(0);
    other.assert_code(2).assert_stderr_has("no token");
}

#[test]
fn a_dead_endpoint_says_how_to_start_an_app() {
    // Bound but not listening, so that no other test can be given the port.
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap();

    let run = attach(socket.local_addr().unwrap(), "END").run();
    run.assert_code(2).assert_stderr_has("no app answers").assert_stderr_has(HOST);
}

#[test]
fn a_server_of_another_kind_is_told_from_an_app() {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || listener.accept()?.0.write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n"));

    let run = attach(address, "END").env(TOKEN, RIGHT).run();
    run.assert_code(2).assert_stderr_has("does not speak the protocol");
}

#[test]
fn an_address_beyond_loopback_is_refused() {
    let app = counter();
    let run = attach(format!("0.0.0.0:{}", app.address.port()), "END").env(TOKEN, RIGHT).run();
    run.assert_code(2).assert_stderr_has("not a loopback address");
}

#[test]
fn a_flag_that_shapes_a_launch_is_refused() {
    let run = attach(counter().address, "END").arg("--window").run();
    run.assert_code(2).assert_stderr_has("cannot be used with '--window'");
}
