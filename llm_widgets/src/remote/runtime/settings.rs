//! What the environment asks of a driven app.

use std::net::{Ipv4Addr, SocketAddr};
use std::ops::RangeInclusive;

use iced_core::{Size, theme};
use llm_schema::environment::{
    CLOCK, FONTS, HOLD, HOST, LAUNCHER, LISTEN, PRESET, SCALE, SIZE, STRETCH, THEME,
};
use llm_schema::{Action, Capabilities, Refusal, quote};
use native::Program;

use super::os;

pub(crate) struct Settings {
    pub host: HostKind,
    pub listen: SocketAddr,
    pub launcher: Option<SocketAddr>,
    pub clock: ClockKind,
    pub is_holding: bool,
    /// An index into the program's presets.
    pub preset: Option<usize>,
    pub desktop: Desktop,
    pub has_system_fonts: bool,
    /// How many times wider letters are drawn.
    pub stretch: Option<f32>,
}

/// The system that a headless app finds itself on.
#[derive(Clone, Copy)]
pub(crate) struct Desktop {
    pub theme: theme::Mode,
    pub scale: f32,
    /// The largest size at which a window opens.
    pub opening_size: Size,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ClockKind {
    Virtual,
    /// Virtual, but tasks stay on the app's own executor.
    Threaded,
    Real,
}

#[derive(Clone, Copy)]
pub(crate) enum HostKind {
    Headless,
    Window,
}

impl Settings {
    pub fn from_environment(program: &impl Program) -> Result<Self, String> {
        let presets =
            program.presets().iter().enumerate().map(|(index, preset)| (preset.name(), index));

        let host = choice(HOST, [("headless", HostKind::Headless), ("window", HostKind::Window)])?
            .unwrap_or(HostKind::Headless);
        let asked = [THEME, SCALE, SIZE].into_iter().find(|name| variable(name).is_some());
        if let (HostKind::Window, Some(name)) = (host, asked) {
            return Err(format!("{name} is for headless runs, as a window is on your own desktop"));
        }

        Ok(Self {
            host,
            listen: loopback(LISTEN)?.unwrap_or((Ipv4Addr::LOCALHOST, 0).into()),
            launcher: loopback(LAUNCHER)?,
            clock: choice(
                CLOCK,
                [
                    ("virtual", ClockKind::Virtual),
                    ("threaded", ClockKind::Threaded),
                    ("real", ClockKind::Real),
                ],
            )?
            .unwrap_or(ClockKind::Virtual),
            is_holding: variable(HOLD).is_some(),
            preset: choice(PRESET, presets)?,
            desktop: Desktop {
                theme: choice(THEME, [("light", theme::Mode::Light), ("dark", theme::Mode::Dark)])?
                    .unwrap_or(theme::Mode::Light),
                scale: factor(SCALE, 0.5..=4.0)?.unwrap_or(1.0),
                opening_size: size(SIZE)?.unwrap_or(Size::INFINITE),
            },
            has_system_fonts: choice(FONTS, [("system", true), ("bundled", false)])?
                .unwrap_or(matches!(host, HostKind::Window)),
            stretch: factor(STRETCH, 1.0..=3.0)?,
        })
    }

    /// What a host with these settings can do on this system.
    pub fn capabilities(&self) -> Capabilities {
        let is_headless = matches!(self.host, HostKind::Headless);
        let mut can = Capabilities::default();
        can.virtual_clock = is_headless && self.clock != ClockKind::Real;
        can.system_clocks = can.virtual_clock && os::MOVES_CLOCKS;
        can.drawn_text = is_headless;
        can.sees_work = os::SEES_WORK;
        can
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

fn parsed<T>(
    name: &str,
    form: &str,
    parse: impl FnOnce(&str) -> Option<T>,
) -> Result<Option<T>, String> {
    let error = |value: &str| format!("{name} is {}, but must be {form}", quote(value));
    variable(name).map(|value| parse(&value).ok_or_else(|| error(&value))).transpose()
}

fn loopback(name: &str) -> Result<Option<SocketAddr>, String> {
    parsed(name, "a loopback address such as 127.0.0.1:7000", |value| {
        value.parse().ok().filter(|address: &SocketAddr| address.ip().is_loopback())
    })
}

fn factor(name: &str, range: RangeInclusive<f32>) -> Result<Option<f32>, String> {
    let form = format!("a number from {} to {}", range.start(), range.end());
    parsed(name, &form, |value| value.parse().ok().filter(|number| range.contains(number)))
}

fn size(name: &str) -> Result<Option<Size>, String> {
    parsed(name, "a size such as 640x480", |value| match format!("resize {value}").parse() {
        Ok(Action::Resize(width, height)) => Some(Size::new(width as f32, height as f32)),
        _ => None,
    })
}
