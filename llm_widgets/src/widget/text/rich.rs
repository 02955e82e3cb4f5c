use std::rc::Rc;

use iced_core::text::{self, Paragraph, Span};
use iced_core::widget::Tree;
use iced_core::widget::text::{Catalog, LineHeight, Shaping, Style, StyleFn, Wrapping};
use iced_core::{Color, Layout, Length, Pixels, Point, Size, alignment};
use iced_widget::text::Rich as Native;
use llm_schema::Role;

use crate::tree::WidgetNode;
use crate::wrapper::{About, Wrapper, conversions, delegate, forward, llm_methods};

/// Text in several styles, whose links can be clicked. See [iced's](iced_widget::text::Rich).
pub struct Rich<'a, Link, Message, Theme = crate::Theme, Renderer = crate::Renderer>
where
    Link: Clone + 'static,
    Theme: Catalog,
    Renderer: text::Renderer,
{
    native: Native<'a, Link, Message, Theme, Renderer>,
    facts: Facts<'a, Link, Renderer::Font>,
    about: About,
}

/// All that decides where the links lie, as the native widget keeps its paragraph private.
struct Facts<'a, Link, Font> {
    spans: Option<Spans<'a, Span<'a, Link, Font>>>,
    size: Option<Pixels>,
    line_height: LineHeight,
    font: Option<Font>,
    align_x: text::Alignment,
    wrapping: Wrapping,
    takes_clicks: bool,
}

type Spans<'a, Span> = Rc<dyn AsRef<[Span]> + 'a>;

/// The native widget's share of the spans.
struct Shared<S>(Rc<S>);

/// Creates a [`Rich`] text of `spans`.
#[track_caller]
pub fn rich_text<'a, Link, Message, Theme, Renderer>(
    spans: impl AsRef<[Span<'a, Link, Renderer::Font>]> + 'a,
) -> Rich<'a, Link, Message, Theme, Renderer>
where
    Link: Clone + 'static,
    Theme: Catalog + 'a,
    Renderer: text::Renderer,
    Renderer::Font: 'a,
{
    Rich::with_spans(spans)
}

/// Creates a [`Rich`](crate::widget::text::Rich) text of the given spans.
#[doc(hidden)]
#[macro_export]
macro_rules! __rich_text {
    ($($span:expr),* $(,)?) => {
        $crate::widget::text::Rich::from_iter([$($crate::widget::text::Span::from($span)),*])
    };
}

