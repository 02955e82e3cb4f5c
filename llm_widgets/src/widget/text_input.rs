//! Inputs for one line of text.
//!
//! ```
//! use llm_widgets::widget::{TextInput, text_input};
//!
//! let input: TextInput<'_, String> = text_input("Search", "milk")
//!     .on_input(|query| query)
//!     .llm_on_input("Filters the list");
//!
//! assert_eq!(
//!     input.as_llm_text(),
//!     r#"[TextInput: "milk" (ID: "search", Placeholder: "Search", Status: enabled, OnInput: "Filters the list")]"#,
//! );
//! ```

#[doc(no_inline)]
pub use iced_widget::text_input::*;

use iced_core::widget::{Id, Tree};
use iced_core::{Layout, Length, Padding, Pixels, Rectangle, alignment, layout, mouse, text};
use iced_widget::TextInput as Native;
use llm_schema::Role;

use crate::tree::WidgetNode;
use crate::wrapper::{About, Wrapper, conversions, delegate, forward, llm_methods};

/// An input for one line of text. See [iced's](iced_widget::TextInput).
pub struct TextInput<'a, Message, Theme = crate::Theme, Renderer = crate::Renderer>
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
    placeholder: String,
    value: String,
    is_secure: bool,
    takes_input: bool,
    submits: bool,
    callback: &'static str,
}

/// Creates a [`TextInput`] that holds `value`, or shows `placeholder` while that is empty.
#[track_caller]
pub fn text_input<'a, Message, Theme, Renderer>(
    placeholder: &str,
    value: &str,
) -> TextInput<'a, Message, Theme, Renderer>
where
    Message: Clone,
    Theme: Catalog + 'a,
    Renderer: text::Renderer,
{
    TextInput::new(placeholder, value)
}

impl<'a, Message, Theme, Renderer> TextInput<'a, Message, Theme, Renderer>
where
    Message: Clone,
    Theme: Catalog,
    Renderer: text::Renderer,
{
    /// Creates an input that holds `value`. It is disabled until it has an `on_input`.
    #[track_caller]
    pub fn new(placeholder: &str, value: &str) -> Self {
        Self {
            native: Native::new(placeholder, value),
            facts: Facts {
                placeholder: placeholder.into(),
                value: value.into(),
                ..Facts::default()
            },
            about: About::here(),
        }
    }

    /// Sets the id by which iced's operations and action strings know it.
    pub fn id(mut self, id: impl Into<Id>) -> Self {
        self.native = self.native.id(self.about.notes().id.insert(id.into()).clone());
        self
    }

    /// Masks the value: on the screen, and in the text, messages and state that a driver gets.
    pub fn secure(mut self, is_secure: bool) -> Self {
        self.facts.is_secure = is_secure;
        self.native = self.native.secure(is_secure);
        self
    }

    /// Sends what `on_input` makes of the new value, on each edit.
    pub fn on_input(self, on_input: impl Fn(String) -> Message + 'a) -> Self {
        self.on_input_maybe(Some(on_input))
    }

    /// As [`on_input`](Self::on_input), or disables the input if `on_input` is `None`.
    pub fn on_input_maybe(mut self, on_input: Option<impl Fn(String) -> Message + 'a>) -> Self {
        self.facts.takes_input = on_input.is_some();
        self.facts.callback = std::any::type_name_of_val(&on_input);
        self.native = self.native.on_input_maybe(on_input);
        self
    }

    /// Sends `message` on Enter.
    pub fn on_submit(self, message: Message) -> Self {
        self.on_submit_maybe(Some(message))
    }

    /// Sends `on_submit` on Enter, unless it is `None`.
    pub fn on_submit_maybe(mut self, on_submit: Option<Message>) -> Self {
        self.facts.submits = on_submit.is_some();
        self.native = self.native.on_submit_maybe(on_submit);
        self
    }

    forward! { iced_widget::TextInput:
        fn on_paste(on_paste: impl Fn(String) -> Message + 'a);
        fn on_paste_maybe(on_paste: Option<impl Fn(String) -> Message + 'a>);
        fn font(font: Renderer::Font);
        fn icon(icon: Icon<Renderer::Font>);
        fn width(width: impl Into<Length>);
        fn padding[P: Into<Padding>](padding: P);
        fn size(size: impl Into<Pixels>);
        fn line_height(line_height: impl Into<text::LineHeight>);
        fn align_x(alignment: impl Into<alignment::Horizontal>);
        fn style(style: impl Fn(&Theme, Status) -> Style + 'a) where [Theme::Class<'a>: From<StyleFn<'a, Theme>>];
        fn class(class: impl Into<Theme::Class<'a>>);
    }

    llm_methods!(llm_name, as_llm_text, into_element);

    /// Tells a model what typing does.
    #[must_use]
    pub fn llm_on_input(mut self, description: impl Into<String>) -> Self {
        self.about.notes().on_input = Some(description.into());
        self
    }

    /// Tells a model what Enter does.
    #[must_use]
    pub fn llm_on_submit(mut self, description: impl Into<String>) -> Self {
        self.about.notes().on_submit = Some(description.into());
        self
    }

    /// As [`layout`](iced_widget::TextInput::layout) in iced.
    pub fn layout(
        &mut self,
        tree: &mut Tree,
        renderer: &Renderer,
        limits: &layout::Limits,
        value: Option<&Value>,
    ) -> layout::Node {
        Native::layout(&mut self.native, tree, renderer, limits, value)
    }

    /// As [`draw`](iced_widget::TextInput::draw) in iced.
    #[allow(clippy::too_many_arguments)]
    pub fn draw(
        &self,
        tree: &Tree,
        renderer: &mut Renderer,
        theme: &Theme,
        layout: Layout<'_>,
        cursor: mouse::Cursor,
        value: Option<&Value>,
        viewport: &Rectangle,
    ) {
        self.native.draw(tree, renderer, theme, layout, cursor, value, viewport);
    }
}

impl Facts {
    fn widget(&self) -> WidgetNode {
        let mut widget =
            WidgetNode::new(Role::Textbox).enabled(self.takes_input).calling(self.callback);
        widget.node.placeholder.clone_from(&self.placeholder);

        if self.takes_input {
            widget.node.on_input = "Updates the text".into();
        }
        if self.submits {
            widget.node.on_submit = "Submits the current input.".into();
        }
        if self.is_secure { widget.concealing(&self.value) } else { widget.holding(&self.value) }
    }
}

impl<Message, Theme, Renderer> Wrapper<Message, Theme, Renderer>
    for TextInput<'_, Message, Theme, Renderer>
where
    Theme: Catalog,
    Renderer: text::Renderer,
{
    fn describe(&self) -> WidgetNode {
        self.facts.widget()
    }
}

delegate! {
    ['a, Message, Theme, Renderer] TextInput<'a, Message, Theme, Renderer>
    where Message: Clone, Theme: Catalog, Renderer: text::Renderer
}

conversions! {
    ['a, Message, Theme, Renderer] TextInput<'a, Message, Theme, Renderer>, Native<'a, Message, Theme, Renderer>
    where Theme: Catalog, Renderer: text::Renderer
}
