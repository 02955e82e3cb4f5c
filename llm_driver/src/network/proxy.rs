//! What all the connections of one launch share.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::net::SocketAddr;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

use llm_schema::{Note, NoteKind};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::activity::Activity;
use super::address::Destination;
use super::exchange::Exchange;
use super::options::Options;
use super::pattern;
use super::recording::History;
use super::rule::Rule;
use crate::parallel::lock;

/// An app that retries without pause would otherwise fill the memory.
const MOST_EXCHANGES: usize = 10_000;
/// How many of the last requests are searched for the one that another tries again.
const RETRY_DISTANCE: usize = 16;
/// After this many failures of a request, the app is taken to be in a loop.
const LOOPING: usize = 2;
/// The most notes of one kind that one step has.
const MOST_NOTES: usize = 12;

pub(super) struct Proxy {
    pub options: Options,
    /// Whether each host is allowed.
    pub is_open: bool,
    pub folder: PathBuf,
    pub activity: Activity,
    /// Changes whenever the connections are to be dropped.
    pub outage: watch::Sender<()>,
    pub closed: CancellationToken,
    state: Mutex<State>,
}

#[derive(Default)]
pub(super) struct State {
    pub rules: Vec<Rule>,
    pub is_offline: bool,
    /// Where each service listens, by the port that the app knows it by.
    pub services: HashMap<u16, SocketAddr>,
    /// The hosts that the app has looked up.
    pub names: Vec<String>,
    /// The last ones, by their numbers from 0.
    pub exchanges: BTreeMap<usize, Exchange>,
    pub history: History,
    /// The numbers of the exchanges that the last notes told of.
    pub latest: Range<usize>,
    /// Where connections were to go of which nothing could be read.
    pub unserved: Vec<Destination>,
    /// Whether any has been refused before it could say where.
    pub has_refused: bool,
    notes: Vec<Note>,
}

/// The server that the app may reach at some destination.
pub(super) enum Upstream {
    Service(SocketAddr),
    Host,
}

impl Proxy {
    pub fn new(options: Options, is_open: bool, folder: PathBuf) -> io::Result<Self> {
        let (activity, (outage, closed, state)) = (Activity::new(&folder)?, Default::default());
        Ok(Self { options, is_open, folder, activity, outage, closed, state })
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    pub fn upstream(&self, to: &Destination) -> Option<Upstream> {
        let service = self.state().services.get(&to.port).copied().filter(|_| to.is_local());
        let is_allowed = self.is_open || self.options.allowed.iter().any(|host| host.allows(to));
        service.map(Upstream::Service).or(is_allowed.then_some(Upstream::Host))
    }

    /// Whether anything could answer there, or wants to know what is sent there.
    pub fn may_serve(&self, to: &Destination) -> bool {
        self.upstream(to).is_some()
            || self.options.checked.iter().any(|checked| pattern::may_lead_to(checked, to))
            || self.options.recording.as_ref().is_some_and(|recording| recording.has(to))
            || self.state().rules.iter().any(|rule| pattern::may_lead_to(&rule.pattern, to))
    }

    /// Whether no more is to be learnt in this step, as the app only tries again what nothing will
    /// answer. A handshake for each try would make a `wait` many times slower.
    pub fn is_futile(&self) -> bool {
        let state = self.state();
        let mut this_step = state.exchanges.range(state.latest.end..);
        let Options { allowed, recording, checked, .. } = &self.options;
        !self.is_open
            && (allowed.is_empty() && recording.is_none() && checked.is_empty())
            && (state.rules.is_empty() && state.services.is_empty())
            && this_step.any(|(_, exchange)| exchange.failures >= LOOPING)
    }

    pub fn drop_connections(&self) {
        self.outage.send_replace(());
    }

    pub fn close(&self) {
        self.closed.cancel();
    }
}

impl State {
    /// Gives the number of `exchange`.
    pub fn add(&mut self, mut exchange: Exchange) -> usize {
        let mut recent = self.exchanges.values().rev().take(RETRY_DISTANCE);
        let last = recent.find(|earlier| earlier.request.is_like(&exchange.request));
        exchange.failures =
            last.filter(|last| !last.has_succeeded()).map_or(0, |last| last.failures + 1);

        let number = self.count();
        self.exchanges.insert(number, exchange);
        if self.exchanges.len() > MOST_EXCHANGES {
            self.exchanges.pop_first();
        }
        number
    }

    /// How many requests there have been.
    pub fn count(&self) -> usize {
        self.exchanges.last_key_value().map_or(0, |(last, _)| last + 1)
    }

    pub fn note(&mut self, note: Note) {
        if self.notes.len() < MOST_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Notes that a connection `to` there stays cut off, for this `reason`.
    pub fn cut_off(&mut self, to: &Destination, reason: String) {
        self.note(Note::new(NoteKind::Blocked, reason));
        if !self.unserved.contains(to) {
            self.unserved.push(to.clone());
        }
    }

    /// They are sorted, as requests that are sent together come in any order.
    pub fn take_notes(&mut self) -> Vec<Note> {
        self.latest = self.latest.end..self.count();
        let mut notes = std::mem::take(&mut self.notes);
        notes.extend(self.exchanges.range(self.latest.clone()).map(|(_, one)| one.note()));
        notes.sort_by(|a, b| a.text.cmp(&b.text));
        notes.dedup();

        let (mut blocked, mut sent): (Vec<_>, Vec<_>) =
            notes.into_iter().partition(|note| note.kind == NoteKind::Blocked);
        blocked.truncate(MOST_NOTES);
        if let Some(more @ 1..) = sent.len().checked_sub(MOST_NOTES) {
            sent.truncate(MOST_NOTES);
            sent.push(Note::new(NoteKind::Request, format!("requested {more} more")));
        }
        [sent, blocked].concat()
    }
}
