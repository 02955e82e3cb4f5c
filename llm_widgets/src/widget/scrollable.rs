//! Regions that scroll. What has scrolled away is still read, and an action brings it into view.

#[doc(no_inline)]
pub use iced_widget::scrollable::*;

use iced_core::widget::Id;
use iced_core::{Element, Length, Pixels, text};
use iced_widget::Scrollable as Native;
use llm_schema::Role;

use crate::tree::WidgetNode;
use crate::wrapper::{About, Wrapper, conversions, delegate, forward, llm_methods};

/// A region that scrolls. See [iced's](iced_widget::Scrollable).
pub struct Scrollable<'a, Message, Theme = crate::Theme, Renderer = crate::Renderer>
where
    Theme: Catalog,
    Renderer: text::Renderer,
{
    native: Native<'a, Message, Theme, Renderer>,
    about: About,
}

/// Creates a [`Scrollable`] that scrolls `content` up and down.
#[track_caller]
pub fn scrollable<'a, Message, Theme, Renderer>(
    content: impl Into<Element<'a, Message, Theme, Renderer>>,
) -> Scrollable<'a, Message, Theme, Renderer>
where
    Theme: Catalog + 'a,
    Renderer: text::Renderer,
{
    Scrollable::new(content)
}

impl<'a, Message, Theme, Renderer> Scrollable<'a, Message, Theme, Renderer>
where
    Theme: Catalog,
    Renderer: text::Renderer,
{
    /// Creates a region that scrolls `content` up and down.
    #[track_caller]
    pub fn new(content: impl Into<Element<'a, Message, Theme, Renderer>>) -> Self {
        Self { native: Native::new(content), about: About::here() }
    }

    /// Creates a region that scrolls `content` in `direction`.
    #[track_caller]
    pub fn with_direction(
        content: impl Into<Element<'a, Message, Theme, Renderer>>,
        direction: impl Into<Direction>,
    ) -> Self {
        Self { native: Native::with_direction(content, direction), about: About::here() }
    }

    /// Sets the id by which iced's operations and action strings know it.
    pub fn id(mut self, id: impl Into<Id>) -> Self {
        self.native = self.native.id(id);
        self
    }

    forward! { iced_widget::Scrollable:
        fn horizontal();
        fn direction(direction: impl Into<Direction>);
        fn width(width: impl Into<Length>);
        fn height(height: impl Into<Length>);
        fn on_scroll(f: impl Fn(Viewport) -> Message + 'a);
        fn anchor_top();
        fn anchor_bottom();
        fn anchor_left();
        fn anchor_right();
        fn anchor_x(alignment: Anchor);
        fn anchor_y(alignment: Anchor);
        fn spacing(new_spacing: impl Into<Pixels>);
        fn auto_scroll(auto_scroll: bool);
        fn style(style: impl Fn(&Theme, Status) -> Style + 'a) where [Theme::Class<'a>: From<StyleFn<'a, Theme>>];
        #[cfg(feature = "advanced")]
        fn class(class: impl Into<Theme::Class<'a>>);
    }

    llm_methods!(llm_name, into_element);
}

impl<Message, Theme, Renderer> Wrapper<Message, Theme, Renderer>
    for Scrollable<'_, Message, Theme, Renderer>
where
    Theme: Catalog,
    Renderer: text::Renderer,
{
    const HOLDS_WIDGETS: bool = true;

    fn describe(&self) -> WidgetNode {
        WidgetNode::new(Role::Scrollable)
    }
}

delegate! {
    ['a, Message, Theme, Renderer] Scrollable<'a, Message, Theme, Renderer>
    where Theme: Catalog, Renderer: text::Renderer
}

conversions! {
    without facts
    ['a, Message, Theme, Renderer] Scrollable<'a, Message, Theme, Renderer>, Native<'a, Message, Theme, Renderer>
    where Theme: Catalog, Renderer: text::Renderer
}
