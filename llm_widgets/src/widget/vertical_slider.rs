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

use std::ops::RangeInclusive;

use iced_core::widget::Tree;
use iced_core::{Layout, Length, Pixels};
use iced_widget::VerticalSlider as Native;
use num_traits::FromPrimitive;

use super::scale::Track;
use crate::tree::WidgetNode;
use crate::wrapper::{About, Wrapper, conversions, delegate, forward, llm_methods};

/// An upright bar with a handle that picks a number. See [iced's](iced_widget::VerticalSlider).
pub struct VerticalSlider<'a, Number, Message, Theme = crate::Theme>
where
    Theme: Catalog,
{
    native: Native<'a, Number, Message, Theme>,
    facts: Track<Number>,
    about: About,
}

/// Creates a [`VerticalSlider`] that stands at `value` within `range`.
#[track_caller]
pub fn vertical_slider<'a, Number, Message, Theme>(
    range: RangeInclusive<Number>,
    value: Number,
    on_change: impl Fn(Number) -> Message + 'a,
) -> VerticalSlider<'a, Number, Message, Theme>
where
    Number: Copy + From<u8> + PartialOrd,
    Message: Clone,
    Theme: Catalog + 'a,
{
    VerticalSlider::new(range, value, on_change)
}

impl<'a, Number, Message, Theme> VerticalSlider<'a, Number, Message, Theme>
where
    Number: Copy + From<u8> + PartialOrd,
    Message: Clone,
    Theme: Catalog,
{
    /// Its width, unless [`width`](Self::width) sets another.
    pub const DEFAULT_WIDTH: f32 = Native::<'a, Number, Message, Theme>::DEFAULT_WIDTH;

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
    pub fn step(mut self, step: Number) -> Self {
        self.facts.set_step(step);
        self.native = self.native.step(step);
        self
    }

    forward! { iced_widget::VerticalSlider:
        fn default(default: impl Into<Number>);
        fn on_release(on_release: Message);
        fn width(width: impl Into<Pixels>);
        fn height(height: impl Into<Length>);
        fn shift_step(shift_step: impl Into<Number>);
        fn style(style: impl Fn(&Theme, Status) -> Style + 'a) where [Theme::Class<'a>: From<StyleFn<'a, Theme>>];
        #[cfg(feature = "advanced")]
        fn class(class: impl Into<Theme::Class<'a>>);
    }

    llm_methods!(id, llm_name, into_element);
}

impl<Number, Message, Theme> VerticalSlider<'_, Number, Message, Theme>
where
    Number: Copy + Into<f64>,
    Theme: Catalog,
{
    llm_methods!(as_llm_text);
}

impl<Number, Message, Theme, Renderer> Wrapper<Message, Theme, Renderer>
    for VerticalSlider<'_, Number, Message, Theme>
where
    Number: Copy + Into<f64>,
    Theme: Catalog,
{
    fn describe(&self) -> WidgetNode {
        self.facts.widget()
    }

    fn inspect(&mut self, widget: &mut WidgetNode, _: &mut Tree, _: Layout<'_>, _: &Renderer) {
        widget.place.is_vertical = true;
    }
}

delegate! {
    ['a, Number, Message, Theme, Renderer] VerticalSlider<'a, Number, Message, Theme>
    where Number: Copy + Into<f64> + FromPrimitive, Message: Clone, Theme: Catalog, Renderer: iced_core::Renderer
}

conversions! {
    ['a, Number, Message, Theme]
    VerticalSlider<'a, Number, Message, Theme>, Native<'a, Number, Message, Theme>
    where Theme: Catalog
}
