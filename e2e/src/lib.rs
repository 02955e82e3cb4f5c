//! What the end-to-end tests stand on: the workspace's real binaries, and a way to run them.
//!
//! Run the tests as `cargo test --workspace --test e2e FILTER`. Without `--workspace`, cargo
//! chooses other features, and the binaries have to be built a second time.
//!
//! ```no_run
//! let run = e2e::driver(["do", "click #increment_button"]).counter().run();
//! run.assert_code(0).assert_stdout_has(r#"text "1""#);
//! ```

mod binaries;
mod driven;
mod run;
mod standalone;

pub mod stand_in;

pub use binaries::{binary, workspace};
pub use driven::{Driven, Host};
pub use run::{Invocation, Run, driver, is_wine, program};
pub use standalone::Standalone;

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

/// The text of each note.
pub fn texts(notes: &[llm_schema::Note]) -> Vec<&str> {
    notes.iter().map(|note| note.text.as_str()).collect()
}

/// Waits for `work`, and fails the test rather than hang if `event` never comes.
#[track_caller]
pub fn eventually<T: Send + 'static>(event: &str, work: impl FnOnce() -> T + Send + 'static) -> T {
    const NEVER: Duration = Duration::from_mins(2);

    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(work()));
    match receiver.recv_timeout(NEVER) {
        Ok(result) => result,
        Err(error) => panic!("expected that {event}: {error}"),
    }
}
