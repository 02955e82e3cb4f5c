//! The driver's Rust examples in the docs, which must compile as they stand there.

use std::fs;

#[expect(dead_code)]
#[rustfmt::skip]
fn from_rust() -> Result<(), llm_driver::Error> {
    use llm_driver::{App, Status};

    let app = App::package("counter_app").build()?;
    let mut session = app.start()?;

    session.act(r#"click "Increment""#)?;
    assert_eq!(session.act(r#"expect text "1""#)?.status, Status::Held);

    session.restart()?; // a new process and a fresh home
    Ok(())
}

#[expect(dead_code)]
mod rust_tests {
    // tests/gui.rs
    use llm_driver::{App, TestApp};

    fn it_counts() {
        let mut app = TestApp::start(&App::program(env!("CARGO_BIN_EXE_my_app")));
        app.act(r#"click "Increment""#).expect(r#"text "1""#);
        insta::assert_snapshot!(app);
    }

    // tests/scenarios.rs
    fn main() -> std::process::ExitCode {
        llm_driver::scenario::harness::main()
    }
}

#[test]
fn each_example_is_in_this_file() {
    let code: Vec<&str> = include_str!("docs.rs").lines().map(str::trim).collect();

    for page in ["agents", "driver", "scenarios"] {
        let doc = fs::read_to_string(e2e::workspace().join(format!("docs/{page}.md"))).unwrap();
        for block in doc.split("```rust\n").skip(1) {
            let lines = block.lines().take_while(|line| *line != "```").map(str::trim);
            let example: Vec<&str> = lines.filter(|line| *line != "#[test]").collect();
            assert!(code.windows(example.len()).any(|lines| lines == example), "{page}: {block}");
        }
    }
}
