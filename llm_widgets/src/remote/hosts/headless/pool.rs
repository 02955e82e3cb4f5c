//! The threads on which tasks run in place of tokio's workers.
//!
//! The paused runtime has only one thread, which a task must not block. The pool of `futures` would
//! not do, as it makes that crate's `block_on` panic where a worker of tokio's does not.

use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use async_task::Runnable;

use crate::remote::runtime::os;

/// As many tasks as this may block their threads before the others are kept waiting.
const THREADS: usize = 8;

pub(super) struct Pool {
    queue: mpsc::Sender<Runnable>,
}

impl Pool {
    pub fn start() -> Self {
        let (queue, runnables) = mpsc::channel::<Runnable>();
        let runnables = Arc::new(Mutex::new(runnables));

        for _ in 0..THREADS {
            let runnables = Arc::clone(&runnables);
            thread::spawn(move || {
                os::hide_thread();
                let next = || runnables.lock().ok()?.recv().ok();
                while let Some(runnable) = next() {
                    runnable.run();
                }
            });
        }
        Self { queue }
    }

    pub fn spawn(&self, future: impl Future<Output = ()> + Send + 'static) {
        let queue = self.queue.clone();
        let (runnable, task) =
            async_task::spawn(future, move |runnable| drop(queue.send(runnable)));
        runnable.schedule();
        task.detach();
    }
}
