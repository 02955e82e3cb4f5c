//! Sliders that run from left to right.
//!
//! ```
//! use llm_widgets::widget::{Slider, slider};
//!
//! let gain: Slider<'_, f32, f32> = slider(0.0..=1.0, 0.3, |gain| gain).llm_name("Gain");
//!
//! assert_eq!(
//!     gain.as_llm_text(),
//!     r#"[Slider: "Gain" (ID: "gain", Value: "0.3", Range: 0..1, Status: enabled)]"#,
//! );
//! ```

#[doc(no_inline)]
pub use iced_widget::slider::*;

use iced_core::{Length, Pixels};
use iced_widget::Slider as Native;

use super::scale::Track;
use crate::wrapper::{About, forward};

/// A bar with a handle that picks a number. See [iced's](iced_widget::Slider).
pub struct Slider<'a, Number, Message, Theme = crate::Theme>
where
    Theme: Catalog,
{
    native: Native<'a, Number, Message, Theme>,
    facts: Track<Number>,
    about: About,
}

super::sliding::slider!(Slider, iced_widget::Slider, slider, is_vertical: false);

impl<'a, Number, Message, Theme> Slider<'a, Number, Message, Theme>
where
    Number: Copy + From<u8> + PartialOrd,
    Message: Clone,
    Theme: Catalog,
{
    /// Its height, unless [`height`](Self::height) sets another.
    pub const DEFAULT_HEIGHT: f32 = Native::<'a, Number, Message, Theme>::DEFAULT_HEIGHT;

    /// Sets the distance between two values.
    pub fn step(mut self, step: impl Into<Number>) -> Self {
        let step = step.into();
        self.facts.set_step(step);
        self.native = self.native.step(step);
        self
    }

    forward! { iced_widget::Slider:
        fn width(width: impl Into<Length>);
        fn height(height: impl Into<Pixels>);
    }
}
