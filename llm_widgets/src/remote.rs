//! What lets a driver operate the app.
//!
//! The `rpc` thread passes each call to `actions`, which turns it into input events for one of the
//! two `hosts`. The `runtime` below them all watches what the app does.

mod actions;
mod hosts;
mod rpc;
mod runtime;

pub use rpc::Handle;
pub(crate) use runtime::clock;
#[doc(hidden)]
pub use runtime::stand_ins;

#[doc(no_inline)]
pub use llm_schema::{Action, Format, Outcome, Screen, Status, Target};

use std::fmt::Debug;

use native::Program;

use actions::Performer;
pub(crate) use rpc::Service;
use runtime::app::App;
pub(crate) use runtime::app::ToJson;
use runtime::settings::{HostKind, Settings};
use runtime::{dialog, fonts, hold, log, os};

/// Runs `program` for a driver, until the driver is done with it.
pub(crate) fn run<P>(
    program: P,
    state: Option<ToJson<P::State>>,
    service: Option<Service>,
    is_timed: bool,
) -> native::Result
where
    P: Program<Message: Debug> + 'static,
{
    let settings = Settings::from_environment(&program).unwrap_or_else(|error| give_up(&error));
    // First, while the host has started no thread.
    fonts::prepare(&settings);
    os::claim_thread();
    let calls = rpc::start(&settings, service).unwrap_or_else(|error| give_up(&error));
    // After the server has started, whose runtime must count from the real time.
    os::prepare(dialog::FOLDER.as_deref());

    log::watch_for_panics(is_timed);
    hold::hold_new_tasks(settings.is_holding);
    dialog::listen();
    os::adopt_orphans();

    let app = App { program, preset: settings.preset, state };
    let serve = move |host| Performer::serve(host, &calls);
    match settings.host {
        HostKind::Headless => hosts::headless::run(app, &settings, serve),
        HostKind::Window => hosts::windowed::run(app, &settings, serve),
    }
}

/// A bad setting is the driver's mistake, for which iced's `Error` has no case.
fn give_up(error: &str) -> ! {
    eprintln!("llm_widgets: {error}");
    std::process::exit(2)
}
