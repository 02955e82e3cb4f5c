use std::time::Duration;

use super::{app_capnp, string, strings, write_strings};
use crate::{Format, Refusal};

/// How to carry out a call, and what to include in its outcome.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// Also sends the screen as text, for clients that cannot write it themselves.
    pub format: Option<Format>,
    /// Finds out the message that each button sends, as the classic format needs.
    pub with_messages: bool,
    /// Measures what is drawn, which the rules need.
    pub with_drawn_text: bool,
    /// Lets an outcome hold only the nodes that differ from those of the one before.
    pub allows_update: bool,
    /// Secrets that actions may name, and that no outcome may show.
    pub secrets: Vec<Secret>,
    /// The longest real time that a step waits for the app's work on threads, processes and sockets.
    pub patience: Duration,
    /// How long the app may go without progress before it counts as hung.
    pub hang_after: Duration,
    /// Makes a look wait for the app's work as a check does.
    pub awaits_work: bool,
    /// Makes a look wait for the app's work, and fire the timers that are due within 10 seconds.
    pub fires_timers: bool,
    /// Makes a look wait up to `hang_after` for the work that actions have started, and be refused
    /// if that goes on.
    pub needs_results: bool,
    /// Waits only for work that can be seen, and not for real timers or for `slow_tasks`.
    pub is_quick: bool,
    /// The kinds of message whose tasks outlasted the patience in earlier launches.
    pub slow_tasks: Vec<String>,
    /// Names or `#ids` of controls whose messages must not reach `update`.
    pub avoid: Vec<String>,
    /// Keeps what an action's input makes the app send from `update`.
    pub drops_messages: bool,
}

/// A value that is typed as `$NAME`. `Debug` shows only the name.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Secret {
    /// The name, without its `$`.
    pub name: String,
    /// The value.
    pub value: String,
}

impl Options {
    /// Reads the wire form.
    #[doc(hidden)]
    pub fn read(options: app_capnp::options::Reader<'_>) -> capnp::Result<Self> {
        let format = match options.get_format()?.to_str()? {
            "" => None,
            name => Some(name.parse().map_err(|e: Refusal| capnp::Error::failed(e.to_string()))?),
        };
        let secrets = options.get_secrets()?.iter().map(|secret| {
            Ok(Secret { name: string(secret.get_name())?, value: string(secret.get_value())? })
        });

        Ok(Self {
            format,
            with_messages: options.get_with_messages()
                || format.is_some_and(Format::shows_messages),
            with_drawn_text: options.get_with_ink(),
            allows_update: options.get_allows_update(),
            secrets: secrets.collect::<capnp::Result<_>>()?,
            patience: Duration::from_millis(options.get_patience_millis().into()),
            hang_after: Duration::from_millis(options.get_hang_millis().into()),
            awaits_work: options.get_awaits_work(),
            fires_timers: options.get_fires_timers(),
            needs_results: options.get_needs_results(),
            is_quick: options.get_is_quick(),
            slow_tasks: strings(options.get_slow_tasks())?,
            avoid: strings(options.get_avoid())?,
            drops_messages: options.get_drops_messages(),
        })
    }

    /// Writes the wire form.
    pub fn write(&self, mut options: app_capnp::options::Builder<'_>) {
        let millis = |duration: Duration| duration.as_millis().try_into().unwrap_or(u32::MAX);

        if let Some(format) = self.format {
            options.set_format(format.to_string());
        }
        options.set_with_messages(self.with_messages);
        options.set_with_ink(self.with_drawn_text);
        options.set_allows_update(self.allows_update);
        options.set_patience_millis(millis(self.patience));
        options.set_hang_millis(millis(self.hang_after));
        options.set_awaits_work(self.awaits_work);
        options.set_fires_timers(self.fires_timers);
        options.set_needs_results(self.needs_results);
        options.set_is_quick(self.is_quick);
        options.set_drops_messages(self.drops_messages);
        write_strings(
            &self.slow_tasks,
            options.reborrow().init_slow_tasks(self.slow_tasks.len() as u32),
        );
        write_strings(&self.avoid, options.reborrow().init_avoid(self.avoid.len() as u32));

        let mut list = options.init_secrets(self.secrets.len() as u32);
        for (index, secret) in (0..).zip(&self.secrets) {
            let mut entry = list.reborrow().get(index);
            entry.set_name(&secret.name);
            entry.set_value(&secret.value);
        }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            format: None,
            with_messages: false,
            with_drawn_text: false,
            allows_update: false,
            secrets: Vec::new(),
            patience: Duration::from_secs(2),
            hang_after: Duration::from_secs(10),
            awaits_work: false,
            fires_timers: false,
            needs_results: false,
            is_quick: false,
            slow_tasks: Vec::new(),
            avoid: Vec::new(),
            drops_messages: false,
        }
    }
}

impl Secret {
    /// The `value` that `$name` stands for.
    pub fn new(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self { name: name.into(), value: value.into() }
    }
}

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "${}", self.name)
    }
}
