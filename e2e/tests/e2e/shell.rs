//! Apps that are kept open between commands, and the prompt.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, thread};

use e2e::{Invocation, driver, eventually};
use tempfile::TempDir;

const UP: &str = "click #increment_button";

/// A user with a folder of their own. The apps that they have open end with it.
struct User(TempDir);

impl User {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn driver(&self, args: &[&str]) -> Invocation {
        driver(args).env("XDG_RUNTIME_DIR", self.0.path()).within(self.0.path())
    }

    fn with_counter() -> Self {
        let user = Self::new();
        user.driver(&["start"]).counter().run().assert_code(0).assert_stdout_has(r#"text "0""#);
        user
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The file that says where the daemon of the session `name` listens.
    fn contact(&self, name: &str) -> PathBuf {
        let mut files = fs::read_dir(self.file("llm-driver")).unwrap().map(|it| it.unwrap().path());
        files
            .find(|it| it.extension().unwrap() == "json" && it.file_prefix().unwrap() == name)
            .unwrap()
    }

    /// The daemons and apps that run in this user's folder.
    fn processes(&self) -> Vec<PathBuf> {
        processes_in(&self.file(""))
    }

    fn await_no_processes(&self) {
        let folder = self.file("");
        eventually("the daemon and its app end", move || {
            while !processes_in(&folder).is_empty() {
                thread::sleep(Duration::from_millis(20));
            }
        });
    }
}

fn processes_in(folder: &Path) -> Vec<PathBuf> {
    let processes = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
    processes.filter(|it| fs::read_link(it.join("cwd")).is_ok_and(|cwd| cwd == folder)).collect()
}

#[test]
fn an_open_app_keeps_its_state_and_do_tells_only_what_changed() {
    let user = User::with_counter();
    user.driver(&["do", UP]).run().assert_code(0);

    let run = user.driver(&["do", UP]).run();
    run.assert_stdout_has(r#"~ text "1" → text "2""#).assert_lacks("Decrement");
    user.driver(&["do", "click #nothing"]).run().assert_code(1);
    user.driver(&["look"]).run().assert_code(0).assert_stdout_has(r#"text "2""#);
    user.driver(&["look"]).counter().run().assert_stdout_has(r#"text "0""#);

    user.driver(&["stop"]).run().assert_code(0);
    user.await_no_processes();
    user.driver(&["save", "a.md"]).run().assert_code(2).assert_stderr_has("llm-driver start");
}

#[test]
fn several_can_be_open_under_their_own_names_in_private_files() {
    let user = User::with_counter();
    user.driver(&["start"]).counter().run().assert_code(2).assert_stderr_has("already");
    user.driver(&["start", "-s", "other"]).counter().run().assert_code(0);

    user.driver(&["do", "-s", "other", UP]).run().assert_code(0);
    user.driver(&["look"]).run().assert_stdout_has(r#"text "0""#);
    user.driver(&["look", "-s", "typo"]).run().assert_code(2).assert_stderr_has("default, other");
    user.driver(&["look", "-s", "../x"]).run().assert_code(2);

    for file in [user.file("llm-driver"), user.contact("other")] {
        assert_eq!(fs::metadata(file).unwrap().permissions().mode() & 0o077, 0);
    }
    user.driver(&["stop", "--all"]).run().assert_code(0);
    user.await_no_processes();
}

#[test]
fn an_idle_or_orphaned_one_ends_by_itself() {
    let user = User::new();
    user.driver(&["start", "--idle", "1s"]).counter().run();
    user.await_no_processes();

    let user = User::with_counter();
    assert_eq!(user.processes().len(), 2);
    fs::remove_file(user.contact("default")).unwrap();
    user.await_no_processes();
}

#[test]
fn a_daemon_that_is_killed_takes_its_app_along_and_frees_its_name() {
    let user = User::with_counter();
    let is_daemon = |it: &PathBuf| fs::read_link(it.join("exe")).unwrap().ends_with("llm-driver");
    let daemon = user.processes().into_iter().find(is_daemon).unwrap();
    std::process::Command::new("kill").arg("-9").arg(daemon.file_name().unwrap()).status().unwrap();

    user.await_no_processes();
    user.driver(&["start"]).counter().run().assert_code(0);
}

#[test]
fn an_app_that_does_not_start_is_an_error_and_leaves_nothing_open() {
    let user = User::new();
    user.driver(&["start", "--", "./absent"]).run().assert_code(2).assert_stderr_has("cannot run");
    user.await_no_processes();
}

#[test]
fn what_was_done_is_saved_up_to_the_check_that_showed_a_bug() {
    let user = User::new();
    user.driver(&["start"]).counter().args(["--bug", "swapped"]).run().assert_code(0);
    user.driver(&["do", r#"expect text "9""#]).run().assert_code(1);
    user.driver(&["do", r#"type "Info" "`a`  *b*""#, UP, r#"expect text "1""#])
        .run()
        .assert_code(1);

    for (file, command) in [("a.md", "test"), ("a.trace", "replay")] {
        user.driver(&["save", file]).run().assert_code(0).assert_stdout_has("saved 3 steps");
        user.driver(&["save", file]).run().assert_code(2);
        user.driver(&[command, file]).counter().run().assert_code(0);
        user.driver(&[command, file]).counter().args(["--bug", "swapped"]).run().assert_code(1);
    }
    user.driver(&["save", "a.md", "--title", "Another"]).run().assert_code(0);
    user.driver(&["test", "a.md", "--list"]).run().assert_stdout("a\nAnother");
}

#[test]
fn the_prompt_takes_actions_and_commands_and_remembers_them() {
    let user = User::new();
    let lines = format!("{UP}\nclack\nreplay\nexpect text \"1\"\nsave a.md It counts\nquit\n");
    let run = user.driver(&["repl"]).counter().stdin(&lines).run();

    run.assert_code(0).assert_stdout_has("there is no action").assert_stdout_has("saved 2 steps");
    assert!(fs::read_to_string(user.file("llm-driver/history")).unwrap().contains(UP));
}

#[test]
fn completions_name_the_commands_and_their_flags() {
    driver(["completions", "bash"]).run().assert_code(0).assert_stdout_has("--shard");
}

#[test]
fn each_project_has_its_own_open_app() {
    let user = User::new();
    let project = |name: &str| {
        fs::create_dir_all(user.file(name).join(".git")).unwrap();
        user.file(name)
    };
    user.driver(&["start"]).within(project("one")).counter().run().assert_code(0);

    let check = |name| user.driver(&["do", r#"expect text "0""#]).within(project(name)).run();
    check("one").assert_code(0);
    check("two").assert_code(2).assert_stderr_has("no app is open in this project");
    user.driver(&["stop", "--all"]).run().assert_code(0);
}

#[test]
fn saves_at_the_same_time_all_arrive_and_keep_the_encoding_and_line_ends() {
    let user = User::with_counter();
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    fs::write(user.file("a.md"), utf16("\u{feff}## First\r\n- `wait 1s`\r\n")).unwrap();
    user.driver(&["do", UP]).run().assert_code(0);

    let saves: Vec<_> = (0..10)
        .map(|n| user.driver(&["save", "a.md", "--title", &format!("S{n}")]).spawn())
        .collect();
    for mut save in saves {
        assert!(save.wait().unwrap().success());
    }
    assert_eq!(user.driver(&["test", "a.md", "--list"]).run().stdout.lines().count(), 11);
    assert!(fs::read(user.file("a.md")).unwrap().ends_with(&utf16("_button`\r\n")));
}

#[test]
fn steps_outlast_an_idle_end_and_a_replay_that_diverges() {
    let user = User::new();
    let script = r#"mkdir once && exec "$0"; exec "$0" --bug swapped"#;
    let start =
        user.driver(&["start", "--idle", "5s", "--allow-write", ".", "--", "sh", "-c", script]);
    start.arg(e2e::binary("counter_app")).run().assert_code(0);
    user.driver(&["do", UP, r#"expect text "1""#, UP, r#"expect text "2""#]).run().assert_code(0);

    user.driver(&["restart", "--replay"]).run().assert_code(1);
    user.await_no_processes();
    user.driver(&["save", "a.md"]).run().assert_code(0).assert_stdout_has("saved 4 steps");
}
