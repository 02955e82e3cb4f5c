//! Builds the app on a thread, so that no call takes longer than a client waits.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::app::App;
use crate::build;
use crate::cli::AppArgs;
use crate::error::{Result, bail};

/// How long the call that starts the first build waits. Cargo needs about a second to see that all is
/// up to date, and a real first build takes minutes.
const FIRST_WAIT: Duration = Duration::from_secs(3);
/// How long any other call waits. Most rebuilds end within it, and clients give up after a minute.
const WAIT: Duration = Duration::from_secs(25);

pub(super) struct Builds {
    flags: AppArgs,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    running: Option<Receiver<Result<App>>>,
    has_started: bool,
}

impl Builds {
    pub fn new(flags: AppArgs) -> Self {
        Self { flags, state: Mutex::default() }
    }

    pub fn folder(&self) -> &Path {
        self.flags.folder()
    }

    /// The app as its source is now, or else an error that says how far its build has got.
    pub fn app(&self) -> Result<App> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let deadline = Instant::now() + if state.has_started { WAIT } else { FIRST_WAIT };
        state.has_started = true;

        // The source may have changed since an earlier call's build began, so another follows that.
        if let Some(earlier) = state.running.take().filter(|earlier| earlier.try_recv().is_err()) {
            drop(state.wait(earlier, deadline)?);
        }
        state.wait(self.start(), deadline.max(Instant::now() + FIRST_WAIT))
    }

    fn start(&self) -> Receiver<Result<App>> {
        let ((sender, receiver), flags) = (mpsc::channel(), self.flags.clone());
        thread::spawn(move || drop(sender.send(flags.app())));
        receiver
    }
}

impl State {
    fn wait(&mut self, build: Receiver<Result<App>>, deadline: Instant) -> Result<App> {
        match build.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(built) => built,
            Err(RecvTimeoutError::Disconnected) => bail!("the build has panicked; call again"),
            Err(RecvTimeoutError::Timeout) => {
                self.running = Some(build);
                bail!(
                    "the app is still being built ({}), so this call did nothing. The build goes on, \
                     and a first one takes minutes. Make the same call again",
                    build::progress()
                )
            }
        }
    }
}
