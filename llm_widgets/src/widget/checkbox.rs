//! Checkboxes.
//!
//! ```
//! use llm_widgets::widget::{Checkbox, checkbox};
//!
//! let milk: Checkbox<'_, bool> = checkbox(true).label("Milk").on_toggle(|is_on| is_on);
//!
//! assert_eq!(
//!     milk.as_llm_text(),
//!     r#"[Checkbox: "Milk" (ID: "milk", Checked: true, Status: enabled)]"#,
//! );
//! ```

#[doc(no_inline)]
pub use iced_widget::checkbox::*;

use std::mem;

use iced_core::{Length, Pixels, text};
use iced_widget::Checkbox as Native;
use llm_schema::Role;

use crate::tree::WidgetNode;
#[cfg(feature = "remote")]
use crate::wrapper::Label;
use crate::wrapper::{About, Wrapper, delegate, forward, llm_methods};

/// A box that is checked or not. See [iced's](iced_widget::Checkbox).
pub struct Checkbox<'a, Message, Theme = crate::Theme, Renderer = crate::Renderer>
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
    /// The native checkbox gets it last, so that it is never copied, and then reports it itself.
    label: Option<text::Fragment<'a>>,
    /// What is left of `label` once the native checkbox has it. A shipped app goes without, as
    /// moving it through each builder measurably slows `view`.
    #[cfg(feature = "remote")]
    given_label: Option<Label>,
    is_checked: bool,
    is_enabled: bool,
    callback: &'static str,
}

/// Creates a [`Checkbox`].
#[inline]
#[track_caller]
pub fn checkbox<'a, Message, Theme, Renderer>(
    is_checked: bool,
) -> Checkbox<'a, Message, Theme, Renderer>
where
    Theme: Catalog + 'a,
    Renderer: text::Renderer,
{
    Checkbox::new(is_checked)
}

impl<'a, Message, Theme, Renderer> Checkbox<'a, Message, Theme, Renderer>
where
    Theme: Catalog,
    Renderer: text::Renderer,
{
    /// Creates a checkbox. It is disabled until it has an `on_toggle`.
    #[inline]
    #[track_caller]
    pub fn new(is_checked: bool) -> Self {
        Self {
            native: Native::new(is_checked),
            facts: Facts { is_checked, ..Facts::default() },
            about: About::here(),
        }
    }

    /// Sets the text beside it, which is also its name.
    #[inline]
    pub fn label(mut self, label: impl text::IntoFragment<'a>) -> Self {
        self.facts.label = Some(label.into_fragment());
        self
    }

    /// Sends what `f` makes of the new state, on each click.
    #[inline]
    pub fn on_toggle<F>(self, f: F) -> Self
    where
        F: Fn(bool) -> Message + 'a,
    {
        self.on_toggle_maybe(Some(f))
    }

    /// As [`on_toggle`](Self::on_toggle), or disables the checkbox if `f` is `None`.
    #[inline]
    pub fn on_toggle_maybe<F>(mut self, f: Option<F>) -> Self
    where
        F: Fn(bool) -> Message + 'a,
    {
        self.facts.is_enabled = f.is_some();
        self.facts.callback = std::any::type_name::<F>();
        self.native = self.native.on_toggle_maybe(f);
        self
    }

    forward! { iced_widget::Checkbox:
        fn size(size: impl Into<Pixels>);
        fn width(width: impl Into<Length>);
        fn spacing(spacing: impl Into<Pixels>);
        fn text_size(text_size: impl Into<Pixels>);
        fn text_line_height(line_height: impl Into<text::LineHeight>);
        fn text_shaping(shaping: text::Shaping);
        fn text_wrapping(wrapping: text::Wrapping);
        fn font(font: impl Into<Renderer::Font>);
        fn icon(icon: Icon<Renderer::Font>);
        fn style(style: impl Fn(&Theme, Status) -> Style + 'a) where [Theme::Class<'a>: From<StyleFn<'a, Theme>>];
        #[cfg(feature = "advanced")]
        fn class(class: impl Into<Theme::Class<'a>>);
    }

    llm_methods!(id, llm_name, as_llm_text, into_element);
}

impl Facts<'_> {
    fn widget(&self) -> WidgetNode {
        let mut widget = WidgetNode::new(Role::Checkbox)
            .named(self.label.as_deref().unwrap_or_default())
            .enabled(self.is_enabled)
            .calling(self.callback);
        widget.node.checked = Some(self.is_checked);
        widget
    }
}

impl<Message, Theme, Renderer> Wrapper<Message, Theme, Renderer>
    for Checkbox<'_, Message, Theme, Renderer>
where
    Theme: Catalog,
    Renderer: text::Renderer,
{
    fn describe(&self) -> WidgetNode {
        self.facts.widget()
    }

    #[cfg(feature = "remote")]
    fn paragraph(&self) -> Option<Label> {
        self.facts.given_label
    }

    fn prepare(&mut self) {
        if let Some(label) = self.facts.label.take() {
            #[cfg(feature = "remote")]
            self.facts.given_label.replace(Label::own(&label));
            let native = mem::replace(&mut self.native, Native::new(false));
            self.native = native.label(label);
        }
    }
}

delegate! {
    |this| (&this.native, &mut this.native, Element::new(Native::from(this)))
    ['a, Message, Theme, Renderer] Checkbox<'a, Message, Theme, Renderer>
    where Theme: Catalog, Renderer: text::Renderer
}

impl<'a, Message, Theme, Renderer> From<Native<'a, Message, Theme, Renderer>>
    for Checkbox<'a, Message, Theme, Renderer>
where
    Theme: Catalog,
    Renderer: text::Renderer,
{
    #[track_caller]
    fn from(native: Native<'a, Message, Theme, Renderer>) -> Self {
        Self { native, facts: Facts::default(), about: About::converted() }
    }
}

impl<'a, Message, Theme, Renderer> From<Checkbox<'a, Message, Theme, Renderer>>
    for Native<'a, Message, Theme, Renderer>
where
    Theme: Catalog,
    Renderer: text::Renderer,
{
    #[inline]
    fn from(Checkbox { native, facts, .. }: Checkbox<'a, Message, Theme, Renderer>) -> Self {
        if let Some(label) = facts.label { native.label(label) } else { native }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::widget::{Button, button};

    #[test]
    fn a_checkbox_that_becomes_a_native_one_keeps_its_label() {
        let native = Native::from(checkbox(true).label(String::from("Milk")));
        let around: Button<'_, ()> = button(native);

        assert!(around.as_llm_text().starts_with(r#"[Button: "Milk""#));
    }
}
