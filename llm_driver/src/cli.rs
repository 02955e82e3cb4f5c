//! The `llm-driver` command, and the parts of it that other programs can reuse.

mod act;
mod app;
mod explore;
mod look;
mod print;
mod report;
mod task;
mod test;

pub use app::AppArgs;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::report::Verdict;

/// Why a command came to no verdict.
type Failure = Box<dyn std::error::Error>;

/// Tests an iced app through its text view, with a language model or without one
#[derive(Debug, Parser)]
#[command(name = "llm-driver", version)]
#[command(after_help = "Exit status: 0 if all held, 1 if something did not, 2 for no verdict.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Print the screen
    Look(look::Args),
    /// Run action strings; print each outcome, then the screen
    Do(act::Args),
    /// Pursue a goal and note bugs with a model, or follow literal steps with none
    Task(Box<task::Args>),
    /// Hunt for bugs with no model; confirm and shrink each one
    ///
    /// It clicks everything, and what the app then does to files, servers and devices is real.
    Explore(Box<explore::Args>),
    /// Run Markdown scenarios: replay their traces, and have a model work out those with none
    Test(Box<test::Args>),
    /// Run a trace again; exit 1 while its bug is there
    Replay(explore::Replay),
    /// Merge runs, such as the shards of one, into one report
    Report(report::Args),
    /// Write out the built-in prompt templates, to edit for --prompts
    Prompts(task::Export),
}

/// Runs `llm-driver` with the arguments of this process.
pub fn main() -> ExitCode {
    let verdict = match Cli::parse().command {
        Command::Look(args) => look::run(&args),
        Command::Do(args) => act::run(&args),
        Command::Task(args) => task::run(&args),
        Command::Explore(args) => explore::run(&args),
        Command::Test(args) => test::run(&args),
        Command::Replay(args) => explore::replay(&args),
        Command::Report(args) => report::run(&args),
        Command::Prompts(args) => task::export(&args),
    };
    verdict.unwrap_or_else(give_up).into()
}

fn give_up(failure: Failure) -> Verdict {
    print::error(&failure);
    Verdict::Undecided
}

/// Has Ctrl-C end the app and remove its home.
fn clean_up_on_interrupt() {
    // Without the handler the app still quits with its driver, so this is no reason to stop.
    let _ = ctrlc::set_handler(|| crate::exit(2));
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_flags_of_each_command_are_consistent() {
        super::Cli::command().debug_assert();
    }
}
