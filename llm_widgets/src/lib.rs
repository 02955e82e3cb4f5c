//! [iced](native), with widgets that a language model can read and operate as text.
//!
//! Depend on this crate under the name `iced`, and an iced 0.14 app builds, looks and behaves as
//! before:
//!
//! ```toml
//! iced = { package = "llm_widgets", version = "0.1" }
//! ```
//!
//! Built with the `remote` feature, the app can also be driven by `llm-driver`, which reads its
//! screen off the one `view` that is drawn and operates it with real input events.
//!
//! Everything that is not documented here is iced's own.

mod program;
mod read;
mod tree;
mod wrapper;

#[cfg(feature = "advanced")]
pub mod advanced;
pub mod application;
pub mod daemon;
#[cfg(feature = "remote")]
pub mod remote;
pub mod time;
pub mod widget;

#[doc(no_inline)]
pub use ::native::*;

pub use application::{Application, application};
pub use daemon::{Daemon, daemon};
pub use llm_schema::Role;

/// Stock iced, for code that needs its widget types rather than their wrappers.
#[doc(no_inline)]
pub use ::native;

/// Whether a driver is operating the app, which may then want to skip a file dialog.
///
/// It is always `false` without the `remote` feature.
pub fn is_driven() -> bool {
    cfg!(feature = "remote") && program::is_asked_for()
}

/// Runs an application with default settings, as [`native::run`] does.
pub fn run<State, Message, Theme, Renderer>(
    update: impl application::UpdateFn<State, Message> + 'static,
    view: impl for<'a> application::ViewFn<'a, State, Message, Theme, Renderer> + 'static,
) -> Result
where
    State: Default + 'static,
    Message: std::fmt::Debug + Send + message::MaybeClone + 'static,
    Theme: theme::Base + 'static,
    Renderer: iced_program::Renderer + 'static,
{
    application(State::default, update, view).run()
}
