//! Runs an app under `sandbox-exec`, which keeps it from the user's files, the network, the desktop
//! and other processes. Of a profile's rules, the last that matches wins.

use std::ffi::OsString;
use std::io::{self, PipeWriter};
use std::path::Path;
use std::process::{Child, Command};

use crate::os::access::{Access, Attempts, connect};
use crate::os::unix::Group;

pub const CUTS_NETWORK: bool = true;
/// Whether it asks the gate where each connection goes.
pub const ROUTES_CONNECTIONS: bool = false;

const PROGRAM: &str = "/usr/bin/sandbox-exec";

const ALWAYS: &str = r#"(version 1)
(allow default)
(deny signal)
(allow signal (target same-sandbox))
(deny file-write*)
(allow file-write-data (regex #"^/dev/(null|zero|dtracehelper|fd/[0-9]+)$"))"#;

const NO_DESKTOP: &str = "(deny lsopen appleevent-send)";
const NO_DISPLAY: &str = r#"(deny mach-lookup (global-name "com.apple.pasteboard.1"))"#;
/// Daemons keep these for an app, so no rule on files would hold them back.
const NO_KEYRING: &str = r#"(deny user-preference-write)
(deny mach-lookup (global-name "com.apple.SecurityServer") (global-name "com.apple.securityd.xpc"))"#;

/// Why this system cannot enforce the sandbox, if it cannot.
pub fn lack() -> Option<&'static str> {
    (!Path::new(PROGRAM).exists()).then_some("this system has no sandbox-exec")
}

/// Starts `command` with no more than `access`.
pub fn spawn(
    command: Command,
    output: &PipeWriter,
    access: Access,
    _: &Attempts,
) -> io::Result<(Child, Group)> {
    let (mut confined, mut rules) = (Command::new(PROGRAM), rules(&access));
    for (index, folder) in access.writable.iter().chain([&access.root]).enumerate() {
        // As a parameter, a path needs no quoting. The kernel compares it with links resolved.
        let mut parameter = OsString::from(format!("FOLDER{index}="));
        parameter.push(folder.canonicalize()?);
        confined.arg("-D").arg(parameter);
        rules.push(format!(r#"(allow file-write* (subpath (param "FOLDER{index}")))"#));
    }
    confined.args(["-p", &rules.join("\n"), "--"]);

    confined.arg(command.get_program()).args(command.get_args());
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => confined.env(name, value),
            None => confined.env_remove(name),
        };
    }
    if let Some(folder) = command.get_current_dir() {
        confined.current_dir(folder);
    }
    Group::spawn(connect(&mut confined, output)?)
}

/// All rules but those on the folders that it may write to.
fn rules(access: &Access) -> Vec<String> {
    let denials =
        [(access.desktop, NO_DESKTOP), (access.display, NO_DISPLAY), (access.keyring, NO_KEYRING)];
    let denials = denials.into_iter().filter(|(is_allowed, _)| !is_allowed).map(|(_, rule)| rule);
    let mut rules = Vec::from_iter([ALWAYS].into_iter().chain(denials).map(String::from));

    if !access.network {
        let ports = access.gate.iter().flat_map(|gate| gate.ports()).chain(access.driver_port);
        rules.push("(deny network-outbound)".into());
        rules
            .extend(ports.map(|port| {
                format!(r#"(allow network-outbound (remote tcp "localhost:{port}"))"#)
            }));
    }
    rules
}
