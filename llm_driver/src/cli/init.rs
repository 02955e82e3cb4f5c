//! `llm-driver init`

mod edit;
mod manifest;
mod origin;
mod verify;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use self::edit::{Edit, near};
use self::manifest::Project;
use self::origin::{COPY, Origin};
use super::print;
use crate::build::{Binary, Package, Workspace};
use crate::cleanup::Cleanup;
use crate::error::{Context, Error, Result, bail};
use crate::files::config::Config;
use crate::report::Verdict;

const INSTRUCTIONS: &str = include_str!("../../templates/AGENTS.md");

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Make the changes without asking
    #[arg(short, long)]
    yes: bool,

    /// The app's package, in a workspace that has several
    #[arg(short, long)]
    package: Option<String>,

    /// Take llm_widgets from this repository [default: llm-driver's own, or else a copy in the project]
    #[arg(long, value_name = "URL")]
    git: Option<String>,

    /// Take llm_widgets from this folder
    #[arg(long, value_name = "DIR", conflicts_with = "git")]
    path: Option<PathBuf>,
}

pub(super) fn run(Args { yes, package, git, path }: &Args) -> Result<Verdict> {
    let origin = match (git, path) {
        (Some(url), _) => Origin::Git(url.clone()),
        (_, Some(path)) => Origin::folder(path)?,
        _ => Origin::of_this_program(),
    };
    let (workspace, wanted) =
        (Workspace::read(None)?, Package { name: package.clone(), ..Package::default() });
    let project = Project::new(&workspace, Binary::find(&workspace, &wanted)?)?;
    let folder = project.manifests[0].parent().unwrap_or(Path::new(""));

    let mut edits = project.adopt(&origin)?;
    let copy = if edits.is_empty() { Vec::new() } else { origin.copy(workspace.root())? };
    let companions = companions(folder, &project.binary.package.name)?;
    if edits.is_empty() && companions.is_empty() {
        print::text("Everything is set up already.");
        return Ok(Verdict::Passed);
    }

    edits.iter().chain(&companions).for_each(Edit::show);
    if !copy.is_empty() {
        print::text(format_args!(
            "Copy llm_widgets to {COPY}, so that the app builds on any machine"
        ));
    }
    if !yes && !consents().cannot("read the answer")? {
        bail!("nothing was changed; answer y, or pass --yes");
    }

    edits.extend(copy);
    let is_sound = edits.is_empty()
        || adopt(&project, &edits)
            .map_err(|error| Error::new(format_args!("{error}\nnothing was changed")))?;
    companions.iter().try_for_each(Edit::apply)?;
    if !is_sound {
        print::text(
            "The changes are made, but the app did not compile before them, and does not now. Fix what cargo reports.",
        );
        return Ok(Verdict::Passed);
    }

    let place = near(folder);
    let place = if place.as_os_str().is_empty() {
        String::new()
    } else {
        format!(" in {}", place.display())
    };
    print::text(format_args!(
        "Done. Try `llm-driver look` and `llm-driver explore`{place}. For `llm-driver test`, add a \
         check to scenarios/first.md."
    ));
    Ok(Verdict::Passed)
}

/// Makes the `edits`, and takes them back if they break the app. Tells whether it compiles.
fn adopt(project: &Project<'_>, edits: &[Edit]) -> Result<bool> {
    let lock = Edit::new(project.workspace.root().join("Cargo.lock"), String::new())?;
    let all: Vec<Edit> = edits.iter().cloned().chain([lock]).collect();
    let undo = || {
        let all = all.clone();
        Cleanup::new(move || all.iter().for_each(Edit::undo))
    };
    let apply = || edits.iter().try_for_each(Edit::apply);

    let trial = undo();
    let before = verify::dependencies(project)?;
    apply()?;
    verify::compare(project, &before)?;
    print::aside("Checking that the app builds…");
    if verify::compiles(project, true)? {
        trial.cancel();
        return Ok(true);
    }

    drop(trial);
    let trial = undo();
    print::aside("Checking whether it built before…");
    if verify::compiles(project, false)? {
        bail!(
            "the app does not build with llm_widgets; see cargo's errors above. Its root message must be `Debug`, \
             and a widget that is passed to another crate may need `.into()`"
        );
    }
    drop(trial);
    apply().map(|()| false)
}

/// The config, the first scenario and the instructions, as far as the project lacks them.
fn companions(folder: &Path, package: &str) -> Result<Vec<Edit>> {
    let (config, scenarios) = (folder.join(Config::NAME), folder.join(Config::SCENARIOS));
    let mut edits = Vec::new();

    if !config.exists() {
        edits.push(Edit::new(
            config,
            include_str!("../../templates/llm-driver.toml").replace("PACKAGE", package),
        )?);
    }
    if !scenarios.exists() {
        edits.push(Edit::new(
            scenarios.join("first.md"),
            include_str!("../../templates/first.md").into(),
        )?);
    }

    let agents = Edit::new(folder.join("AGENTS.md"), INSTRUCTIONS.into())?;
    match &agents.before {
        Some(text) if text.contains("llm-driver") => {}
        Some(text) => edits.push(Edit { after: format!("{text}\n{INSTRUCTIONS}"), ..agents }),
        None => edits.push(agents),
    }
    Ok(edits)
}

fn consents() -> io::Result<bool> {
    write!(io::stderr(), "\nMake these changes? [y/N] ")?;
    let answer = io::stdin().lines().next().transpose()?.unwrap_or_default();
    Ok(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}
