//! Text.
//!
//! ```
//! use llm_widgets::widget::{Text, text};
//!
//! let total: Text<'_> = text!("Total: {}", 5).size(20);
//!
//! assert_eq!(total.as_llm_text(), r#"[Text: "Total: 5"]"#);
//! ```

#[doc(no_inline)]
pub use iced_widget::text::*;

mod rich;

pub use rich::{Rich, rich_text};

use iced_core::text::Paragraph;
use iced_core::widget::Tree;
use iced_core::{Color, Layout, Length, Pixels, Rectangle, Size, alignment};
use iced_widget::Text as Native;
use llm_schema::Role;

use crate::read::{icon, legible};
use crate::tree::{FAINTEST, WidgetNode};
use crate::wrapper::{About, Label, Wrapper, conversions, delegate, forward, llm_methods};

/// A paragraph of text. See [iced's](iced_core::widget::Text).
pub struct Text<'a, Theme = crate::Theme, Renderer = crate::Renderer>
where
    Theme: Catalog,
    Renderer: iced_core::text::Renderer,
{
    native: Native<'a, Theme, Renderer>,
    facts: Facts<'a>,
    about: About,
}

#[derive(Default)]
struct Facts<'a> {
    content: Fragment<'a>,
    is_transparent: bool,
}

/// Creates a [`Text`].
#[inline]
#[track_caller]
pub fn text<'a, Theme, Renderer>(text: impl IntoFragment<'a>) -> Text<'a, Theme, Renderer>
where
    Theme: Catalog + 'a,
    Renderer: iced_core::text::Renderer,
{
    Text::new(text)
}

/// Creates a [`Text`] that displays `value`.
#[track_caller]
pub fn value<'a, Theme, Renderer>(value: impl ToString) -> Text<'a, Theme, Renderer>
where
    Theme: Catalog + 'a,
    Renderer: iced_core::text::Renderer,
{
    Text::new(value.to_string())
}

/// Creates a [`Text`](crate::widget::Text) from the arguments of [`format!`].
#[doc(hidden)]
#[macro_export]
macro_rules! __text {
    ($($arguments:tt)*) => {
        $crate::widget::Text::new(::std::format!($($arguments)*))
    };
}

impl<'a, Theme, Renderer> Text<'a, Theme, Renderer>
where
    Theme: Catalog,
    Renderer: iced_core::text::Renderer,
{
    /// Creates a text.
    #[inline]
    #[track_caller]
    pub fn new(fragment: impl IntoFragment<'a>) -> Self {
        let content = fragment.into_fragment();
        Self {
            native: Native::new(content.clone()),
            facts: Facts { content, is_transparent: false },
            about: About::here(),
        }
    }

    /// Sets its colour.
    pub fn color(self, color: impl Into<Color>) -> Self
    where
        Theme::Class<'a>: From<StyleFn<'a, Theme>>,
    {
        self.color_maybe(Some(color))
    }

    /// Sets its colour, or leaves that to what holds it.
    pub fn color_maybe(self, color: Option<impl Into<Color>>) -> Self
    where
        Theme::Class<'a>: From<StyleFn<'a, Theme>>,
    {
        let color = color.map(Into::into);
        let mut text = self.style(move |_| Style { color });
        text.facts.is_transparent = color.is_some_and(|color| color.a < FAINTEST);
        text
    }

    /// Sets its style, in place of any colour.
    pub fn style(mut self, style: impl Fn(&Theme) -> Style + 'a) -> Self
    where
        Theme::Class<'a>: From<StyleFn<'a, Theme>>,
    {
        self.native = self.native.style(style);
        self.facts.is_transparent = false;
        self
    }

    /// Sets the class of its style, in place of any colour.
    #[cfg(feature = "advanced")]
    pub fn class(mut self, class: impl Into<Theme::Class<'a>>) -> Self {
        self.native = self.native.class(class);
        self.facts.is_transparent = false;
        self
    }

    forward! { iced_core::widget::Text:
        fn size(size: impl Into<Pixels>);
        fn line_height(line_height: impl Into<LineHeight>);
        fn font(font: impl Into<Renderer::Font>);
        fn font_maybe(font: Option<impl Into<Renderer::Font>>);
        fn width(width: impl Into<Length>);
        fn height(height: impl Into<Length>);
        fn center();
        fn align_x(alignment: impl Into<iced_core::text::Alignment>);
        fn align_y(alignment: impl Into<alignment::Vertical>);
        fn shaping(shaping: Shaping);
        fn wrapping(wrapping: Wrapping);
    }

    llm_methods!(id, llm_name, as_llm_text, into_element);
}

impl Facts<'_> {
    fn widget(&self) -> WidgetNode {
        let mut widget = WidgetNode::new(Role::Text).named(&self.content);
        widget.is_transparent = self.is_transparent;
        widget
    }
}

impl<Message, Theme, Renderer> Wrapper<Message, Theme, Renderer> for Text<'_, Theme, Renderer>
where
    Theme: Catalog,
    Renderer: iced_core::text::Renderer,
{
    fn describe(&self) -> WidgetNode {
        self.facts.widget()
    }

    fn paragraph(&self) -> Option<Label> {
        Some(Label::own(&self.facts.content))
    }

    fn inspect(&mut self, widget: &mut WidgetNode, tree: &mut Tree, _: Layout<'_>, _: &Renderer) {
        let paragraph: &dyn std::any::Any =
            tree.state.downcast_ref::<State<Renderer::Paragraph>>().raw();

        let Some(paragraph) = paragraph.downcast_ref::<iced_widget::graphics::text::Paragraph>()
        else {
            return;
        };
        let (content, font) = (&self.facts.content, paragraph.font());

        if icon::is_icon(content, font) {
            widget.node.icon = icon::name(content, font);
        }
        // This much is known without drawing, and so also out of view and in a real window.
        if legible::dropped_lines(paragraph) > 0 {
            let all = Rectangle::with_size(Size::INFINITE);
            widget.place.legible = legible::words(content, paragraph, all);
        }
    }
}

delegate! {
    ['a, Message, Theme, Renderer] Text<'a, Theme, Renderer>
    where Theme: Catalog, Renderer: iced_core::text::Renderer
}

conversions! {
    ['a, Theme, Renderer] Text<'a, Theme, Renderer>, Native<'a, Theme, Renderer>
    where Theme: Catalog, Renderer: iced_core::text::Renderer
}

impl<'a, Theme, Renderer> From<&'a str> for Text<'a, Theme, Renderer>
where
    Theme: Catalog + 'a,
    Renderer: iced_core::text::Renderer,
{
    #[track_caller]
    fn from(content: &'a str) -> Self {
        Self::new(content)
    }
}
