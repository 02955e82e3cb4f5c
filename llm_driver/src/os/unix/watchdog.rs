//! Clears away apps and their homes if the driver is killed, which no code of its own can do.
//!
//! A shell reads the current list from a pipe, and acts on the last one when the pipe closes.

use std::collections::BTreeSet;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};

const SCRIPT: &str = r#"
while read -r line; do last=$line; done
for item in $last; do
    case $item in
    +*) for limits in $(grep -ls "^Max file locks  *${item#+} " /proc/[0-9]*/limits); do
            process=${limits%/limits}
            kill -s KILL "${process#/proc/}"
        done ;;
    -*) kill -s KILL -- "$item" ;;
    *) chmod -R u+rwX -- "./$item"; rm -rf -- "./$item" ;;
    esac
done"#;

/// An item of the list, until this is dropped: the processes with a mark as `+MARK`, a process
/// group as `-ID`, or the name of a folder in the temporary one.
pub struct Watch(String);

impl Watch {
    pub fn new(item: String) -> Self {
        update(|items| items.insert(item.clone()));
        Self(item)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        update(|items| items.remove(&self.0));
    }
}

fn update(change: impl FnOnce(&mut BTreeSet<String>) -> bool) {
    static WATCHDOG: LazyLock<Mutex<(BTreeSet<String>, Option<Child>)>> = LazyLock::new(|| {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT]).current_dir(std::env::temp_dir());
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        shell.process_group(0);
        Mutex::new((BTreeSet::new(), shell.spawn().ok()))
    });

    let (items, shell) = &mut *WATCHDOG.lock().unwrap_or_else(PoisonError::into_inner);
    change(items);
    if let Some(pipe) = shell.as_mut().and_then(|shell| shell.stdin.as_mut()) {
        let line = items.iter().map(String::as_str).collect::<Vec<_>>().join(" ") + "\n";
        let _ = pipe.write_all(line.as_bytes());
    }
}