impl<'a, Link, Message, Theme, Renderer> Rich<'a, Link, Message, Theme, Renderer>
where
    Link: Clone + 'static,
    Theme: Catalog,
    Renderer: text::Renderer,
    Renderer::Font: 'a,
{
    /// Creates an empty text.
    #[track_caller]
    pub fn new() -> Self {
        Self { native: Native::new(), facts: Facts::default(), about: About::here() }
    }

    /// Creates a text of `spans`.
    #[track_caller]
    pub fn with_spans(spans: impl AsRef<[Span<'a, Link, Renderer::Font>]> + 'a) -> Self {
        let spans = Rc::new(spans);
        Self {
            native: Native::with_spans(Shared(spans.clone())),
            facts: Facts { spans: Some(spans), ..Facts::default() },
            about: About::here(),
        }
    }

    /// Sets the size of the spans that have none of their own.
    pub fn size(mut self, size: impl Into<Pixels>) -> Self {
        self.native = self.native.size(*self.facts.size.insert(size.into()));
        self
    }

    /// Sets the line height of the spans that have none of their own.
    pub fn line_height(mut self, line_height: impl Into<LineHeight>) -> Self {
        self.facts.line_height = line_height.into();
        self.native = self.native.line_height(self.facts.line_height);
        self
    }

    /// Sets the font of the spans that have none of their own.
    pub fn font(mut self, font: impl Into<Renderer::Font>) -> Self {
        self.native = self.native.font(*self.facts.font.insert(font.into()));
        self
    }

    /// Centres it both ways.
    pub fn center(self) -> Self {
        self.align_x(alignment::Horizontal::Center).align_y(alignment::Vertical::Center)
    }

    /// Sets how its lines are aligned.
    pub fn align_x(mut self, alignment: impl Into<text::Alignment>) -> Self {
        self.facts.align_x = alignment.into();
        self.native = self.native.align_x(self.facts.align_x);
        self
    }

    /// Sets where its lines may break.
    pub fn wrapping(mut self, wrapping: Wrapping) -> Self {
        self.facts.wrapping = wrapping;
        self.native = self.native.wrapping(wrapping);
        self
    }

    /// Sends what `on_link_click` makes of a link that is clicked. Without it, links are disabled.
    pub fn on_link_click(mut self, on_link_click: impl Fn(Link) -> Message + 'a) -> Self {
        self.facts.takes_clicks = true;
        self.native = self.native.on_link_click(on_link_click);
        self
    }

    forward! { iced_widget::text::Rich:
        fn width(width: impl Into<Length>);
        fn height(height: impl Into<Length>);
        fn align_y(alignment: impl Into<alignment::Vertical>);
        fn style(style: impl Fn(&Theme) -> Style + 'a) where [Theme::Class<'a>: From<StyleFn<'a, Theme>>];
        fn color(color: impl Into<Color>) where [Theme::Class<'a>: From<StyleFn<'a, Theme>>];
        fn color_maybe(color: Option<impl Into<Color>>) where [Theme::Class<'a>: From<StyleFn<'a, Theme>>];
        #[cfg(feature = "advanced")]
        fn class(class: impl Into<Theme::Class<'a>>);
    }

    llm_methods!(id, llm_name, as_llm_text, into_element);
}

impl<'a, Link, Font> Facts<'a, Link, Font> {
    fn spans(&self) -> &[Span<'a, Link, Font>] {
        self.spans.as_deref().map_or(&[], AsRef::as_ref)
    }

    fn widget(&self) -> WidgetNode {
        let text: String = self.spans().iter().map(|span| &*span.text).collect();
        let mut words =
            self.spans().iter().filter(|span| span.text.contains(char::is_alphanumeric));

        let mut widget = WidgetNode::new(Role::Text).named(&text);
        widget.node.struck = words.clone().next().is_some() && words.all(|span| span.strikethrough);
        widget
    }
}

impl<Link, Font> Default for Facts<'_, Link, Font> {
    fn default() -> Self {
        Self {
            spans: None,
            size: None,
            line_height: LineHeight::default(),
            font: None,
            align_x: text::Alignment::Default,
            wrapping: Wrapping::default(),
            takes_clicks: false,
        }
    }
}

impl<T, S: AsRef<[T]>> AsRef<[T]> for Shared<S> {
    fn as_ref(&self) -> &[T] {
        S::as_ref(&self.0)
    }
}

impl<Link, Message, Theme, Renderer> Wrapper<Message, Theme, Renderer>
    for Rich<'_, Link, Message, Theme, Renderer>
where
    Link: Clone + 'static,
    Theme: Catalog,
    Renderer: text::Renderer,
{
    fn describe(&self) -> WidgetNode {
        self.facts.widget()
    }

    fn inspect(
        &mut self,
        widget: &mut WidgetNode,
        _: &mut Tree,
        layout: Layout<'_>,
        renderer: &Renderer,
    ) {
        let facts = &self.facts;
        if facts.spans().iter().all(|span| span.link.is_none()) {
            return;
        }

        let paragraph = Renderer::Paragraph::with_spans(text::Text {
            content: facts.spans(),
            // The slack keeps rounding from breaking the longest line.
            bounds: layout.bounds().size().expand(Size::new(0.01, 0.01)),
            size: facts.size.unwrap_or_else(|| renderer.default_size()),
            line_height: facts.line_height,
            font: facts.font.unwrap_or_else(|| renderer.default_font()),
            align_x: facts.align_x,
            align_y: alignment::Vertical::Top,
            shaping: Shaping::Advanced,
            wrapping: facts.wrapping,
        });

        let links = facts.spans().iter().enumerate().filter(|(_, span)| span.link.is_some());
        for (index, span) in links.filter(|(_, span)| !span.text.trim().is_empty()) {
            // Of a link that runs over several lines, the longest piece is the easiest to hit.
            let pieces = paragraph.span_bounds(index).into_iter();
            let piece = pieces.max_by(|a, b| a.width.total_cmp(&b.width)).unwrap_or_default();
            let link =
                WidgetNode::new(Role::Link).named(span.text.trim()).enabled(facts.takes_clicks);

            widget.adopt(link.at(piece + (layout.position() - Point::ORIGIN)));
        }
    }
}

impl<'a, Link, Message, Theme, Renderer> Default for Rich<'a, Link, Message, Theme, Renderer>
where
    Link: Clone + 'a,
    Theme: Catalog,
    Renderer: text::Renderer,
    Renderer::Font: 'a,
{
    #[track_caller]
    fn default() -> Self {
        Self::new()
    }
}

impl<'a, Link, Message, Theme, Renderer> FromIterator<Span<'a, Link, Renderer::Font>>
    for Rich<'a, Link, Message, Theme, Renderer>
where
    Link: Clone + 'a,
    Theme: Catalog,
    Renderer: text::Renderer,
    Renderer::Font: 'a,
{
    #[track_caller]
    fn from_iter<T: IntoIterator<Item = Span<'a, Link, Renderer::Font>>>(spans: T) -> Self {
        Self::with_spans(Vec::from_iter(spans))
    }
}

delegate! {
    ['a, Link, Message, Theme, Renderer] Rich<'a, Link, Message, Theme, Renderer>
    where Link: Clone + 'static, Theme: Catalog, Renderer: text::Renderer
}

conversions! {
    ['a, Link, Message, Theme, Renderer] Rich<'a, Link, Message, Theme, Renderer>, Native<'a, Link, Message, Theme, Renderer>
    where Link: Clone + 'static, Theme: Catalog, Renderer: text::Renderer
}
