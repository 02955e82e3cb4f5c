//! Tells the app's host which connections are being answered, so that a step waits for those alone.

use std::collections::{BTreeSet, VecDeque};
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use llm_schema::proxy::{self, BUSY, Busy};
use tokio_util::sync::CancellationToken;

use crate::parallel::lock;

#[derive(Clone)]
pub(super) struct Activity(Arc<Mutex<State>>);

struct State {
    folder: PathBuf,
    file: File,
    count: u32,
    busy: BTreeSet<u32>,
    /// Those that the app is making, and that have not been accepted yet.
    announced: VecDeque<u32>,
}

/// A connection, which counts as work until this is dropped.
pub(super) struct Work {
    activity: Activity,
    number: u32,
    /// The file that says that it is never to be answered.
    mark: PathBuf,
    pub silenced: CancellationToken,
}

impl Activity {
    pub fn new(folder: &Path) -> io::Result<Self> {
        let (file, (count, busy, announced)) =
            (File::create(folder.join(BUSY))?, Default::default());
        Ok(Self(Arc::new(Mutex::new(State {
            folder: folder.to_owned(),
            file,
            count,
            busy,
            announced,
        }))))
    }

    /// Counts a connection from before the app's `connect` returns, so that no step ends in between.
    pub fn announce(&self) {
        let mut state = lock(&self.0);
        let number = state.add();
        state.announced.push_back(number);
    }

    /// The work on a connection from `port` that has just been accepted.
    pub fn begin(&self, port: u16) -> Work {
        let mut state = lock(&self.0);
        let number = state.announced.pop_front().unwrap_or_else(|| state.add());
        let (mark, silenced) = (state.folder.join(proxy::silent(port)), CancellationToken::new());
        Work { activity: self.clone(), number, mark, silenced }
    }
}

impl State {
    fn add(&mut self) -> u32 {
        self.count += 1;
        self.busy.insert(self.count);
        self.publish();
        self.count
    }

    /// If the disk is full, a step waits as it does for any connection.
    fn publish(&mut self) {
        let busy = Busy::new(self.busy.iter().copied());
        let _ = self.file.rewind().and_then(|()| self.file.write_all(&busy.0));
    }
}

impl Work {
    /// Nothing tells when a reply is due on this connection, as it is no longer one for requests.
    pub fn detach(&self) {
        let mut state = lock(&self.activity.0);
        if state.busy.remove(&self.number) {
            state.publish();
        }
    }

    /// Nothing will ever come on this connection, so the app's timeout can pass on the virtual clock.
    pub fn fall_silent(&self) {
        let _ = File::create(&self.mark);
        self.silenced.cancel();
        self.detach();
    }
}

impl Drop for Work {
    fn drop(&mut self) {
        let _ = self.silenced.is_cancelled().then(|| fs::remove_file(&self.mark));
        self.detach();
    }
}
