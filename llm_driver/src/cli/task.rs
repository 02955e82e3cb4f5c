//! `llm-driver task`, and `llm-driver prompts`

use std::path::PathBuf;

use super::{AppArgs, Failure, print};
use crate::Format;
use crate::report::Verdict;
use crate::task::{Options, Prompts, Task};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// What to do. With no model, literal steps, as in "click Add twice, expect 2". Left out,
    /// the model tries the app as its --persona would
    goal: Option<String>,

    /// How to write the screen: outline, classic or json
    #[arg(long, default_value_t)]
    format: Format,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    app: AppArgs,
}

pub(super) fn run(Args { goal, format, options, app }: &Args) -> Result<Verdict, Failure> {
    super::clean_up_on_interrupt();
    let task = match goal {
        Some(goal) => Task::new(goal, options)?,
        None => Task::exploratory(options)?,
    };
    Ok(task.format(*format).run(&app.app_from(options.rules.config.as_deref())?)?.verdict())
}

#[derive(Debug, clap::Args)]
pub(super) struct Export {
    /// The folder to write to. A template that is there already is left alone
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(super) fn export(Export { folder }: &Export) -> Result<Verdict, Failure> {
    let (written, folder) = (Prompts::export(folder)?, folder.display());
    print::aside(format_args!("wrote {written} templates; use them with --prompts {folder}"));
    Ok(Verdict::Passed)
}
