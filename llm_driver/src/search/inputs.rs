//! What to type, press and open. Most of it comes from the app: its source, its screen and its files.

mod fields;
pub mod files;
mod mutate;
pub mod replies;
mod shown;
mod source;
pub mod stock;
mod text;

pub use fields::{Fields, Typed};
pub use source::Source;
pub use text::{Field, Style};
