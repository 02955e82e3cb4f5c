//! A timeout in real time, for a future that runs on the virtual clock.

use std::io;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use futures::channel::oneshot;

use super::os;

/// A thread that keeps one timeout at a time.
pub(super) struct Alarm {
    settings: mpsc::Sender<(Duration, oneshot::Sender<()>)>,
}

impl Alarm {
    pub fn start() -> io::Result<Self> {
        let (settings, inbox) = mpsc::channel::<(Duration, oneshot::Sender<()>)>();
        os::spawn("alarm", move || {
            os::exempt_from_clocks();
            let mut setting = inbox.recv().ok();
            while let Some((delay, bell)) = setting {
                setting = match inbox.recv_timeout(delay) {
                    Err(RecvTimeoutError::Timeout) => {
                        let _ = bell.send(());
                        inbox.recv().ok()
                    }
                    next => next.ok(),
                };
            }
        })?;
        Ok(Self { settings })
    }

    /// Completes after `delay`, or once the alarm is set again.
    pub fn after(&self, delay: Duration) -> oneshot::Receiver<()> {
        let (bell, ringing) = oneshot::channel();
        let _ = self.settings.send((delay, bell));
        ringing
    }
}
