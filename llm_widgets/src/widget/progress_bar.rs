//! Progress bars.
//!
//! ```
//! use llm_widgets::widget::{ProgressBar, progress_bar};
//!
//! let upload: ProgressBar<'_> = progress_bar(0.0..=1.0, 0.1).llm_name("Upload");
//!
//! assert_eq!(
//!     upload.as_llm_text(),
//!     r#"[ProgressBar: "Upload" (ID: "upload", Value: "0.1", Range: 0..1)]"#,
//! );
//! ```

#[doc(no_inline)]
pub use iced_widget::progress_bar::*;

use std::ops::RangeInclusive;

use iced_core::Length;
use iced_widget::ProgressBar as Native;
use llm_schema::Role;

use super::scale::Scale;
use crate::tree::WidgetNode;
use crate::wrapper::{About, Wrapper, conversions, delegate, forward, llm_methods};

/// A bar that shows how far something has come. See [iced's](iced_widget::ProgressBar).
pub struct ProgressBar<'a, Theme = crate::Theme>
where
    Theme: Catalog,
{
    native: Native<'a, Theme>,
    facts: Facts,
    about: About,
}

#[derive(Default)]
struct Facts(Scale<f32>);

/// Creates a [`ProgressBar`] that is filled up to `value` within `range`.
#[track_caller]
pub fn progress_bar<'a, Theme>(range: RangeInclusive<f32>, value: f32) -> ProgressBar<'a, Theme>
where
    Theme: Catalog + 'a,
{
    ProgressBar::new(range, value)
}

impl<'a, Theme> ProgressBar<'a, Theme>
where
    Theme: Catalog,
{
    /// Its thickness, unless [`girth`](Self::girth) sets another.
    pub const DEFAULT_GIRTH: f32 = Native::<'a, Theme>::DEFAULT_GIRTH;

    /// Creates a bar that is filled up to `value` within `range`.
    #[track_caller]
    pub fn new(range: RangeInclusive<f32>, value: f32) -> Self {
        Self {
            facts: Facts(Scale { min: *range.start(), max: *range.end(), step: 0.0, value }),
            native: Native::new(range, value),
            about: About::here(),
        }
    }

    forward! { iced_widget::ProgressBar:
        fn length(length: impl Into<Length>);
        fn girth(girth: impl Into<Length>);
        fn vertical();
        fn style(style: impl Fn(&Theme) -> Style + 'a) where [Theme::Class<'a>: From<StyleFn<'a, Theme>>];
        #[cfg(feature = "advanced")]
        fn class(class: impl Into<Theme::Class<'a>>);
    }

    llm_methods!(id, llm_name, as_llm_text, into_element);
}

impl Facts {
    fn widget(&self) -> WidgetNode {
        self.0.widget(Role::Progress)
    }
}

impl<Theme, Message, Renderer> Wrapper<Message, Theme, Renderer> for ProgressBar<'_, Theme>
where
    Theme: Catalog,
{
    fn describe(&self) -> WidgetNode {
        self.facts.widget()
    }
}

delegate! {
    ['a, Theme, Message, Renderer] ProgressBar<'a, Theme>
    where Theme: Catalog, Renderer: iced_core::Renderer
}

conversions! {
    ['a, Theme]
    ProgressBar<'a, Theme>, Native<'a, Theme>
    where Theme: Catalog
}
