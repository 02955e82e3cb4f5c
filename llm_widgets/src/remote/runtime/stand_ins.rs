//! What takes the place of the crates that show a dialog or open a link, in the driver's copy of an
//! app. Each module has the names that apps use of the crate that it is called after.

mod links;
pub mod rfd;

pub use links::{open, opener, webbrowser};
