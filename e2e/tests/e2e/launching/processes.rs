//! The process of a launched app, seen through shell scripts that stand in for it or wrap it.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command};
use std::thread;
use std::time::Duration;

use e2e::{Invocation, Run, binary, driver, eventually};
use llm_driver::{App, Ending, Session, Status};
use llm_schema::environment::{EXIT_NOT_REMOTE, TOKEN};
use tempfile::{TempDir, tempdir};

/// Names `script` as the app. Within it, `$0` is the counter.
fn with_script(driver: Invocation, script: &str) -> Invocation {
    driver
        .arg("--allow-write")
        .arg(std::env::temp_dir())
        .args(["--", "sh", "-c", script])
        .arg(binary("counter_app"))
}

fn look(script: &str) -> Run {
    with_script(driver(["look"]), script).run()
}

fn app(script: &str) -> App {
    App::program("sh")
        .allow_write(std::env::temp_dir())
        .args(["-c", script])
        .args([binary("counter_app")])
}

/// The first line that the script printed before it let the counter run.
fn said(session: &Session) -> String {
    session.output().lines().next().unwrap().to_owned()
}

fn signal(name: &str, process: impl ToString) {
    let kill = format!("kill -s {name} {}", process.to_string());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// A named pipe that reaches its end once every process that has opened it is gone.
struct Witness {
    folder: TempDir,
    reader: thread::JoinHandle<io::Result<u64>>,
}

impl Witness {
    fn new() -> Self {
        let folder = tempdir().unwrap();
        let pipe = folder.path().join("pipe");
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());

        let reader = thread::spawn(move || io::copy(&mut File::open(pipe)?, &mut io::sink()));
        Self { folder, reader }
    }

    fn watching(&self, script: &str) -> String {
        format!("exec 3>'{}/pipe'; {script}", self.folder.path().display())
    }

    fn assert_all_gone(self) {
        eventually("the app's processes end", || self.reader.join()).unwrap().unwrap();
    }
}

/// A driver that has clicked once and now waits for an hour, with its app's home in `temporary`.
fn waiting_driver(script: &str, temporary: &Path) -> Child {
    let command = driver(["do", "--clock", "real", "click #increment_button", "wait 1h"]);
    let mut driver = with_script(command, script).env("TMPDIR", temporary).spawn();

    let mut line = String::new();
    BufReader::new(driver.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line, "click #increment_button: done\n");
    driver
}

#[test]
fn an_app_built_without_remote_is_told_the_flag() {
    let run = look(&format!("exit {EXIT_NOT_REMOTE}"));
    run.assert_code(2).assert_stderr_has("--features iced/remote");
}

#[test]
fn an_app_on_stock_iced_is_told_the_line_to_add() {
    let run =
        look("echo 'neither WAYLAND_DISPLAY nor WAYLAND_SOCKET nor DISPLAY is set.'; exit 101");
    run.assert_code(2).assert_stderr_has("stock iced").assert_stderr_has("  | neither WAYLAND");
}

#[test]
fn a_program_that_never_calls_back_is_given_up_on() {
    let run = with_script(driver(["look", "--start-timeout", "50ms"]), "sleep 3600").run();
    run.assert_code(2).assert_stderr_has("did not call back").assert_stderr_has("--start-timeout");
}

#[test]
fn an_early_exit_shows_the_last_output_as_plain_text() {
    let script = r"printf '\033[31mno %s\033[0m\n' $PIN >&2; exit 3";
    let command = driver(["look", "--start-timeout", "24h", "--secret", "PIN"]).env("PIN", "zq81");
    let command = with_script(command, script);

    let run = eventually("the exit is noticed", || command.run());
    run.assert_code(2).assert_stderr_has("exit status: 3").assert_stderr_has("  | no $PIN\n");
}

