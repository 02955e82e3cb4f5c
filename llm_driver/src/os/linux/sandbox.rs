//! Keeps what an app writes private, and keeps it off the network, the desktop and other processes.
//!
//! Three of Linux's means share the work, and none needs a privilege:
//!
//! - Landlock forbids writes outside the folders that are allowed, and signals to other processes.
//! - A seccomp `filter` hands the `calls` that could reach outside to a `supervisor` thread, which
//!   notes them and refuses what the `policy` does not allow.
//! - Where namespaces are allowed, `overlays` let writes to the usual places succeed in a private copy.

use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::{LazyLock, mpsc};
use std::{io, thread};

use landlock::{
    ABI, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    Scope, path_beneath_rules,
};

use super::family::{Family, Group};
use super::overlays::Overlays;
use super::policy::Policy;
use super::supervisor::Supervisor;
use super::{filter, sys};
use crate::os::access::{Access, Attempts, connect};

pub const CUTS_NETWORK: bool = true;
/// Whether it asks the gate where each connection goes.
pub const ROUTES_CONNECTIONS: bool = true;

/// The capabilities that an app keeps under root: `CAP_CHOWN` to `CAP_SETUID`, which are about files
/// and users, `CAP_NET_BIND_SERVICE` and `CAP_NET_RAW`. The others change the whole machine.
const KEPT_CAPABILITIES: [libc::c_ulong; 10] = [0, 1, 2, 3, 4, 5, 6, 7, 10, 13];

/// Why this system cannot enforce the sandbox, if it cannot.
pub fn lack() -> Option<&'static str> {
    static LACK: LazyLock<Option<&str>> = LazyLock::new(|| {
        if filter::ARCHITECTURE.is_none() {
            return Some("it needs an x86-64 or ARM64 processor");
        }
        if strict().handle_access(AccessFs::from_write(ABI::V2)).and_then(Ruleset::create).is_err()
        {
            return Some("this kernel has no Landlock, which needs Linux 5.19");
        }
        match on_own_thread(|| filter::install(false)) {
            Ok(_) => None,
            Err(error) if error.kind() == io::ErrorKind::ResourceBusy => Some(
                "another seccomp supervisor watches this process, as WSL2 does with `networkingMode=mirrored`",
            ),
            Err(_) => Some("this system allows no seccomp supervisor"),
        }
    });
    *LACK
}

/// Starts `command` with no more than `access`, and adds to `attempts` what else it tries.
pub fn spawn(
    mut command: Command,
    output: &io::PipeWriter,
    access: Access,
    attempts: &Attempts,
) -> io::Result<(Child, Group)> {
    let (command, seed) = (connect(&mut command, output)?, access.seed);
    let (policy, family) = (Policy::new(access)?, Family::new());

    let (overlays, writable) =
        (policy.overlays.clone(), Vec::from_iter(policy.write_roots().cloned()));
    sys::before_exec(command, move || {
        overlays.iter().try_for_each(Overlays::mount)?;
        for capability in (0..64).filter(|capability| !KEPT_CAPABILITIES.contains(capability)) {
            // It fails for one that this kernel lacks, and for a user who has none.
            let _ = sys::drop_capability(capability);
        }
        restrict(&writable).map_err(io::Error::other)
    });

    let supervisor = Supervisor::new(policy, family, seed, attempts.clone());
    let (sender, listener) = mpsc::channel();
    thread::spawn(move || listener.recv().map(|listener| supervisor.run(&listener)));

    // Landlock guards signals from Linux 6.12 on.
    let guards_signals = strict().scope(Scope::Signal).is_err();
    on_own_thread(|| {
        let _ = sender.send(filter::install(guards_signals)?);
        family.spawn(command)
    })
}

fn restrict(writable: &[PathBuf]) -> Result<(), RulesetError> {
    let access = AccessFs::from_write(ABI::V3);
    let ruleset = Ruleset::default().handle_access(access)?.scope(Scope::Signal)?.create()?;
    ruleset.add_rules(path_beneath_rules(writable, access))?.restrict_self().map(drop)
}

/// A ruleset that fails on what this kernel cannot enforce.
fn strict() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

/// A filter stays on the thread that installs it, and passes to the children that this starts.
fn on_own_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| scope.spawn(work).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
