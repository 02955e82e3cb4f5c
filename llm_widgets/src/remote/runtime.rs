//! What a driven app runs on, and the record of what it does.

pub(crate) mod activity;
pub(crate) mod app;
pub(crate) mod clipboard;
pub(crate) mod clock;
pub(crate) mod dialog;
pub(crate) mod fonts;
pub(crate) mod hold;
pub(crate) mod log;
pub(crate) mod os;
pub(crate) mod proxy;
pub(crate) mod settings;
#[doc(hidden)]
pub mod stand_ins;
pub(crate) mod workers;

mod alarm;
mod effects;
mod secrets;
