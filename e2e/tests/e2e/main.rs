//! Tests that run the real binaries against each other.

mod accidents;
mod consulting;
mod counter_driver;
mod coverage;
mod deep;
mod diff;
mod docs;
mod explore;
mod faults;
mod field;
mod fronts;
mod gallery;
mod hosts;
mod ids;
mod init;
mod launching;
mod layers;
mod literal;
mod look_and_do;
#[cfg(target_os = "linux")]
mod network;
mod patching;
mod project;
mod properties;
mod providers;
mod quirks;
mod reading;
mod relations;
mod reports;
#[cfg(target_os = "linux")]
mod sandbox;
mod scenarios;
mod service;
mod shapes;
#[cfg(target_os = "linux")]
mod shell;
mod stock;
mod stored;
mod systems;
mod task;
mod timed;
mod trust;
#[cfg(target_os = "linux")]
mod verdicts;
#[cfg(target_os = "linux")]
mod world;
