//! iced's widgets, wrapped so that each can also be read as text.
//!
//! A wrapper has the name, the generics and the builders of the widget that it stands for, and
//! converts to and from it with `into`. It adds a few optional methods: `id`, `llm_name`,
//! `as_llm_text` and `into_element`.

#[doc(no_inline)]
pub use native::widget::*;

pub mod button;
pub mod text;
pub mod text_input;

#[doc(inline)]
pub use crate::__text as text;
pub use button::{Button, button};
pub use text::{Text, text, value};
pub use text_input::{TextInput, text_input};
