//! Why an app could not be built, started or reached.

use std::fmt;
use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

use llm_schema::environment::{HOST, TOKEN};
use llm_schema::{Ending, quote};

const ADOPT: &str = r#"depend on `iced = { package = "llm_widgets", … }`"#;
const BUILD: &str = "build it with `--features iced/remote`, or let `-p PACKAGE` do that";

/// Why an app could not be built, started or reached. Each message names the cause and a remedy.
///
/// What a running app does wrong, a crash included, is no error but an [`Outcome`](crate::Outcome).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message is its description")]
pub enum Error {
    #[error(
        "no app was named; add `-- PROGRAM ARGS…`, `-p PACKAGE` or `--attach ADDRESS`, or an [app] to llm-driver.toml"
    )]
    NoApp,

    #[error(
        "there is no setting {}{}, or add it to llm-driver.toml under [settings.NAME]",
        quote(.name),
        one_of(.choices)
    )]
    UnknownSetting { name: String, choices: Vec<String> },

    #[error(transparent)]
    File(#[from] crate::FileError),

    #[error(
        "cargo cannot read the workspace; run from within it, or pass --manifest-path\n{reason}"
    )]
    NoWorkspace { reason: String },

    #[error("the workspace has no package {}{}", quote(.package), one_of(.choices))]
    UnknownPackage { package: String, choices: Vec<String> },

    #[error("{package} has no binary; name the package that has the app's `main`")]
    NoBinary { package: String },

    #[error("{package} has several binaries and needs --bin{}", one_of(.choices))]
    SeveralBinaries { package: String, choices: Vec<String> },

    #[error("the package has no binary {}{}", quote(.bin), one_of(.choices))]
    UnknownBinary { bin: String, choices: Vec<String> },

    #[error(
        "{package} does not depend on llm_widgets; {ADOPT}, or if another of its crates does, \
         build it with `remote` on and pass `-- PROGRAM`"
    )]
    NoDependency { package: String },

    #[error("cargo could not build {package}; fix what it reports above")]
    BuildFailed { package: String, errors: String },

    #[error("cannot run {program}: {source}; check the path, or build the app with `-p PACKAGE`")]
    CannotRun { program: PathBuf, source: io::Error },

    #[error("{program} was built without llm_widgets' `remote` feature; {BUILD}")]
    NotRemote { program: PathBuf },

    #[error(
        "{program} looked for a display instead of running headless, as stock iced does; \
         {ADOPT} and {BUILD}{}",
        last_output(.output)
    )]
    StockIced { program: PathBuf, output: String },

    #[error("{program} found no display; leave out --window, or run under `xvfb-run`")]
    NoDisplay { program: PathBuf },

    #[error(
        "{program} ended before it could be driven ({status}); check its arguments, and that it \
         is an llm_widgets app built with `remote`{}",
        last_output(.output)
    )]
    EndedEarly { program: PathBuf, status: ExitStatus, output: String },

    #[error(
        "{program} did not call back within {waited:?}; if it is only slow, raise \
         --start-timeout; if it is on stock iced, {ADOPT} and {BUILD}{}",
        last_output(.output)
    )]
    NoCallBack { program: PathBuf, waited: Duration, output: String },

    #[error("cannot copy the fixture {folder}: {source}; name a folder that you can read")]
    Fixture { folder: PathBuf, source: io::Error },

    #[error("{} is not a loopback address with a port, such as 127.0.0.1:4000", quote(.address))]
    NotLoopback { address: String },

    #[error(
        "no app answers at {address}: {reason}; start one with {HOST}=headless, and use the \
         address that it prints"
    )]
    NoAnswer { address: SocketAddr, reason: String },

    #[error("there is no token for the app at {address}; set {TOKEN} to the one that it was given")]
    NoToken { address: SocketAddr, source: io::Error },

    #[error(
        "the app at {address} refused the token; set {TOKEN} to the one that it was given, or \
         unset it if the app made its own"
    )]
    WrongToken { address: SocketAddr },

    #[error("a secret is declared by the name of an environment variable, as in `--secret PIN`")]
    SecretName,

    #[error("the secret ${name} has no value; set the environment variable {name}")]
    MissingSecret { name: String },

    #[error("{reason}")]
    Declined { reason: String },

    #[error("{ending}, so it cannot answer until it is restarted")]
    Ended { ending: Ending },

    #[error("cannot read the app's reply: {reason}; build the app and the driver from one version")]
    BadReply { reason: String },

    #[error("cannot {action}: {source}")]
    Io { action: String, source: io::Error },
}

impl Error {
    /// Says what an I/O error kept from happening.
    pub(crate) fn io(action: impl fmt::Display) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action: action.to_string(), source }
    }

    pub(crate) fn bad_reply(reason: impl fmt::Display) -> Self {
        Self::BadReply { reason: reason.to_string() }
    }
}

fn one_of(choices: &[String]) -> String {
    match choices {
        [] => String::new(),
        _ => format!("; choose one of: {}", choices.join(", ")),
    }
}

/// The end of an app's output, set off so that it cannot pass for the driver's own words.
pub(crate) fn last_output(output: &str) -> String {
    let lines: String = last_lines(output).lines().map(|line| format!("\n  | {line}")).collect();
    if lines.is_empty() { lines } else { format!("\nits last output:{lines}") }
}

/// The end of an app's output, where a long backtrace cannot push out the panic that it belongs to.
pub(crate) fn last_lines(output: &str) -> String {
    const MOST_LINES: usize = 30;
    const BEFORE_PANIC: usize = 15;

    let lines: Vec<&str> = output.trim_matches('\n').lines().collect();
    let backtrace = lines.iter().rposition(|&line| line == "stack backtrace:");
    let start = backtrace.map_or(usize::MAX, |line| line.saturating_sub(BEFORE_PANIC));
    let last = &lines[start.min(lines.len().saturating_sub(MOST_LINES))..];

    match last.split_at(last.len().min(MOST_LINES)) {
        (shown, []) => shown.join("\n"),
        (shown, more) => format!("{}\n… and {} more", shown.join("\n"), more.len()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_output_is_bounded_but_keeps_a_panic_in_view() {
        let chatter = "chatter\n".repeat(100);
        let shown = last_output(&format!("{chatter}the end\n"));
        assert!(shown.ends_with("  | the end") && shown.matches('|').count() == 30, "{shown}");

        let shown = last_output(&format!("oh no\nstack backtrace:\n{chatter}"));
        assert!(shown.contains("  | oh no") && shown.ends_with("… and 72 more"), "{shown}");
    }
}
