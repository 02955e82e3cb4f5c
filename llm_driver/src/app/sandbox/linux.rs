//! Starts a process in the sandbox.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::{LazyLock, mpsc};
use std::{io, thread};

use landlock::{
    ABI, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope,
    path_beneath_rules,
};

use super::overlays::Overlays;
use super::policy::Policy;
use super::{Attempts, filter, supervisor};
use crate::app::LaunchOptions;
use crate::app::group::Group;
use crate::app::home::Home;

/// Why this system cannot enforce the sandbox, if it cannot.
pub(in crate::app) fn lack() -> Option<&'static str> {
    static LACK: LazyLock<Option<&str>> = LazyLock::new(|| {
        let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        if ruleset.handle_access(AccessFs::from_write(ABI::V2)).and_then(Ruleset::create).is_err() {
            return Some("this kernel has no Landlock, which needs Linux 5.19");
        }
        // A filter is for good, so it is tried on a thread that then ends.
        let filtered = thread::spawn(filter::install).join();
        (!matches!(filtered, Ok(Ok(_)))).then_some("this system allows no seccomp supervisor")
    });
    *LACK
}

/// Starts `command`, which may connect to the driver on the loopback port `launcher`.
pub(in crate::app) fn spawn(
    command: &mut Command,
    launch: &LaunchOptions,
    home: &Home,
    launcher: u16,
    attempts: &Attempts,
) -> io::Result<(Child, Group)> {
    let mut policy = Policy::new(launch, home, launcher)?;
    let overlays = Overlays::prepare(home, &policy.writable)?;
    policy.private.extend(overlays.iter().flat_map(Overlays::folders));

    let writable = [&policy.writable[..], &policy.private, &policy.devices].concat();
    let confine = move || {
        overlays.as_ref().map_or(Ok(()), Overlays::mount)?;
        let access = AccessFs::from_write(ABI::V3);
        let ruleset = Ruleset::default()
            .handle_access(access)
            .and_then(|it| it.scope(Scope::Signal)?.create());
        let restricted = ruleset
            .and_then(|it| it.add_rules(path_beneath_rules(&writable, access))?.restrict_self());
        restricted.map(drop).map_err(io::Error::other)
    };
    // SAFETY: It takes no lock but the allocator's, which libc makes safe to use after a fork.
    #[expect(unsafe_code, reason = "a namespace can only be entered between fork and exec")]
    unsafe {
        command.pre_exec(confine)
    };

    let (attempts, (sender, listener)) = (attempts.clone(), mpsc::channel());
    thread::spawn(move || {
        listener.recv().map(|listener| supervisor::run(&listener, &policy, &attempts))
    });

    // A child inherits the filter of the thread that starts it, and no other thread gets it.
    let spawn = || {
        let _ = sender.send(filter::install()?);
        Group::spawn(command)
    };
    thread::scope(|scope| scope.spawn(spawn).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
