//! What macOS adds to Unix.

pub mod sandbox;
