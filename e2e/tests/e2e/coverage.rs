//! The lines that a run has reached, the corpus, and `--changed`, on an app that the driver builds.

use std::fs;
use std::path::{Path, PathBuf};

use e2e::{Run, driver, workspace};
use llm_driver::report::Report;
use tempfile::TempDir;

use crate::project::{self, ICED, driver_in, write};

const MAIN: &str = r#"use iced::widget::{button, column, text};

#[derive(Debug, Clone)]
enum Message { Add, Pay, Refund }

fn update(items: &mut u32, message: Message) {
    match message {
        Message::Add => *items += 1,
        Message::Pay => {
            if *items == 0 {
                eprintln!("nothing to pay");
            } else {
                *items = 0;
            }
        }
        Message::Refund => {
            eprintln!("no button <b>sends</b> this");
        }
    }
}

fn view(items: &u32) -> iced::Element<'_, Message> {
    let [add, pay] = [button("Add").on_press(Message::Add), button("Pay").on_press(Message::Pay)];
    column![add, pay, text!("{items} items")].into()
}

fn main() -> iced::Result {
    iced::run(update, view)
}
"#;

const SCENARIOS: &str = "## Look\n- `expect text \"0 items\"`\n\
    ## Pay\n- `click #add`\n- `click #pay`\n- `expect text \"0 items\"`";

/// A project of its own for each test, in which the `edited` lines have changed since the last commit.
struct Till {
    root: PathBuf,
    out: TempDir,
}

impl Till {
    fn new(name: &str, edited: &[usize]) -> Self {
        let root = project::folder(name);
        let manifest = format!(
            "[package]\nname = '{name}'\nedition = '2024'\n[workspace]\n[dependencies]\n{ICED}"
        );
        let lock = project::lock_file();
        write(
            &root,
            &[
                ("Cargo.toml", &manifest),
                ("Cargo.lock", &lock),
                ("src/main.rs", MAIN),
                ("a.md", SCENARIOS),
            ],
        );
        project::commit(&root);

        let edit = |(number, line)| {
            format!("{line}{}\n", if edited.contains(&number) { " // Edited." } else { "" })
        };
        write(&root, &[("src/main.rs", &(1..).zip(MAIN.lines()).map(edit).collect::<String>())]);
        Self { root, out: TempDir::new().unwrap() }
    }

    fn run(&self, args: &[&str]) -> Run {
        self.run_into(self.out.path(), args)
    }

    fn run_into(&self, out: &Path, args: &[&str]) -> Run {
        driver_in(&self.root, args).arg("--out").arg(out).run()
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.out.path().join(file)).unwrap()
    }

    /// The lines that `coverage.lcov` says have not run.
    fn unreached(&self) -> Vec<u32> {
        let lcov = self.read("coverage.lcov");
        assert!(lcov.starts_with("SF:src/main.rs\n"), "{lcov}");
        lcov.lines()
            .filter_map(|line| line.strip_prefix("DA:")?.strip_suffix(",0")?.parse().ok())
            .collect()
    }
}

#[test]
fn a_run_names_the_lines_that_it_has_not_reached_and_shards_add_up() {
    let till = Till::new("reached", &[]);
    till.run(&["explore", "--steps", "40"])
        .assert_code(0)
        .assert_stdout_has("never ran: src/main.rs:16-18");
    assert_eq!(till.unreached(), [16, 17, 18]);

    let lines = Report::read(till.out.path()).unwrap().lines.unwrap();
    assert_eq!(lines.total - lines.covered, 3);
    assert!(till.read("report.html").contains("no button &lt;b&gt;sends"));

    let shards = [("1/2", TempDir::new().unwrap()), ("2/2", TempDir::new().unwrap())];
    for (shard, out) in &shards {
        till.run_into(out.path(), &["test", "a.md", "--shard", shard]).assert_code(0);
    }
    let [first, second] = shards.each_ref().map(|(_, out)| out.path().to_str().unwrap());
    till.run(&["report", first, second]).assert_code(0);
    assert_eq!(till.unreached(), [11, 16, 17, 18]);
}

#[test]
fn changed_lines_are_named_exactly_and_order_the_next_run() {
    let till = Till::new("changed", &[11, 13, 17]);
    let list = || till.run(&["test", "a.md", "--changed", "HEAD", "--list"]);
    list().assert_stdout("Look\nPay");

    till.run(&["test", "a.md", "--changed", "HEAD"])
        .assert_stdout_has("Reached 1 of 3 changes\n     never reached: src/main.rs:11\n     never reached: src/main.rs:17\n")
        .assert_stdout_has("2 of 2 cases");
    list().assert_stdout("Pay\nLook");

    till.run(&["explore", "--changed", "HEAD", "--steps", "40"])
        .assert_stdout_has("Reached 1 of 2 changes\n     never reached: src/main.rs:17\n");
}

#[test]
fn a_damaged_corpus_is_set_aside_and_the_run_goes_on() {
    let out = TempDir::new().unwrap();
    fs::write(out.path().join("corpus.json"), "{\"form").unwrap();

    let explore = driver(["explore", "--steps", "20", "--out"]).arg(out.path()).counter().run();
    explore.assert_code(0).assert_stderr_has("is set aside as corpus.old.json, as it is damaged");
    assert!(fs::read_to_string(out.path().join("corpus.json")).unwrap().contains("click #"));
}

#[test]
fn a_revision_that_git_does_not_know_is_refused() {
    for revision in ["--changed=mian", "--changed=--output=x"] {
        let explore = driver(["explore", revision]).within(workspace()).counter();
        explore.run().assert_code(2).assert_stderr_has("give --changed a commit");
    }
}
