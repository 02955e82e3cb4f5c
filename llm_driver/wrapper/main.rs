//! Runs the compiler for cargo, with more flags for some packages. The driver compiles this file.

use std::env;
use std::process::{Command, ExitCode};

/// One a line.
const PACKAGES: &str = env!("WRAPPED_PACKAGES");
const FLAGS: &str = env!("ADDED_FLAGS");

fn main() -> std::io::Result<ExitCode> {
    let mut args = env::args_os().skip(1);
    let mut compiler = Command::new(args.next().unwrap_or_default());
    compiler.args(args);

    if env::var("CARGO_PKG_NAME").is_ok_and(|name| PACKAGES.lines().any(|own| own == name)) {
        compiler.args(FLAGS.lines());
    }
    Ok(if compiler.status()?.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
