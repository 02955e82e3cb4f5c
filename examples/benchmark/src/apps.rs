//! The example apps, which are beside this program or in the folder that `BENCHMARK_APPS` names.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use llm_driver::App;

use crate::Result;

pub const NAMES: [&str; 3] = ["shop", "planner", "ledger"];

pub struct Bug {
    pub name: String,
    /// The rule that should find it, unless it takes a model.
    pub rule: Option<String>,
}

/// The app `name`, clean or with one `bug`.
pub fn app(name: &str, bug: Option<&Bug>) -> Result<App> {
    Ok(App::program(program(name)?).args(bug.iter().flat_map(|bug| ["--bug", &bug.name])))
}

pub fn bugs(name: &str) -> Result<Vec<Bug>> {
    let list = String::from_utf8(Command::new(program(name)?).arg("--list-bugs").output()?.stdout)?;
    let bugs = list.lines().filter_map(|line| {
        let mut fields = line.split('\t').map(String::from);
        Some(Bug { name: fields.next()?, rule: fields.next().filter(|rule| rule != "-") })
    });
    Ok(bugs.collect())
}

pub fn scenarios(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(name).join("scenarios")
}

pub fn program(name: &str) -> Result<PathBuf> {
    let file = format!("{name}{}", env::consts::EXE_SUFFIX);
    Ok(match env::var_os("BENCHMARK_APPS") {
        Some(folder) => Path::new(&folder).join(file),
        None => env::current_exe()?.with_file_name(file),
    })
}
