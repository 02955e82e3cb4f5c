//! The process that keeps an app open between commands, and the way to call it.
//!
//! A call is one connection over loopback: the token and a request as two lines, then the reply.

use std::convert::Infallible;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use llm_schema::wire::Token;

use super::register::Entry;
use super::{Clerk, Refused, Register, Reply, Request};

/// How long a caller may take over its lines, and how long they may be.
const CALL_TIMEOUT: Duration = Duration::from_secs(5);
const LONGEST_CALL: u64 = 8 << 20;
/// How often a keeper looks whether it is still wanted.
const ROUND: Duration = Duration::from_millis(250);

struct Keeper<'a> {
    register: &'a Register,
    token: Token,
    clerk: Clerk,
    /// How many calls are under way, and when the last one ended.
    activity: Mutex<(usize, Instant)>,
}

/// Starts the app and answers calls, until it is stopped, has been `idle` for that long, or can no
/// longer be found. It calls `ready` once it listens.
pub(crate) fn keep(
    register: &Register,
    clerk: Clerk,
    idle: Duration,
    ready: impl FnOnce(),
) -> Result<Infallible, Refused> {
    let name = &register.name;
    let Some(_lock) = register.claim()? else {
        return Err(Refused(format!(
            "an app is open as `{name}` already; `restart` or `stop` it, or choose another --session"
        )));
    };
    clerk.ask(Request::Look { with_messages: false })?;

    let (listener, token) = (TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?, Token::random()?);
    register.enter(&Entry { address: listener.local_addr()?, token: token.expose().into() })?;
    let keeper = &Keeper { register, token, clerk, activity: Mutex::new((0, Instant::now())) };
    ready();

    thread::scope(|scope| {
        scope.spawn(|| {
            for stream in listener.incoming().flatten() {
                scope.spawn(move || keeper.serve(&stream));
            }
        });
        while keeper.is_wanted(idle) {
            thread::sleep(ROUND);
        }
        keeper.quit()
    })
}

impl Keeper<'_> {
    fn serve(&self, mut stream: &TcpStream) -> io::Result<()> {
        stream.set_read_timeout(Some(CALL_TIMEOUT))?;
        let mut lines = BufReader::new(stream.take(LONGEST_CALL)).lines();
        let mut line = || lines.next().transpose().map(Option::unwrap_or_default);
        if !self.token.accepts(&line()?) {
            return Ok(());
        }
        // No request means to stop, which must not wait behind one that takes long.
        let Some(request) = serde_json::from_str(&line()?)? else { self.quit() };

        let activity = || self.activity.lock().unwrap_or_else(PoisonError::into_inner);
        activity().0 += 1;
        let reply = self.clerk.ask(request);
        let mut activity = activity();
        *activity = (activity.0 - 1, Instant::now());
        drop(activity);

        stream.write_all(&serde_json::to_vec(&reply)?)
    }

    fn is_wanted(&self, idle: Duration) -> bool {
        let (calls, last) = *self.activity.lock().unwrap_or_else(PoisonError::into_inner);
        let is_listed = self.register.entry().is_ok_and(|entry| self.token.accepts(&entry.token));
        is_listed && (calls > 0 || last.elapsed() < idle)
    }

    fn quit(&self) -> ! {
        if self.register.entry().is_ok_and(|entry| self.token.accepts(&entry.token)) {
            self.register.strike();
        }
        crate::exit(0)
    }
}

impl Register {
    pub(super) fn ask(&self, request: Request) -> Result<Reply, Refused> {
        let reply = self.call(Some(request))?;
        serde_json::from_slice(&reply).unwrap_or_else(|_| Err(self.lost()))
    }

    /// Ends the app and its keeper, and returns once they are gone.
    pub fn stop(&self) -> Result<(), Refused> {
        self.call(None)?;
        let deadline = Instant::now() + CALL_TIMEOUT;
        while self.is_open() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(5));
        }
        Ok(())
    }

    fn call(&self, request: Option<Request>) -> Result<Vec<u8>, Refused> {
        if !self.is_open() {
            self.strike();
            return Err(self.lost());
        }
        let Entry { address, token } = self.entry()?;
        let request = serde_json::to_string(&request).map_err(io::Error::from)?;

        let (mut stream, mut reply) = (TcpStream::connect(address)?, Vec::new());
        stream.write_all(format!("{token}\n{request}\n").as_bytes())?;
        stream.read_to_end(&mut reply)?;
        Ok(reply)
    }

    fn lost(&self) -> Refused {
        let open: Vec<_> = Self::all_open().into_iter().map(|register| register.name).collect();
        let others = match &open[..] {
            [] => String::new(),
            _ => format!(", or choose one with --session: {}", open.join(", ")),
        };
        Refused(format!(
            "no app is open as `{}`; open one with `llm-driver start`{others}",
            self.name
        ))
    }
}

impl From<io::Error> for Refused {
    fn from(error: io::Error) -> Self {
        Self(format!("cannot keep an app open: {error}"))
    }
}
