//! What lets a driver operate the app.
//!
//! A server thread speaks Cap'n Proto and passes each call to a performer, which turns actions
//! into input events. The performer works on a stage: the headless one, which is the app's whole
//! runtime, or the windowed one, which reaches into the real window.

mod activity;
mod clipboard;
pub(crate) mod clock;
mod fonts;
mod headless;
mod journal;
mod perform;
mod redact;
mod server;
mod settings;
mod stage;
mod surface;
mod syscalls;
mod windowed;

pub use server::Handle;
pub(crate) use server::Service;

#[doc(no_inline)]
pub use llm_schema::{Action, Format, Outcome, Screen, Status, Target};

use std::fmt::Debug;

use native::Program;

use crate::program::Offers;
use settings::{Host, Settings};

/// Runs `program` for a driver, until the driver is done with it.
pub(crate) fn run<P>(program: P, mut offers: Offers<P::State>) -> native::Result
where
    P: Program<Message: Debug> + 'static,
{
    let settings = Settings::from_environment(&program).unwrap_or_else(|error| give_up(&error));
    let calls =
        server::start(&settings, offers.service.take()).unwrap_or_else(|error| give_up(&error));

    journal::watch_for_panics(offers.is_timed);

    fonts::prepare(settings.stretch);

    let app = stage::App { program, preset: settings.preset, state: offers.state };
    match settings.host {
        Host::Headless => headless::run(app, &settings, &calls),
        Host::Window => windowed::run(app, calls, settings.launcher.is_some()),
    }
}

/// A bad setting is the driver's mistake, for which iced's `Error` has no case.
fn give_up(error: &str) -> ! {
    eprintln!("llm_widgets: {error}");
    std::process::exit(2)
}
