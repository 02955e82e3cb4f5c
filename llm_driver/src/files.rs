//! The files that users keep: the config, scenarios and traces. Nothing here starts a process.

pub mod config;
pub mod rust;
pub mod scenario;
pub mod trace;

const CONTROL_CHARACTER: &str =
    "this line has a control character, such as a colour code; remove it";
