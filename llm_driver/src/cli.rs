//! The `llm-driver` command, and the parts of it that other programs can reuse.

mod act;
mod app;
mod init;
mod interrupt;
#[cfg(feature = "mcp")]
mod mcp;
mod print;
mod repl;
mod runs;
mod shell;

pub use app::AppArgs;

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};

use crate::agent::Prompts;
use crate::cleanup;
use crate::error::Context;
use crate::report::Verdict;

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
    /// Set up the iced project in this folder
    Init(init::Args),
    /// Print the screen
    Look(act::Look),
    /// Run action strings; print each outcome, then the screen
    Do(act::Do),
    /// Pursue a goal and note bugs with a model, or follow literal steps with none
    Task(Box<runs::Task>),
    /// Hunt for bugs, with a model or without one; confirm and shrink each
    Explore(Box<runs::Explore>),
    /// Take the same steps in this build and in an earlier one, and show what differs
    Diff(Box<runs::Diff>),
    /// Run Markdown scenarios: replay their traces, and have a model work out those with none
    Test(Box<runs::Test>),
    /// Run a trace again; exit 1 while its bug is there
    Replay(runs::Replay),
    /// Merge runs, such as the shards of one, into one report
    Report(runs::Merge),
    /// Keep an app open, for look, do, screenshot, restart and save
    Start(shell::Start),
    /// End an app that was kept open
    Stop(shell::Stop),
    /// Build an open app again, and start it afresh
    Restart(shell::Restart),
    /// Save the window as a PNG file
    Screenshot(shell::Screenshot),
    /// Save what was done to an open app, as a scenario or a trace
    Save(shell::Save),
    /// Operate an app at a prompt, with history and completion
    Repl(repl::Args),
    /// Offer an app to a coding agent, as an MCP server on stdio
    #[cfg(feature = "mcp")]
    Mcp(mcp::Args),
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Write out the built-in prompt templates, to edit for --prompts
    Prompts {
        /// The folder to write to. A template that is there already is left alone
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}

/// Runs `llm-driver` with the arguments of this process.
#[doc(hidden)]
pub fn main() -> ! {
    let command = Cli::parse().command;
    interrupt::listen();

    let verdict = match command {
        Command::Look(args) => args.run(),
        Command::Do(args) => args.run(),
        Command::Task(args) => args.run(),
        Command::Explore(args) => args.run(),
        Command::Diff(args) => args.run(),
        Command::Test(args) => args.run(),
        Command::Replay(args) => args.run(),
        Command::Report(args) => args.run(),
        Command::Init(args) => init::run(&args),
        Command::Start(args) => args.run(),
        Command::Stop(args) => args.run(),
        Command::Restart(args) => args.run(),
        Command::Screenshot(args) => args.run(),
        Command::Save(args) => args.run(),
        Command::Repl(args) => repl::run(&args),
        #[cfg(feature = "mcp")]
        Command::Mcp(args) => mcp::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "llm-driver", &mut script);
            io::stdout().write_all(&script).cannot("write to stdout").map(|()| Verdict::Passed)
        }
        Command::Prompts { folder } => Prompts::export(&folder).map(|count| {
            print::aside(format_args!(
                "wrote {count} templates; use them with --prompts {}",
                folder.display()
            ));
            Verdict::Passed
        }),
    };
    // An app may still be open on another thread.
    cleanup::exit(print::or_undecided(verdict).exit_code().into())
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_flags_of_each_command_are_consistent() {
        super::Cli::command().debug_assert();
    }
}
