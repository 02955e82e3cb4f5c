//! Togglers, which read as switches.
//!
//! ```
//! use llm_widgets::widget::{Toggler, toggler};
//!
//! let sound: Toggler<'_, bool> = toggler(true).label("Sound").on_toggle(|is_on| is_on);
//!
//! assert_eq!(
//!     sound.as_llm_text(),
//!     r#"[Toggler: "Sound" (ID: "sound", Checked: true, Status: enabled)]"#,
//! );
//! ```

#[doc(no_inline)]
pub use iced_widget::toggler::*;

use iced_core::{Length, Pixels, text};
use iced_widget::Toggler as Native;
use llm_schema::Role;

use crate::tree::WidgetNode;
use crate::wrapper::{About, Wrapper, conversions, delegate, forward, llm_methods};

/// A switch that is on or off. See [iced's](iced_widget::Toggler).
pub struct Toggler<'a, Message, Theme = crate::Theme, Renderer = crate::Renderer>
where
    Theme: Catalog,
    Renderer: text::Renderer,
{
    native: Native<'a, Message, Theme, Renderer>,
    facts: Facts<'a>,
    about: About,
}

#[derive(Default)]
struct Facts<'a> {
    label: text::Fragment<'a>,
    is_checked: bool,
    is_enabled: bool,
    callback: &'static str,
}

/// Creates a [`Toggler`].
#[track_caller]
pub fn toggler<'a, Message, Theme, Renderer>(
    is_checked: bool,
) -> Toggler<'a, Message, Theme, Renderer>
where
    Theme: Catalog + 'a,
    Renderer: text::Renderer,
{
    Toggler::new(is_checked)
}

impl<'a, Message, Theme, Renderer> Toggler<'a, Message, Theme, Renderer>
where
    Theme: Catalog,
    Renderer: text::Renderer,
{
    /// Its height, unless [`size`](Self::size) sets another.
    pub const DEFAULT_SIZE: f32 = Native::<'a, Message, Theme, Renderer>::DEFAULT_SIZE;

    /// Creates a toggler. It is disabled until it has an `on_toggle`.
    #[track_caller]
    pub fn new(is_checked: bool) -> Self {
        Self {
            native: Native::new(is_checked),
            facts: Facts { is_checked, ..Facts::default() },
            about: About::here(),
        }
    }

    /// Sets the text beside it, which is also its name.
    pub fn label(mut self, label: impl text::IntoFragment<'a>) -> Self {
        self.facts.label = label.into_fragment();
        self.native = self.native.label(self.facts.label.clone());
        self
    }

    /// Sends what `on_toggle` makes of the new state, on each click.
    pub fn on_toggle(self, on_toggle: impl Fn(bool) -> Message + 'a) -> Self {
        self.on_toggle_maybe(Some(on_toggle))
    }

    /// As [`on_toggle`](Self::on_toggle), or disables the toggler if `on_toggle` is `None`.
    pub fn on_toggle_maybe(mut self, on_toggle: Option<impl Fn(bool) -> Message + 'a>) -> Self {
        self.facts.is_enabled = on_toggle.is_some();
        self.facts.callback = std::any::type_name_of_val(&on_toggle);
        self.native = self.native.on_toggle_maybe(on_toggle);
        self
    }

    forward! { iced_widget::Toggler:
        fn size(size: impl Into<Pixels>);
        fn width(width: impl Into<Length>);
        fn spacing(spacing: impl Into<Pixels>);
        fn text_size(text_size: impl Into<Pixels>);
        fn text_line_height(line_height: impl Into<text::LineHeight>);
        fn text_shaping(shaping: text::Shaping);
        fn text_wrapping(wrapping: text::Wrapping);
        fn font(font: impl Into<Renderer::Font>);
        fn text_alignment(alignment: impl Into<text::Alignment>);
        fn style(style: impl Fn(&Theme, Status) -> Style + 'a) where [Theme::Class<'a>: From<StyleFn<'a, Theme>>];
        #[cfg(feature = "advanced")]
        fn class(class: impl Into<Theme::Class<'a>>);
    }

    llm_methods!(id, llm_name, as_llm_text, into_element);
}

impl Facts<'_> {
    fn widget(&self) -> WidgetNode {
        let mut widget = WidgetNode::new(Role::Switch)
            .named(&self.label)
            .enabled(self.is_enabled)
            .calling(self.callback);
        widget.node.checked = Some(self.is_checked);
        widget
    }
}

impl<Message, Theme, Renderer> Wrapper<Message, Theme, Renderer>
    for Toggler<'_, Message, Theme, Renderer>
where
    Theme: Catalog,
    Renderer: text::Renderer,
{
    fn describe(&self) -> WidgetNode {
        self.facts.widget()
    }
}

delegate! {
    ['a, Message, Theme, Renderer] Toggler<'a, Message, Theme, Renderer>
    where Theme: Catalog, Renderer: text::Renderer
}

conversions! {
    ['a, Message, Theme, Renderer]
    Toggler<'a, Message, Theme, Renderer>, Native<'a, Message, Theme, Renderer>
    where Theme: Catalog, Renderer: text::Renderer
}
