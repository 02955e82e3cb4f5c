//! Tries the sandbox with a program of the system's, before any app relies on it.

use std::io;
use std::process::{Child, Command};
use std::sync::LazyLock;

use super::LaunchOptions;
use super::home::Home;
use crate::error::{Context, Result, bail};
use crate::os::files::Scratch;
use crate::os::{self, Access, Attempts, Group, sandbox};

const FILE: &str = "proof";

/// Why the sandbox cannot be relied on, if it cannot. It is found out once in each process.
pub(super) fn fault() -> Option<&'static str> {
    static FAULT: LazyLock<Option<String>> = LazyLock::new(|| {
        let spawn = |command, access| {
            let (_reader, output) = io::pipe()?;
            finish(sandbox::spawn(command, &output, access, &Attempts::default())?)
        };
        let tried = || prove(spawn).err().map(|error| error.to_string());
        sandbox::lack().map(String::from).or_else(tried)
    });
    FAULT.as_deref()
}

fn finish((mut child, _group): (Child, Group)) -> io::Result<()> {
    child.wait().map(drop)
}

/// Fails unless what `run` runs has a private home, and can write nowhere else.
fn prove(run: impl FnOnce(Command, Access) -> io::Result<()>) -> Result<()> {
    let launch = LaunchOptions { allow_net: true, ..LaunchOptions::default() };
    let home = Home::new(&launch)?;
    let outside = Scratch::new("llm-driver-outside-").cannot("make a temporary folder")?;

    let mut command = os::write_probe(FILE, outside.path());
    home.move_in(&mut command, &launch);
    if let Err(error) = run(command, Access { root: home.root.clone(), ..Access::default() }) {
        bail!("a trial program did not start in it ({error})");
    }
    if outside.path().join(FILE).exists() {
        bail!("a trial program in it wrote a file outside its home");
    }
    if !home.path.join(FILE).exists() {
        bail!("a trial program in it could not write to its private home");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sandbox_that_confines_nothing_or_runs_nothing_fails_the_proof() {
        let unconfined = prove(|mut command, _| finish(Group::spawn(&mut command)?));
        assert!(unconfined.unwrap_err().to_string().contains("wrote a file outside its home"));

        let idle = prove(|_, _| Ok(()));
        assert!(idle.unwrap_err().to_string().contains("could not write to its private home"));
    }
}
