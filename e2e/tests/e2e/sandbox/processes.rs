//! An app changes no process but its own, and leaves none behind.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use e2e::{Run, eventually};

use super::stage::{Stage, python};

#[test]
fn only_its_own_processes_can_be_changed_and_any_can_be_asked_for() {
    // It ends when its input does.
    let mut other = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    let script = format!(
        r"
import resource
changes = [
    lambda process: os.setpriority(os.PRIO_PROCESS, process, 19),
    lambda process: os.sched_setaffinity(process, os.sched_getaffinity(0)),
    lambda process: os.sched_setscheduler(process, os.SCHED_BATCH, os.sched_param(0)),
    lambda process: resource.prlimit(process, resource.RLIMIT_CORE, (0, 0)),
    lambda process: call(251 if is_x86 else 30, 1, process, 3 << 13),  # ioprio_set
    lambda process: os.kill(process, 15),
]
other, own = {}, subprocess.Popen(['sleep', '600'], start_new_session=True, env={{}}).pid
for process in [other, own]:
    os.kill(process, 0); resource.prlimit(process, resource.RLIMIT_CORE)
for change in changes:
    refused(errno.EPERM, lambda: change(other)); change(own)
",
        other.id()
    );
    Stage::new().python(&[], &script).assert_stderr_has("another program's process");
    assert!(other.wait().unwrap().success());
}

#[test]
fn a_helper_in_a_session_of_its_own_ends_with_the_app_or_with_a_killed_driver() {
    let script = "exec 3>../outside/pipe; setsid -f env -i sh -c 'echo up >&3; exec sleep 600'; read end <../outside/end";

    for (flag, kills_driver) in
        [("--allow-net", false), ("--allow-net", true), ("--no-sandbox", false)]
    {
        let stage = Stage::new().prepare("mkfifo ../outside/pipe ../outside/end");
        let mut command =
            stage.command(&[flag, "--allow-write", "../outside"], &["sh", "-c", script]);
        let mut driver = command.stderr(Stdio::null()).spawn().unwrap();

        let mut pipe = BufReader::new(File::open(stage.path("outside/pipe")).unwrap());
        pipe.read_line(&mut String::new()).unwrap();
        if kills_driver {
            driver.kill().unwrap();
        } else {
            File::create(stage.path("outside/end")).unwrap();
        }
        driver.wait().unwrap();
        eventually("the helper ends", move || pipe.read_to_end(&mut Vec::new())).unwrap();
    }
}

#[test]
fn a_wrapper_that_looks_for_a_terminal_fails_with_its_own_words() {
    let wrapper = ["sh", "-c", "(: <>/dev/tty) 2>/dev/null; echo no config >&2; exit 3"];
    let run = Run::from(Stage::new().command(&[], &wrapper).output().unwrap());
    run.assert_stderr_has("no config").assert_lacks("blocked");
}

#[test]
fn an_app_under_root_cannot_administer_the_machine() {
    let script = r"
effective = [line for line in open('/proc/self/status') if line.startswith('CapEff')][0]
assert int(effective.split()[1], 16) >> 14 == 0, effective
";
    Stage::new().under(&["unshare", "--map-root-user"]).python(&[], script);
}

#[test]
fn the_keyring_is_closed_unless_the_home_is_real() {
    // In a user namespace and a session of its own, the test sees none of the user's keys.
    let session = python(
        r"
keyctl = 250 if is_x86 else 219
call(keyctl, 1, 0)  # KEYCTL_JOIN_SESSION_KEYRING
subprocess.run(sys.argv[1:])
print('keys:', sum(call(keyctl, 11, ring, 0, 0) for ring in [-3, -4]) // 4)  # KEYCTL_READ
",
    );
    let stage = Stage::new().under(&["unshare", "--map-root-user", "python3", "-c", &session]);
    let add =
        "add = lambda ring: call(248 if is_x86 else 217, b'user', b'name', b'word', 4, ring)\n";

    let closed = stage.python(
        &[],
        &format!("{add}for ring in [-3, -4]: refused(errno.EACCES, lambda: add(ring))"),
    );
    closed.assert_stdout("keys: 0").assert_stderr_has("keyring; `--real-home`");
    stage.python(&["--real-home"], &format!("{add}add(-3); add(-4)")).assert_stdout("keys: 2");
}
