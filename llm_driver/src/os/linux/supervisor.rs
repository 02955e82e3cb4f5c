//! Hears each call that the filter holds back, and answers it as the policy says.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;

use libc::{seccomp_notif, seccomp_notif_resp};
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::signal::kill;
use nix::unistd::Pid;

use super::caller::{Caller, Reply};
use super::calls::{self, Call, FileCall, ProcessCall};
use super::family::Family;
use super::network::Network;
use super::policy::{Denial, Policy};
use super::random::Random;
use super::writes::Writes;
use super::{filter, sys};
use crate::os::access::Attempts;

/// The supervisor of one launch.
pub(super) struct Supervisor {
    policy: Policy,
    family: Family,
    network: Network,
    random: Random,
    attempts: Attempts,
}

impl Supervisor {
    pub fn new(policy: Policy, family: Family, seed: Option<u64>, attempts: Attempts) -> Self {
        Self { policy, family, network: Network::new(family), random: Random::new(seed), attempts }
    }

    /// Answers calls until the last process with the filter has ended.
    pub fn run(mut self, listener: &OwnedFd) {
        while has_call(listener) {
            let Some(call) = sys::receive(listener) else { continue };

            let mut reply = seccomp_notif_resp { id: call.id, val: 0, error: 0, flags: 0 };
            match self.answer(&call) {
                Ok(Reply::Proceed) => reply.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
                Ok(Reply::Done(Ok(()))) => {}
                Ok(Reply::Filled(length)) => reply.val = length as i64,
                Ok(Reply::Done(Err(error))) => {
                    reply.error = -error.raw_os_error().unwrap_or(libc::EIO)
                }
                // A process that has been killed meanwhile cannot be read, but has attempted nothing.
                Err(_) if !sys::is_waiting(listener, &call) => continue,
                Err(denial) => {
                    self.attempts.add(denial.note);
                    reply.error = -denial.errno;
                }
            }
            sys::reply(listener, reply);
        }
    }

    fn answer(&mut self, waiting: &seccomp_notif) -> Result<Reply, Denial> {
        let is_native = Some(waiting.data.arch) == filter::ARCHITECTURE;
        let Some((_, call)) =
            calls::all().find(|&(number, _)| is_native && number as i32 == waiting.data.nr)
        else {
            return Err(Denial::new(libc::ENOSYS, "run a 32-bit program", "--no-sandbox"));
        };
        let Ok(caller) = Caller::new(waiting.pid, waiting.data.args) else {
            return answer_unread(call);
        };

        let writes = Writes { caller: &caller, policy: &self.policy, attempts: &self.attempts };
        match call {
            Call::File(call) => writes.answer(call),
            Call::Socket(call) => self.network.answer(call, &writes),
            Call::Process(call) => self.answer_about_process(call, &caller),
            Call::Keyring => self.policy.keyring().map(|()| Reply::Proceed),
            Call::Random => Ok(self.random.answer(&caller)),
            Call::Ipc => self.policy.ipc().map(|()| Reply::Proceed),
        }
    }

    /// Lets the app change its own processes alone. A group goes by its leader.
    fn answer_about_process(&self, call: ProcessCall, caller: &Caller) -> Result<Reply, Denial> {
        let first = caller.int(0);
        let target = match call {
            ProcessCall::Limit if caller.arguments[2] == 0 => return Ok(Reply::Proceed),
            ProcessCall::Kill if caller.int(1) == 0 && first == 0 => return Ok(Reply::Proceed),
            // Landlock would refuse even this question, which changes nothing.
            ProcessCall::Kill if caller.int(1) == 0 => {
                return Ok(Reply::Done(kill(Pid::from_raw(first), None).map_err(io::Error::from)));
            }
            ProcessCall::Kill => (first != -1).then_some(first.saturating_abs()),
            ProcessCall::Tune | ProcessCall::Limit | ProcessCall::Signal => Some(first),
            ProcessCall::Prioritize { one_process } => {
                (first <= one_process + 1).then_some(caller.int(1))
            }
            ProcessCall::SignalOpen => caller.number_in(&format!("fdinfo/{first}"), "Pid:"),
        };

        let is_outside = |process: i32| {
            Family::of(process) != Some(self.family)
                && Path::new(&format!("/proc/{process}")).exists()
        };
        if target.is_none_or(is_outside) {
            return Err(Denial::new(
                libc::EPERM,
                "change another program's process",
                "--no-sandbox",
            ));
        }
        Ok(Reply::Proceed)
    }
}

/// Refuses a call whose arguments cannot be read, unless Landlock guards it too.
fn answer_unread(call: Call) -> Result<Reply, Denial> {
    match call {
        Call::File(
            FileCall::Open(_)
            | FileCall::Overwrite(_)
            | FileCall::Create(_)
            | FileCall::Remove(_)
            | FileCall::Link { .. }
            | FileCall::Rename { .. },
        )
        | Call::Random => Ok(Reply::Proceed),
        _ => Err(Denial::new(
            libc::EPERM,
            "act from a process whose memory it cannot read",
            "--no-sandbox",
        )),
    }
}

/// Waits for a call, or until no process has the filter.
fn has_call(listener: &OwnedFd) -> bool {
    let mut ready = [PollFd::new(listener.as_fd(), PollFlags::POLLIN)];
    while poll(&mut ready, PollTimeout::NONE) == Err(Errno::EINTR) {}
    ready[0].revents().is_some_and(|events| events.contains(PollFlags::POLLIN))
}
