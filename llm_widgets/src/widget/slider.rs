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

use std::ops::RangeInclusive;

use iced_core::{Length, Pixels};
use iced_widget::Slider as Native;
use num_traits::FromPrimitive;

use super::scale::Track;
use crate::tree::WidgetNode;
use crate::wrapper::{About, Wrapper, conversions, delegate, forward, llm_methods};

/// A bar with a handle that picks a number. See [iced's](iced_widget::Slider).
pub struct Slider<'a, Number, Message, Theme = crate::Theme>
where
    Theme: Catalog,
{
    native: Native<'a, Number, Message, Theme>,
    facts: Track<Number>,
    about: About,
}

/// Creates a [`Slider`] that stands at `value` within `range`.
#[track_caller]
pub fn slider<'a, Number, Message, Theme>(
    range: RangeInclusive<Number>,
    value: Number,
    on_change: impl Fn(Number) -> Message + 'a,
) -> Slider<'a, Number, Message, Theme>
where
    Number: Copy + From<u8> + PartialOrd,
    Message: Clone,
    Theme: Catalog + 'a,
{
    Slider::new(range, value, on_change)
}

impl<'a, Number, Message, Theme> Slider<'a, Number, Message, Theme>
where
    Number: Copy + From<u8> + PartialOrd,
    Message: Clone,
    Theme: Catalog,
{
    /// Its height, unless [`height`](Self::height) sets another.
    pub const DEFAULT_HEIGHT: f32 = Native::<'a, Number, Message, Theme>::DEFAULT_HEIGHT;

    /// Creates a slider that stands at `value` within `range`, and moves in steps of one.
    #[track_caller]
    pub fn new<F>(range: RangeInclusive<Number>, value: Number, on_change: F) -> Self
    where
        F: Fn(Number) -> Message + 'a,
    {
        Self {
            facts: Track::new(&range, value, std::any::type_name::<F>()),
            native: Native::new(range, value, on_change),
            about: About::here(),
        }
    }

    /// Sets the distance between two values.
    pub fn step(mut self, step: impl Into<Number>) -> Self {
        let step = step.into();
        self.facts.set_step(step);
        self.native = self.native.step(step);
        self
    }

    forward! { iced_widget::Slider:
        fn default(default: impl Into<Number>);
        fn on_release(on_release: Message);
        fn width(width: impl Into<Length>);
        fn height(height: impl Into<Pixels>);
        fn shift_step(shift_step: impl Into<Number>);
        fn style(style: impl Fn(&Theme, Status) -> Style + 'a) where [Theme::Class<'a>: From<StyleFn<'a, Theme>>];
        #[cfg(feature = "advanced")]
        fn class(class: impl Into<Theme::Class<'a>>);
    }

    llm_methods!(id, llm_name, into_element);
}

impl<Number, Message, Theme> Slider<'_, Number, Message, Theme>
where
    Number: Copy + Into<f64>,
    Theme: Catalog,
{
    llm_methods!(as_llm_text);
}

impl<Number, Message, Theme, Renderer> Wrapper<Message, Theme, Renderer>
    for Slider<'_, Number, Message, Theme>
where
    Number: Copy + Into<f64>,
    Theme: Catalog,
{
    fn describe(&self) -> WidgetNode {
        self.facts.widget()
    }
}

delegate! {
    ['a, Number, Message, Theme, Renderer] Slider<'a, Number, Message, Theme>
    where Number: Copy + Into<f64> + FromPrimitive, Message: Clone, Theme: Catalog, Renderer: iced_core::Renderer
}

conversions! {
    ['a, Number, Message, Theme]
    Slider<'a, Number, Message, Theme>, Native<'a, Number, Message, Theme>
    where Theme: Catalog
}
