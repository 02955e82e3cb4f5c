//! `llm-driver init`

mod manifest;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use similar::TextDiff;

use self::manifest::Origin;
use super::print;
use crate::disk;
use crate::error::{Context, Result, bail};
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

    /// Take llm_widgets from this repository [default: wherever llm-driver came from]
    #[arg(long, value_name = "URL")]
    git: Option<String>,

    /// Take llm_widgets from this folder
    #[arg(long, value_name = "DIR", conflicts_with = "git")]
    path: Option<PathBuf>,
}

/// A file as it is, or empty if it is new, and as it is to be.
struct Edit {
    path: PathBuf,
    before: String,
    after: String,
}

pub(super) fn run(Args { yes, package, git, path }: &Args) -> Result<Verdict> {
    let origin = match (git, path) {
        (Some(url), _) => Origin::Git(url.clone()),
        (_, Some(path)) => Origin::folder(path)?,
        _ => Origin::of_this_program(),
    };
    let (package, manifests) = manifest::find(package.as_deref())?;
    let folder = manifests[0].parent().unwrap_or(Path::new(""));

    let mut edits = manifest::adopt(&manifests, &origin)?;
    edits.extend(companions(folder, &package).cannot("read AGENTS.md")?);
    if edits.is_empty() {
        print::text("Everything is set up already.");
        return Ok(Verdict::Passed);
    }

    edits.iter().for_each(Edit::show);
    if !yes && !consents().cannot("read the answer")? {
        bail!("nothing was changed; answer y, or pass --yes");
    }
    for Edit { path, after, .. } in edits {
        disk::replace(&path, after)?;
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

/// The config, the first scenario and the instructions, as far as the project lacks them.
fn companions(folder: &Path, package: &str) -> io::Result<Vec<Edit>> {
    let new = |path: PathBuf, after: String| Edit { path, before: String::new(), after };
    let (config, scenarios, agents) =
        (folder.join(Config::NAME), folder.join(Config::SCENARIOS), folder.join("AGENTS.md"));
    let mut edits = Vec::new();

    if !config.exists() {
        let template = include_str!("../../templates/llm-driver.toml");
        edits.push(new(config, template.replace("PACKAGE", package)));
    }
    if !scenarios.exists() {
        edits
            .push(new(scenarios.join("first.md"), include_str!("../../templates/first.md").into()));
    }

    let before = if agents.exists() { fs::read_to_string(&agents)? } else { String::new() };
    if !before.contains("llm-driver") {
        let after = format!("{before}{}{INSTRUCTIONS}", if before.is_empty() { "" } else { "\n" });
        edits.push(Edit { path: agents, before, after });
    }
    Ok(edits)
}

impl Edit {
    fn show(&self) {
        let path = near(&self.path).display();
        if self.before.is_empty() {
            return print::text(format_args!("Create {path}"));
        }

        let [before, after] = [&self.before, &self.after].map(|text| text.replace('\r', ""));
        let diff =
            TextDiff::from_lines(&before, &after).unified_diff().context_radius(1).to_string();
        print::text(format_args!("Change {path}:\n{diff}"));
    }
}

fn near(path: &Path) -> &Path {
    path.strip_prefix(env::current_dir().unwrap_or_default()).unwrap_or(path)
}

fn consents() -> io::Result<bool> {
    write!(io::stderr(), "\nMake these changes? [y/N] ")?;
    let answer = io::stdin().lines().next().transpose()?.unwrap_or_default();
    Ok(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}
