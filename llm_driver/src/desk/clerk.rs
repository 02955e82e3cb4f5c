//! A desk on a thread of its own, since a session cannot move between threads.

use std::sync::mpsc::{self, Sender};
use std::thread;

use super::{Desk, Refused, Reply, Request, Source};

type Errand = (Request, Sender<Result<Reply, Refused>>);

/// Takes requests to a desk from any thread, one at a time.
#[derive(Clone)]
pub(crate) struct Clerk(Sender<Errand>);

impl Clerk {
    pub fn hire(source: Source) -> Self {
        let (sender, errands) = mpsc::channel::<Errand>();
        thread::spawn(move || {
            let mut desk = Desk::new(source);
            for (request, reply) in errands {
                // One who has stopped waiting needs no reply.
                let _ = reply.send(desk.answer(request));
            }
        });
        Self(sender)
    }

    pub fn ask(&self, request: Request) -> Result<Reply, Refused> {
        let (sender, reply) = mpsc::channel();
        let _ = self.0.send((request, sender));
        reply
            .recv()
            .unwrap_or_else(|_| Err(Refused("the driver has failed; start it again".into())))
    }
}
