//! The files that users keep: the config, scenarios, traces and the corpus. Nothing here starts a process.

pub mod config;
pub mod corpus;
pub mod scenario;
pub mod trace;

const CONTROL_CHARACTER: &str =
    "this line has a control character, such as a colour code; remove it";
