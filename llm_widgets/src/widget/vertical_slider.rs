//! Sliders that run upwards.
//!
//! ```
//! use llm_widgets::widget::{VerticalSlider, vertical_slider};
//!
//! let gain: VerticalSlider<'_, f32, f32> =
//!     vertical_slider(0.0..=1.0, 0.3, |gain| gain).step(0.1).llm_name("Gain");
//!
//! assert_eq!(
//!     gain.as_llm_text(),
//!     r#"[Slider: "Gain" (ID: "gain", Value: "0.3", Range: 0..1, Status: enabled)]"#,
//! );
//! ```

#[doc(no_inline)]
pub use iced_widget::vertical_slider::*;

use iced_core::{Length, Pixels};
use iced_widget::VerticalSlider as Native;

use super::scale::Track;
use crate::wrapper::{About, forward};

/// An upright bar with a handle that picks a number. See [iced's](iced_widget::VerticalSlider).
pub struct VerticalSlider<'a, Number, Message, Theme = crate::Theme>
where
    Theme: Catalog,
{
    native: Native<'a, Number, Message, Theme>,
    facts: Track<Number>,
    about: About,
}

super::sliding::slider!(VerticalSlider, iced_widget::VerticalSlider, vertical_slider, is_vertical: true);

impl<'a, Number, Message, Theme> VerticalSlider<'a, Number, Message, Theme>
where
    Number: Copy + From<u8> + PartialOrd,
    Message: Clone,
    Theme: Catalog,
{
    /// Its width, unless [`width`](Self::width) sets another.
    pub const DEFAULT_WIDTH: f32 = Native::<'a, Number, Message, Theme>::DEFAULT_WIDTH;

    /// Sets the distance between two values.
    pub fn step(mut self, step: Number) -> Self {
        self.facts.set_step(step);
        self.native = self.native.step(step);
        self
    }

    forward! { iced_widget::VerticalSlider:
        fn width(width: impl Into<Pixels>);
        fn height(height: impl Into<Length>);
    }
}
