//! Tests that run the real binaries against each other.

mod hosts;
mod launching;
mod look_and_do;
mod providers;
mod service;
mod counter_driver;
mod literal;
mod task;
