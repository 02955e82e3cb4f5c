//! The example apps, which are beside this program or in the folder that `BENCHMARK_APPS` names.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use llm_driver::report::Report;

use crate::Result;

pub const NAMES: [&str; 3] = ["shop", "planner", "ledger"];

pub struct Bug {
    pub name: String,
    /// The rule that should find it, unless it takes a model.
    pub rule: Option<String>,
}

/// Runs `llm-driver` with `args` on the app `name`, clean or with one `bug`, and reads its report.
pub fn drive(args: &[impl AsRef<OsStr>], name: &str, bug: Option<&Bug>) -> Result<Report> {
    drive_with(args, name, &Vec::from_iter(bug.iter().flat_map(|bug| ["--bug", &bug.name])))
}

/// As [`drive`], with these arguments for the app.
pub fn drive_with(args: &[impl AsRef<OsStr>], name: &str, own: &[&str]) -> Result<Report> {
    drive_into(tempfile::tempdir()?.path(), args, name, own)
}

/// As [`drive_with`], and leaves the reports in `out`.
pub fn drive_into(
    out: &Path,
    args: &[impl AsRef<OsStr>],
    name: &str,
    own: &[&str],
) -> Result<Report> {
    let mut driver = Command::new(program("llm-driver")?);
    driver.args(args).arg("--out").arg(out).arg("--").arg(program(name)?);
    let output = driver.args(own).output()?;

    let report = Report::read(out).ok().filter(|report| !report.partial);
    report.ok_or_else(|| String::from_utf8_lossy(&output.stderr).into())
}

/// `path` as an argument.
pub fn text(path: &Path) -> Result<&str> {
    Ok(path.to_str().ok_or("the path is not UTF-8")?)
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
