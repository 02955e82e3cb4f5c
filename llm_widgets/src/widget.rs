//! iced's widgets, wrapped so that each can also be read as text.
//!
//! A wrapper has the name, the generics and the builders of the widget that it stands for, and
//! converts to and from it with `into`. It adds a few optional methods: `id`, `llm_name`,
//! `as_llm_text` and `into_element`.

#[doc(no_inline)]
pub use native::widget::*;

mod scale;

pub mod button;
pub mod checkbox;
pub mod combo_box;
pub mod pick_list;
pub mod progress_bar;
pub mod radio;
pub mod slider;
pub mod text;
pub mod text_editor;
pub mod text_input;
pub mod toggler;
pub mod vertical_slider;

#[doc(inline)]
pub use crate::__text as text;
pub use button::{Button, button};
pub use checkbox::{Checkbox, checkbox};
pub use combo_box::{ComboBox, combo_box};
pub use pick_list::{PickList, pick_list};
pub use progress_bar::{ProgressBar, progress_bar};
pub use radio::{Radio, radio};
pub use slider::{Slider, slider};
pub use text::{Text, text, value};
pub use text_editor::{TextEditor, text_editor};
pub use text_input::{TextInput, text_input};
pub use toggler::{Toggler, toggler};
pub use vertical_slider::{VerticalSlider, vertical_slider};
