//! Tests `counter_app` with the `llm_driver` library. Copy it to start a driver of your own.
//!
//! ```sh
//! cargo run -p counter_driver -- "click Increment twice, type 'cinq' into Info, expect 2"
//! ```

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, io};

use clap::Parser;
use llm_driver::report::Verdict;
use llm_driver::task::{self, Task};
use llm_driver::{App, Format};

/// Gives the counter a task: literal steps, or any goal if a model is named
#[derive(Parser)]
struct Args {
    /// What to do, as in "click Increment twice, expect 2". Asked for if left out
    task: Option<String>,

    /// Start the counter with this bug: swapped
    #[arg(long, value_name = "NAME")]
    bug: Option<String>,

    /// Show the counter's real window
    #[arg(long)]
    window: bool,

    /// Run this binary instead of building counter_app
    #[arg(long, value_name = "PATH")]
    app: Option<PathBuf>,

    /// Drive the counter that already listens on this loopback address
    #[arg(long, value_name = "ADDRESS", conflicts_with_all = ["bug", "window", "app"])]
    attach: Option<String>,

    #[command(flatten)]
    options: task::Options,
}

fn main() -> ExitCode {
    let verdict = run(&Args::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        Verdict::Undecided
    });
    verdict.into()
}

fn run(args: &Args) -> Result<Verdict, Box<dyn Error>> {
    ctrlc::set_handler(|| llm_driver::exit(2))?;

    let goal = args.task.clone().map_or_else(ask, Ok)?;
    let task = Task::new(&goal, &args.options)?.format(Format::Classic);

    Ok(task.run(&counter(args)?)?.verdict())
}

fn ask() -> io::Result<String> {
    eprint!("What should be done with the counter? ");
    io::stdin().lines().next().unwrap_or(Ok(String::new()))
}

fn counter(args: &Args) -> Result<App, Box<dyn Error>> {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).join("../counter_app/Cargo.toml");
    let app = match (&args.attach, &args.app) {
        (Some(address), _) => App::attach(address),
        (_, Some(path)) => App::program(path),
        // In a checkout, only cargo knows whether the binary is up to date.
        _ if manifest.exists() => {
            App::package("counter_app").manifest_path(manifest).profile("dev").build()?
        }
        _ => App::program(env::current_exe()?.with_file_name("counter_app")),
    };

    Ok(app.window(args.window).args(args.bug.iter().flat_map(|bug| ["--bug", bug])))
}
