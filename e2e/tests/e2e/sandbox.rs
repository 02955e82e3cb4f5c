//! What a launched app can reach.

mod files;
mod processes;
mod sockets;
mod stage;
mod systems;

use std::fs;
use std::net::TcpListener;

use e2e::{Run, driver};
use tempfile::TempDir;

/// A current folder, another folder and a server, for the app to reach for.
struct Outside {
    here: TempDir,
    there: TempDir,
    server: TcpListener,
}

/// Which of them it has reached: here, there, the server.
type Reached = [bool; 3];

impl Outside {
    fn new() -> Self {
        let folder = || TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let outside = Self {
            here: folder(),
            there: folder(),
            server: TcpListener::bind("127.0.0.1:0").unwrap(),
        };
        fs::write(outside.here.path().join("given.txt"), "given").unwrap();
        outside.server.set_nonblocking(true).unwrap();
        outside
    }

    fn run(&self, args: &[&str]) -> Run {
        let app = driver(args).within(&self.here).app("fixtures").arg("reach");
        app.arg(self.there.path()).arg(self.server.local_addr().unwrap().to_string()).run()
    }

    fn try_all(&self, flags: &[&str]) -> (Run, Reached) {
        let steps = ["do", r#"click "Write here""#, r#"click "Write there""#, r#"click "Connect""#];
        let run = self.run(&[&steps, flags].concat());
        let [here, there] = [&self.here, &self.there].map(|it| it.path().join("made.txt").exists());
        (run, [here, there, self.server.accept().is_ok()])
    }
}

#[test]
fn by_default_nothing_is_left_outside_and_each_attempt_is_noted_with_its_flag() {
    let outside = Outside::new();
    let (run, reached) = outside.try_all(&[]);

    assert_eq!(reached, [false; 3], "{run}");
    run.assert_code(0).assert_stdout_has("--allow-write").assert_stdout_has("--allow-net");
    for folder in [&outside.here, &outside.there] {
        run.assert_stdout_has(folder.path().file_name().unwrap().to_str().unwrap());
    }
}

#[test]
fn relative_paths_can_still_be_read() {
    Outside::new()
        .run(&["do", r#"click "Read here""#, r#"expect text "Got given""#])
        .assert_code(0);
}

#[test]
fn each_flag_opens_what_it_names_and_no_more() {
    let outside = Outside::new();
    let there = outside.there.path().to_str().unwrap();
    assert_eq!(outside.try_all(&["--allow-write", there]).1, [false, true, false]);
    assert_eq!(Outside::new().try_all(&["--allow-write", "."]).1, [true, false, false]);
    assert_eq!(Outside::new().try_all(&["--allow-net"]).1, [false, false, true]);
    assert_eq!(Outside::new().try_all(&["--no-sandbox"]).1, [true; 3]);
}

#[test]
fn a_crash_that_follows_a_blocked_attempt_is_not_blamed_on_the_app() {
    let outside = Outside::new();
    outside.run(&["do", r#"click "Insist""#]).assert_code(2).assert_stdout_has("--allow-net");

    let out = TempDir::new().unwrap();
    let explored =
        outside.run(&["explore", "--steps", "60", "--out", out.path().to_str().unwrap()]);
    assert_ne!(explored.code, Some(1), "{explored}");
    explored.assert_stdout_has("--allow-net");
}