#[test]
fn the_token_is_new_each_time_and_in_no_argument_or_output() {
    let folder = tempdir().unwrap();
    let (token, log) = (folder.path().join("token"), folder.path().join("log"));
    let script = format!(r#"printf %s ${TOKEN} >"$1"; echo $# ${TOKEN}; exec "$0" >"$2" 2>&1"#);

    let mut session = app(&script).args([&token, &log]).start().unwrap();
    session.act("click #increment_button").unwrap();
    let first = fs::read_to_string(&token).unwrap();

    assert_eq!(said(&session), format!("2 ${TOKEN}"), "two arguments, and the token by name only");
    assert!(!fs::read_to_string(&log).unwrap().contains(&first));

    session.restart().unwrap();
    assert_ne!(fs::read_to_string(&token).unwrap(), first);
}

#[test]
fn each_launch_gets_a_fresh_copy_of_the_fixture_as_its_home() {
    let fixture = tempdir().unwrap();
    fs::create_dir(fixture.path().join(".config")).unwrap();
    fs::write(fixture.path().join(".config/saved"), "original").unwrap();

    let script =
        r#"cd "$XDG_CONFIG_HOME"; echo "$(cat saved) $HOME"; echo spoilt >saved; exec "$0""#;
    let mut session = app(script).fixture(fixture.path()).start().unwrap();
    let home = |session: &Session| said(session).strip_prefix("original ").unwrap().to_owned();

    let first = home(&session);
    session.restart().unwrap();
    let second = home(&session);
    assert!(!Path::new(&first).exists() && Path::new(&second).exists());

    drop(session);
    assert!(!Path::new(&second).exists());
}

#[test]
fn the_users_home_and_desktop_are_hidden_unless_asked_for() {
    let seen = |flags: &[&str]| {
        let command = driver(["look"]).args(flags).env("HOME", "/real").env("DISPLAY", "mine");
        let command = command.env("CARGO_HOME", "/real/cargo");
        with_script(command, r#"echo "home=$HOME display=$DISPLAY cargo=$CARGO_HOME""#).run()
    };

    seen(&[]).assert_lacks("home=/real").assert_stderr_has("display= cargo=/real/cargo");
    seen(&["--real-home"]).assert_stderr_has("home=/real display= ");
    seen(&["--desktop"]).assert_lacks("home=/real").assert_stderr_has("display=mine");
}

#[cfg(target_os = "linux")]
#[test]
fn a_segfault_is_not_blamed_on_an_app_that_links_xlib_and_has_no_display() {
    let tools = tempdir().unwrap();
    let ldd = tools.path().join("ldd");
    fs::write(&ldd, "#!/bin/sh\necho libX11.so.6").unwrap();
    fs::set_permissions(ldd, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let segfault = || driver(["do", "click \"Segfault\""]).app("fixtures").arg("endings");

    segfault().run().assert_code(1);
    segfault().env("PATH", tools.path()).run().assert_code(2).assert_stdout_has("--desktop");
}

#[test]
fn a_killed_app_is_a_crash_with_its_last_screen_until_it_is_restarted() {
    let mut session = app(r#"echo $$; exec "$0""#).start().unwrap();
    let before = session.act("click #increment_button").unwrap();
    signal("KILL", said(&session));

    let after = session.act("wait 1s").unwrap();
    assert!(matches!(after.status, Status::Ended(Ending::Crashed { .. })), "{after}");
    assert!(after.to_string().contains("SIGKILL"), "{after}");
    assert_eq!(after.screen, before.screen);
    assert!(session.screenshot().unwrap_err().to_string().contains("until it is restarted"));

    assert_eq!(session.restart().unwrap().status, Status::Done);
}

#[test]
fn a_process_that_exits_gives_its_status() {
    let mut session = app(r#"sh -c 'echo $$; exec "$0"' "$0"; exit 7"#).start().unwrap();
    session.look().unwrap();
    signal("KILL", said(&session));

    assert_eq!(session.look().unwrap().status, Status::Ended(Ending::Exited { code: 7 }));
}

#[test]
fn a_frozen_process_is_a_hang() {
    let app = app(r#"echo $$; exec "$0""#).hang_after(Duration::from_secs(2));
    let mut session = app.start().unwrap();
    session.look().unwrap();
    signal("STOP", said(&session));

    let outcome = session.look().unwrap();
    assert!(matches!(outcome.status, Status::Ended(Ending::Hung { .. })), "{outcome}");
}

#[test]
fn a_crash_under_do_shows_the_last_output() {
    let folder = tempdir().unwrap();
    let script =
        format!(r#"echo $$ >'{}/pid'; echo last words; exec "$0""#, folder.path().display());
    let driver = waiting_driver(&script, folder.path());
    signal("KILL", fs::read_to_string(folder.path().join("pid")).unwrap());

    let run = Run::from(driver.wait_with_output().unwrap());
    run.assert_code(1).assert_stdout_has("the app crashed").assert_stderr_has("  | last words");
}

#[test]
fn dropping_a_session_ends_the_app_and_its_children() {
    let witness = Witness::new();
    drop(app(&witness.watching(r#"sleep 3600 & exec "$0""#)).start().unwrap());
    witness.assert_all_gone();
}

#[test]
fn a_killed_driver_leaves_no_app_no_child_and_no_home() {
    let (witness, temporary) = (Witness::new(), tempdir().unwrap());
    let mut driver =
        waiting_driver(&witness.watching(r#"sleep 3600 & exec "$0""#), temporary.path());

    driver.kill().unwrap();
    driver.wait().unwrap();
    witness.assert_all_gone();
    eventually("the home is removed", move || {
        while fs::read_dir(temporary.path()).unwrap().count() > 0 {
            thread::sleep(Duration::from_millis(20));
        }
    });
}

#[test]
fn ctrl_c_leaves_no_child_of_the_app_and_no_home() {
    let (witness, temporary) = (Witness::new(), tempdir().unwrap());
    let driver = waiting_driver(&witness.watching(r#"sleep 3600 & exec "$0""#), temporary.path());

    signal("INT", driver.id());
    Run::from(driver.wait_with_output().unwrap()).assert_code(2).assert_lacks("crashed");
    witness.assert_all_gone();
    assert_eq!(fs::read_dir(temporary.path()).unwrap().count(), 0);
}

#[test]
fn the_app_gets_a_providers_key_only_by_name_and_its_output_never_shows_it() {
    let seen = |flags: &[&str]| {
        let command = driver(["look"]).args(flags).env("OPENAI_API_KEY", "sk-0123456789");
        with_script(command, r#"echo "key=$OPENAI_API_KEY length=${#OPENAI_API_KEY}""#).run()
    };

    seen(&[]).assert_stderr_has("length=0");
    seen(&["--env", "OPENAI_API_KEY"]).assert_stderr_has("length=13").assert_lacks("sk-0123");
}
