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

// Each group of modules uses only the groups below it.
pub mod cli;

mod diff;

mod explore;
mod interactive;
pub mod scenario;
pub mod task;

mod agent;
mod search;

mod engine;

mod changes;

mod files;

mod app;
pub mod report;

mod build;
mod network;

pub mod model;
mod monitors;

mod monitor;

mod record;

mod coverage;
mod fingerprint;

mod cleanup;
mod cutoff;
mod disk;
mod error;
mod expression;
mod git;
mod os;
mod parallel;
mod picture;
mod secrets;
mod text;

#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;

pub use app::{App, Session};
pub use build::Package;
pub use cleanup::exit;
pub use error::Error;
pub use interactive::TestApp;
#[doc(no_inline)]
pub use llm_schema::{Ending, Format, Outcome, Screen, Status};
