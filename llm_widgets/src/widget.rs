//! iced's widgets, wrapped so that each can also be read as text.
//!
//! A wrapper has the name, the generics and the builders of the widget that it stands for, and
//! converts to and from it with `into`. It adds a few optional methods: `id`, `llm_name`,
//! `as_llm_text` and `into_element`.

#[doc(no_inline)]
pub use native::widget::*;

#[cfg(feature = "lazy")]
mod component;
mod describe;
mod hover;
mod list;
mod mouse_area;
mod opaque;
mod scale;
mod sliding;

pub mod button;
#[cfg(feature = "canvas")]
pub mod canvas;
pub mod checkbox;
pub mod combo_box;
pub mod float;
pub mod grid;
#[cfg(feature = "image-without-codecs")]
pub mod image;
#[cfg(feature = "markdown")]
pub mod markdown;
pub mod pane_grid;
pub mod pick_list;
pub mod progress_bar;
#[cfg(feature = "qr_code")]
pub mod qr_code;
pub mod radio;
pub mod scrollable;
#[cfg(feature = "wgpu-bare")]
pub mod shader;
pub mod slider;
#[cfg(feature = "svg")]
pub mod svg;
pub mod table;
pub mod text;
pub mod text_editor;
pub mod text_input;
pub mod toggler;
pub mod tooltip;
pub mod vertical_slider;

#[doc(inline)]
pub use crate::{__grid as grid, __rich_text as rich_text, __text as text};
pub use button::{Button, button};
#[cfg(feature = "canvas")]
pub use canvas::{Canvas, canvas};
pub use checkbox::{Checkbox, checkbox};
pub use combo_box::{ComboBox, combo_box};
#[cfg(feature = "lazy")]
#[allow(deprecated)]
pub use component::component;
pub use describe::{Described, describe};
pub use float::{Float, float};
pub use grid::{Grid, grid};
pub use hover::hover;
#[cfg(feature = "image-without-codecs")]
pub use image::{Image, image};
pub use list::{column, keyed_column, row};
#[cfg(feature = "markdown")]
pub use markdown::view as markdown;
pub use mouse_area::{MouseArea, mouse_area};
pub use opaque::opaque;
pub use pane_grid::{PaneGrid, pane_grid};
pub use pick_list::{PickList, pick_list};
pub use progress_bar::{ProgressBar, progress_bar};
#[cfg(feature = "qr_code")]
pub use qr_code::{QRCode, qr_code};
pub use radio::{Radio, radio};
pub use scrollable::{Scrollable, scrollable};
#[cfg(feature = "wgpu-bare")]
pub use shader::{Shader, shader};
pub use slider::{Slider, slider};
#[cfg(feature = "svg")]
pub use svg::{Svg, svg};
pub use table::table;
pub use text::{Text, rich_text, text, value};
pub use text_editor::{TextEditor, text_editor};
pub use text_input::{TextInput, text_input};
pub use toggler::{Toggler, toggler};
pub use tooltip::{Tooltip, tooltip};
pub use vertical_slider::{VerticalSlider, vertical_slider};
