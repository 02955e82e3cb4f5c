//! Radio buttons.
//!
//! ```
//! use llm_widgets::widget::{Radio, radio};
//!
//! let large: Radio<'_, u8> = radio("Large", 3, Some(2), |size| size);
//!
//! assert_eq!(
//!     large.as_llm_text(),
//!     r#"[Radio: "Large" (ID: "large", Checked: false, Status: enabled)]"#,
//! );
//! ```

#[doc(no_inline)]
pub use iced_widget::radio::*;

use iced_core::{Length, Pixels, text};
use iced_widget::Radio as Native;
use llm_schema::Role;

use crate::tree::WidgetNode;
use crate::wrapper::{About, Wrapper, conversions, delegate, forward, llm_methods};

/// One choice of several. See [iced's](iced_widget::Radio).
pub struct Radio<'a, Message, Theme = crate::Theme, Renderer = crate::Renderer>
where
    Theme: Catalog,
    Renderer: text::Renderer,
{
    native: Native<'a, Message, Theme, Renderer>,
    facts: Facts,
    about: About,
}

#[derive(Default)]
struct Facts {
    label: String,
    is_selected: bool,
}

/// Creates a [`Radio`] that stands for `value`, and is checked if that is `selected`.
#[track_caller]
pub fn radio<'a, Message, Theme, Renderer, V>(
    label: impl Into<String>,
    value: V,
    selected: Option<V>,
    on_click: impl FnOnce(V) -> Message,
) -> Radio<'a, Message, Theme, Renderer>
where
    Message: Clone,
    Theme: Catalog + 'a,
    Renderer: text::Renderer,
    V: Copy + Eq,
{
    Radio::new(label, value, selected, on_click)
}

impl<'a, Message, Theme, Renderer> Radio<'a, Message, Theme, Renderer>
where
    Message: Clone,
    Theme: Catalog,
    Renderer: text::Renderer,
{
    /// Its diameter, unless [`size`](Self::size) sets another.
    pub const DEFAULT_SIZE: f32 = Native::<'a, Message, Theme, Renderer>::DEFAULT_SIZE;

    /// The gap before its label, unless [`spacing`](Self::spacing) sets another.
    pub const DEFAULT_SPACING: f32 = Native::<'a, Message, Theme, Renderer>::DEFAULT_SPACING;

    /// Creates a radio that stands for `value`, and is checked if that is `selected`.
    #[track_caller]
    pub fn new<F, V>(label: impl Into<String>, value: V, selected: Option<V>, f: F) -> Self
    where
        V: Eq + Copy,
        F: FnOnce(V) -> Message,
    {
        let label = label.into();
        Self {
            native: Native::new(&label, value, selected, f),
            facts: Facts { label, is_selected: selected == Some(value) },
            about: About::here(),
        }
    }

    forward! { iced_widget::Radio:
        fn size(size: impl Into<Pixels>);
        fn width(width: impl Into<Length>);
        fn spacing(spacing: impl Into<Pixels>);
        fn text_size(text_size: impl Into<Pixels>);
        fn text_line_height(line_height: impl Into<text::LineHeight>);
        fn text_shaping(shaping: text::Shaping);
        fn text_wrapping(wrapping: text::Wrapping);
        fn font(font: impl Into<Renderer::Font>);
        fn style(style: impl Fn(&Theme, Status) -> Style + 'a) where [Theme::Class<'a>: From<StyleFn<'a, Theme>>];
        #[cfg(feature = "advanced")]
        fn class(class: impl Into<Theme::Class<'a>>);
    }

    llm_methods!(id, llm_name, as_llm_text, into_element);
}

impl Facts {
    fn widget(&self) -> WidgetNode {
        let mut widget = WidgetNode::new(Role::Radio).named(&self.label);
        widget.node.checked = Some(self.is_selected);
        widget
    }
}

impl<Message, Theme, Renderer> Wrapper<Message, Theme, Renderer>
    for Radio<'_, Message, Theme, Renderer>
where
    Theme: Catalog,
    Renderer: text::Renderer,
{
    fn describe(&self) -> WidgetNode {
        self.facts.widget()
    }
}

delegate! {
    ['a, Message, Theme, Renderer] Radio<'a, Message, Theme, Renderer>
    where Message: Clone, Theme: Catalog, Renderer: text::Renderer
}

conversions! {
    ['a, Message, Theme, Renderer]
    Radio<'a, Message, Theme, Renderer>, Native<'a, Message, Theme, Renderer>
    where Theme: Catalog, Renderer: text::Renderer
}
