//! Editors for several lines of text.
//!
//! ```
//! use llm_widgets::widget::{TextEditor, text_editor};
//!
//! let content = text_editor::Content::with_text("Milk\nEggs");
//! let list: TextEditor<'_, _, ()> = text_editor(&content).placeholder("List");
//!
//! assert_eq!(
//!     list.as_llm_text(),
//!     r#"[TextInput: "Milk\nEggs" (ID: "list", Placeholder: "List", Status: disabled)]"#,
//! );
//! ```

#[doc(no_inline)]
pub use iced_widget::text_editor::*;

use iced_core::text::highlighter::{Format, PlainText};
use iced_core::widget::{Id, Tree};
use iced_core::{Layout, Length, Padding, Pixels, text};
use iced_widget::TextEditor as Native;
use llm_schema::Role;

use crate::tree::WidgetNode;
use crate::wrapper::{About, Wrapper, conversions, delegate, forward, llm_methods};

/// An input for several lines of text. See [iced's](iced_widget::TextEditor).
pub struct TextEditor<'a, Highlighter, Message, Theme = crate::Theme, Renderer = crate::Renderer>
where
    Highlighter: text::Highlighter,
    Theme: Catalog,
    Renderer: text::Renderer,
{
    native: Native<'a, Highlighter, Message, Theme, Renderer>,
    facts: Facts<'a, Renderer>,
    about: About,
}

struct Facts<'a, Renderer: text::Renderer> {
    content: Option<&'a Content<Renderer>>,
    placeholder: text::Fragment<'a>,
    takes_input: bool,
}

/// Creates a [`TextEditor`] that shows `content`.
#[track_caller]
pub fn text_editor<'a, Message, Theme, Renderer>(
    content: &'a Content<Renderer>,
) -> TextEditor<'a, PlainText, Message, Theme, Renderer>
where
    Message: Clone,
    Theme: Catalog + 'a,
    Renderer: text::Renderer,
{
    TextEditor::new(content)
}

impl<'a, Message, Theme, Renderer> TextEditor<'a, PlainText, Message, Theme, Renderer>
where
    Theme: Catalog,
    Renderer: text::Renderer,
{
    /// Creates an editor that shows `content`. It is disabled until it has an `on_action`.
    #[track_caller]
    pub fn new(content: &'a Content<Renderer>) -> Self {
        Self {
            native: Native::new(content),
            facts: Facts { content: Some(content), ..Facts::default() },
            about: About::here(),
        }
    }

    /// Sets the id by which iced's operations and action strings know it.
    pub fn id(mut self, id: impl Into<Id>) -> Self {
        self.native = self.native.id(self.about.notes().id.insert(id.into()).clone());
        self
    }
}

impl<'a, Highlighter, Message, Theme, Renderer>
    TextEditor<'a, Highlighter, Message, Theme, Renderer>
where
    Highlighter: text::Highlighter,
    Theme: Catalog,
    Renderer: text::Renderer,
{
    /// Sets what it shows while it is empty, which is also its name.
    pub fn placeholder(mut self, placeholder: impl text::IntoFragment<'a>) -> Self {
        self.facts.placeholder = placeholder.into_fragment();
        self.native = self.native.placeholder(self.facts.placeholder.clone());
        self
    }

    /// Sends what `on_edit` makes of each edit, click and move of the caret.
    pub fn on_action(mut self, on_edit: impl Fn(Action) -> Message + 'a) -> Self {
        self.facts.takes_input = true;
        self.native = self.native.on_action(on_edit);
        self
    }

    /// As [`highlight`](iced_widget::TextEditor::highlight) in iced.
    #[cfg(feature = "highlighter")]
    pub fn highlight(
        self,
        syntax: &str,
        theme: native::highlighter::Theme,
    ) -> TextEditor<'a, native::highlighter::Highlighter, Message, Theme, Renderer>
    where
        Renderer: text::Renderer<Font = iced_core::Font>,
    {
        let Self { native, facts, about } = self;
        TextEditor { native: native.highlight(syntax, theme), facts, about }
    }

    /// As [`highlight_with`](iced_widget::TextEditor::highlight_with) in iced.
    pub fn highlight_with<H: text::Highlighter>(
        self,
        settings: H::Settings,
        to_format: fn(&H::Highlight, &Theme) -> Format<Renderer::Font>,
    ) -> TextEditor<'a, H, Message, Theme, Renderer> {
        let Self { native, facts, about } = self;
        TextEditor { native: native.highlight_with(settings, to_format), facts, about }
    }

    forward! { iced_widget::TextEditor:
        fn width(width: impl Into<Pixels>);
        fn height(height: impl Into<Length>);
        fn min_height(min_height: impl Into<Pixels>);
        fn max_height(max_height: impl Into<Pixels>);
        fn font(font: impl Into<Renderer::Font>);
        fn size(size: impl Into<Pixels>);
        fn line_height(line_height: impl Into<text::LineHeight>);
        fn padding(padding: impl Into<Padding>);
        fn wrapping(wrapping: text::Wrapping);
        fn key_binding(key_binding: impl Fn(KeyPress) -> Option<Binding<Message>> + 'a);
        fn style(style: impl Fn(&Theme, Status) -> Style + 'a) where [Theme::Class<'a>: From<StyleFn<'a, Theme>>];
        #[cfg(feature = "advanced")]
        fn class(class: impl Into<Theme::Class<'a>>);
    }

    llm_methods!(llm_name, as_llm_text, into_element);

    /// Tells a model what typing does.
    #[must_use]
    pub fn llm_on_input(mut self, description: impl Into<String>) -> Self {
        self.about.notes().on_input = Some(description.into());
        self
    }
}

impl<Renderer: text::Renderer> Facts<'_, Renderer> {
    fn widget(&self) -> WidgetNode {
        let mut widget = WidgetNode::new(Role::Textbox).enabled(self.takes_input);
        widget.node.value = self.content.map(Content::text);
        widget.node.placeholder = self.placeholder.to_string();

        if self.takes_input {
            widget.node.on_input = "Updates the text".into();
        }
        widget
    }
}

impl<Renderer: text::Renderer> Default for Facts<'_, Renderer> {
    fn default() -> Self {
        Self { content: None, placeholder: text::Fragment::default(), takes_input: false }
    }
}

impl<Highlighter, Message, Theme, Renderer> Wrapper<Message, Theme, Renderer>
    for TextEditor<'_, Highlighter, Message, Theme, Renderer>
where
    Highlighter: text::Highlighter,
    Theme: Catalog,
    Renderer: text::Renderer,
{
    fn describe(&self) -> WidgetNode {
        self.facts.widget()
    }

    fn inspect(&mut self, widget: &mut WidgetNode, _: &mut Tree, _: Layout<'_>, _: &Renderer) {
        widget.node.multiline = true;
    }
}

delegate! {
    ['a, Highlighter, Message, Theme, Renderer] TextEditor<'a, Highlighter, Message, Theme, Renderer>
    where Highlighter: text::Highlighter, Theme: Catalog, Renderer: text::Renderer
}

conversions! {
    ['a, Highlighter, Message, Theme, Renderer]
    TextEditor<'a, Highlighter, Message, Theme, Renderer>, Native<'a, Highlighter, Message, Theme, Renderer>
    where Highlighter: text::Highlighter, Theme: Catalog, Renderer: text::Renderer
}
