//! Tests an iced app through its text view, with a language model or without one.
//!
//! An [`App`] says how to get the app, and a [`Session`] is one running instance of it. The app has
//! a process of its own, so its crash or hang is an [`Outcome`] like any other.
//!
//! ```no_run
//! use llm_driver::{App, Format, Status};
//!
//! let mut counter = App::package("counter_app").build()?.start()?;
//! counter.act(r#"click "Increment""#)?;
//!
//! let outcome = counter.act(r#"expect text "1""#)?;
//! assert_eq!(outcome.status, Status::Held, "{}", outcome.screen.text(Format::Outline));
//! # Ok::<(), llm_driver::Error>(())
//! ```
//!
//! Every call blocks. From async code, drive a session on a thread of its own.

mod app;
mod config;
mod desk;
mod digest;
mod error;
mod markdown;
mod parallel;
mod replay;
mod rules;
mod session;
mod setting;
mod shell;
mod terminal;
mod test_app;
mod text_file;
mod trace;

#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;

pub mod cli;
pub mod explore;
pub mod hunt;
pub mod model;
pub mod report;
pub mod scenario;
pub mod task;

pub use app::{App, Package};
pub use error::Error;
/// All the plain types, of which the most used are also here at the root.
#[doc(no_inline)]
pub use llm_schema as schema;
pub use llm_schema::{
    Action, Change, Check, Ending, Format, Node, Outcome, Refusal, Role, Screen, Source, Status,
    Target, View,
};
pub use replay::replay;
pub use session::{Session, exit};
pub use test_app::TestApp;
pub use text_file::FileError;
