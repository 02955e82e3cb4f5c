//! What the environment asks of a driven app.

use std::net::{Ipv4Addr, SocketAddr};

use llm_schema::environment::{CLOCK, HOST, LAUNCHER, LISTEN, PRESET};
use llm_schema::{Refusal, quote};
use native::Program;

pub(super) struct Settings {
    pub host: Host,
    pub listen: SocketAddr,
    pub launcher: Option<SocketAddr>,
    pub has_virtual_clock: bool,
    /// An index into the program's presets.
    pub preset: Option<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum Host {
    Headless,
    Window,
}

impl Settings {
    pub fn from_environment(program: &impl Program) -> Result<Self, String> {
        let presets =
            program.presets().iter().enumerate().map(|(index, preset)| (preset.name(), index));

        Ok(Self {
            host: choice(HOST, [("headless", Host::Headless), ("window", Host::Window)])?
                .unwrap_or(Host::Headless),
            listen: loopback(LISTEN)?.unwrap_or((Ipv4Addr::LOCALHOST, 0).into()),
            launcher: loopback(LAUNCHER)?,
            has_virtual_clock: choice(CLOCK, [("virtual", true), ("real", false)])?.unwrap_or(true),
            preset: choice(PRESET, presets)?,
        })
    }
}

fn variable(name: &str) -> Option<String> {
    let value = std::env::var_os(name).filter(|value| !value.is_empty())?;
    Some(value.to_string_lossy().into_owned())
}

fn choice<'a, T>(
    name: &str,
    choices: impl IntoIterator<Item = (&'a str, T)>,
) -> Result<Option<T>, String> {
    let Some(value) = variable(name) else {
        return Ok(None);
    };
    let (words, meanings): (Vec<&str>, Vec<T>) = choices.into_iter().unzip();

    match words.iter().position(|word| *word == value) {
        Some(index) => Ok(meanings.into_iter().nth(index)),
        None if words.is_empty() => {
            Err(format!("{name} is {}, but this app offers no choices; unset it", quote(&value)))
        }
        None => Err(Refusal::new(format!("{name} cannot be {}", quote(&value)))
            .with_nearest(&value, words.iter().map(|word| (*word, word)))
            .to_string()),
    }
}

fn loopback(name: &str) -> Result<Option<SocketAddr>, String> {
    let parse = |value: String| {
        value.parse().ok().filter(|address: &SocketAddr| address.ip().is_loopback()).ok_or_else(
            || {
                format!(
                    "{name} is {}, but must be a loopback address such as 127.0.0.1:7000",
                    quote(&value)
                )
            },
        )
    };
    variable(name).map(parse).transpose()
}
