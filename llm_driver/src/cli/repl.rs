//! `llm-driver repl`

mod completion;

use std::path::Path;

use rustyline::config::{CompletionType, Config};
use rustyline::error::ReadlineError;
use rustyline::{Editor, history::FileHistory};

use self::completion::Completion;
use super::shell::AnyApp;
use super::{Failure, print};
use crate::desk::{self, Register, Seat};
use crate::report::Verdict;
use crate::{Format, Outcome, Status, View};

const HELP: &str = "\
Type an action such as `click #save` or `expect text \"Saved\"`. Tab completes verbs and ids.
  look [TEXT]        show the screen, or the rows that mention the text
  screenshot [FILE]  save the window as a PNG file
  save FILE [TITLE]  save the steps so far in a .md or .trace file
  restart, replay    build and start the app anew; replay takes the steps so far again
  help, quit";

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    app: AnyApp,
}

pub(super) fn run(Args { app }: &Args) -> Result<Verdict, Failure> {
    super::clean_up_on_interrupt();
    let mut seat = app.lasting_seat();
    let first = look(&mut seat, "")?;
    print::aside("\nType an action, or `help`.");

    let config = Config::builder().completion_type(CompletionType::List).build();
    let mut editor: Editor<Completion, FileHistory> = Editor::with_config(config)?;
    editor.set_helper(Some(Completion::on(&first.screen)));
    // The prompt works as well without a history that outlasts it.
    let history = Register::folder().map(|folder| folder.join("history")).unwrap_or_default();
    let _ = editor.load_history(&history);

    loop {
        let line = match editor.readline("› ") {
            Ok(line) if line.trim().is_empty() => continue,
            Ok(line) if ["quit", "exit"].contains(&line.trim()) => return Ok(Verdict::Passed),
            Ok(line) => line,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(Verdict::Passed),
            Err(error) => return Err(error.into()),
        };

        match obey(&mut seat, line.trim()) {
            Ok(Some(outcome)) => editor.set_helper(Some(Completion::on(&outcome.screen))),
            Ok(None) => {}
            Err(error) => print::error(error),
        }
        if let Ok(line) = seat.redact(&line) {
            let _ = editor.add_history_entry(line).and_then(|_| editor.append_history(&history));
        }
    }
}

/// Carries out one line, and gives the outcome if it has one.
fn obey(seat: &mut Seat, line: &str) -> Result<Option<Outcome>, Failure> {
    let (word, rest) = line.split_once(' ').map_or((line, ""), |(word, rest)| (word, rest.trim()));

    match word {
        "help" | "?" => print::text(HELP),
        "look" => return look(seat, rest).map(Some),
        "screenshot" => {
            let file = if rest.is_empty() { "screenshot.png" } else { rest };
            print::screenshot(seat, Path::new(file))?;
            print::text(format_args!("saved {file}"));
        }
        "save" => {
            let (file, title) =
                rest.split_once(' ').map_or((rest, None), |(file, title)| (file, Some(title)));
            print::text(seat.save(Path::new(file), title.map(String::from))?);
        }
        "restart" | "replay" => {
            let last = seat.restart(word == "replay")?;
            if !last.action.is_empty() {
                print::text(format_args!("{}: {}", last.action, last.status));
            }
            return look(seat, "").map(Some);
        }
        _ => {
            let outcome = seat.act(line, Format::Outline)?;
            print::text(desk::news(&outcome));
            if matches!(outcome.status, Status::Ended(_)) {
                print::output(seat);
            }
            return Ok(Some(outcome));
        }
    }
    Ok(None)
}

fn look(seat: &mut Seat, text: &str) -> Result<Outcome, Failure> {
    let outcome = seat.look(Format::Outline)?;
    let mut view = View::new(Format::Outline);
    view.find = Some(text.trim_matches('"').to_owned()).filter(|text| !text.is_empty());

    match &outcome.status {
        Status::Ended(ending) => print::text(format_args!("{ending}; `restart` starts it again")),
        _ => print::text(view.render(&outcome.screen)?),
    }
    Ok(outcome)
}
