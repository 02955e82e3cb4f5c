//! The `llm-driver` command, and the parts of it that other programs can reuse.

mod act;
mod app;
mod explore;
mod init;
mod look;
#[cfg(feature = "mcp")]
mod mcp;
mod print;
mod repl;
mod report;
mod shell;
mod task;
mod test;

pub use app::AppArgs;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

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
    /// Set up the iced project in this folder
    Init(init::Args),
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
        Command::Init(args) => init::run(&args),
        Command::Start(args) => shell::start(&args),
        Command::Stop(args) => shell::stop(&args),
        Command::Restart(args) => shell::restart(&args),
        Command::Screenshot(args) => shell::screenshot(&args),
        Command::Save(args) => shell::save(&args),
        Command::Repl(args) => repl::run(&args),
        #[cfg(feature = "mcp")]
        Command::Mcp(args) => mcp::run(&args),
        Command::Completions { shell } => completions(shell),
        Command::Prompts(args) => task::export(&args),
    };
    verdict.unwrap_or_else(give_up).into()
}

fn completions(shell: clap_complete::Shell) -> Result<Verdict, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "llm-driver", &mut script);
    Ok(io::stdout().write_all(&script).map(|()| Verdict::Passed)?)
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
