//! Tooltips. A tip is read even while it is closed, and names a control that shows only an icon.

#[doc(no_inline)]
pub use iced_widget::tooltip::*;

mod tip;

use std::cell::{Cell, OnceCell};

use iced_core::time::Duration;
use iced_core::widget::Tree;
use iced_core::{Element, Layout, Pixels, text};
use iced_widget::{Tooltip as Native, container};
use llm_schema::Role;

use self::tip::Tip;
use crate::tree::WidgetNode;
use crate::wrapper::{About, Wrapper, delegate, llm_methods};

/// An element that shows a tip while the pointer is over it. See [iced's](iced_widget::Tooltip).
pub struct Tooltip<'a, Message, Theme = crate::Theme, Renderer = crate::Renderer>
where
    Theme: container::Catalog,
    Renderer: text::Renderer,
{
    /// The native tooltip never gives its tip back, and sharing the tip with it takes lifetime
    /// bounds that only the conversion to an element has. So it is built as late as can be.
    draft: Cell<Option<Draft<'a, Message, Theme, Renderer>>>,
    native: OnceCell<Native<'a, Message, Theme, Renderer>>,
    tip: Option<Tip<'a, Message, Theme, Renderer>>,
    about: About,
}

struct Draft<'a, Message, Theme, Renderer>
where
    Theme: container::Catalog,
    Renderer: text::Renderer,
{
    content: Element<'a, Message, Theme, Renderer>,
    tip: Element<'a, Message, Theme, Renderer>,
    position: Position,
    builders: Vec<Builder<'a, Native<'a, Message, Theme, Renderer>>>,
    #[cfg(feature = "advanced")]
    class: Option<Theme::Class<'a>>,
}

type Builder<'a, Widget> = Box<dyn FnOnce(Widget) -> Widget + 'a>;

/// Creates a [`Tooltip`] that shows `tooltip` beside `content`.
#[track_caller]
pub fn tooltip<'a, Message, Theme, Renderer>(
    content: impl Into<Element<'a, Message, Theme, Renderer>>,
    tooltip: impl Into<Element<'a, Message, Theme, Renderer>>,
    position: Position,
) -> Tooltip<'a, Message, Theme, Renderer>
where
    Theme: container::Catalog + 'a,
    Renderer: text::Renderer,
{
    Tooltip::new(content, tooltip, position)
}

impl<'a, Message, Theme, Renderer> Tooltip<'a, Message, Theme, Renderer>
where
    Theme: container::Catalog,
    Renderer: text::Renderer,
{
    /// Creates a tooltip that shows `tooltip` beside `content`.
    #[track_caller]
    pub fn new(
        content: impl Into<Element<'a, Message, Theme, Renderer>>,
        tooltip: impl Into<Element<'a, Message, Theme, Renderer>>,
        position: Position,
    ) -> Self {
        let draft = Draft {
            content: content.into(),
            tip: tooltip.into(),
            position,
            builders: Vec::new(),
            #[cfg(feature = "advanced")]
            class: None,
        };
        Self { draft: Some(draft).into(), native: OnceCell::new(), tip: None, about: About::here() }
    }

    /// As [`gap`](iced_widget::Tooltip::gap) in iced.
    pub fn gap(self, gap: impl Into<Pixels>) -> Self {
        let gap: Pixels = gap.into();
        self.then(move |native| native.gap(gap))
    }

    /// As [`padding`](iced_widget::Tooltip::padding) in iced.
    pub fn padding(self, padding: impl Into<Pixels>) -> Self {
        let padding: Pixels = padding.into();
        self.then(move |native| native.padding(padding))
    }

    /// As [`delay`](iced_widget::Tooltip::delay) in iced.
    pub fn delay(self, delay: Duration) -> Self {
        self.then(move |native| native.delay(delay))
    }

    /// As [`snap_within_viewport`](iced_widget::Tooltip::snap_within_viewport) in iced.
    pub fn snap_within_viewport(self, snap: bool) -> Self {
        self.then(move |native| native.snap_within_viewport(snap))
    }

    /// As [`style`](iced_widget::Tooltip::style) in iced.
    #[must_use]
    pub fn style(self, style: impl Fn(&Theme) -> container::Style + 'a) -> Self
    where
        Theme::Class<'a>: From<container::StyleFn<'a, Theme>>,
    {
        #[cfg(feature = "advanced")]
        self.draft.set(self.draft.take().map(|draft| Draft { class: None, ..draft }));

        self.then(move |native| native.style(style))
    }

    /// As [`class`](iced_widget::Tooltip::class) in iced.
    #[cfg(feature = "advanced")]
    #[must_use]
    pub fn class(mut self, class: impl Into<Theme::Class<'a>>) -> Self {
        if let Some(draft) = self.draft.get_mut() {
            draft.class = Some(class.into());
        } else if let Some(native) = self.native.take() {
            self.native = native.class(class).into();
        }
        self
    }

    llm_methods!(id, llm_name, into_element);

    fn then<F>(mut self, builder: F) -> Self
    where
        F: FnOnce(Native<'a, Message, Theme, Renderer>) -> Native<'a, Message, Theme, Renderer>,
        F: 'a,
    {
        if let Some(draft) = self.draft.get_mut() {
            draft.builders.push(Box::new(builder));
        } else if let Some(native) = self.native.take() {
            self.native = builder(native).into();
        }
        self
    }

    fn share_tip(&mut self)
    where
        Self: 'a,
    {
        if let Some(mut draft) = self.draft.take() {
            draft.tip = Element::new(self.tip.insert(Tip::new(draft.tip)).clone());
            self.native = draft.build().into();
        }
    }

    fn native(&self) -> &Native<'a, Message, Theme, Renderer> {
        self.native.get_or_init(|| self.draft.take().expect("it is drafted until built").build())
    }

    fn native_mut(&mut self) -> &mut Native<'a, Message, Theme, Renderer> {
        self.native();
        self.native.get_mut().expect("it has just been built")
    }
}

impl<'a, Message, Theme, Renderer> Draft<'a, Message, Theme, Renderer>
where
    Theme: container::Catalog,
    Renderer: text::Renderer,
{
    fn build(self) -> Native<'a, Message, Theme, Renderer> {
        let native = Native::new(self.content, self.tip, self.position);
        let native = self.builders.into_iter().fold(native, |native, builder| builder(native));

        #[cfg(feature = "advanced")]
        let native = self.class.into_iter().fold(native, Native::class);
        native
    }
}

impl<Message, Theme, Renderer> Wrapper<Message, Theme, Renderer>
    for Tooltip<'_, Message, Theme, Renderer>
where
    Theme: container::Catalog,
    Renderer: text::Renderer,
{
    const HOLDS_WIDGETS: bool = true;

    fn describe(&self) -> WidgetNode {
        WidgetNode::new(Role::Group)
    }

    fn inspect(
        &mut self,
        widget: &mut WidgetNode,
        tree: &mut Tree,
        _: Layout<'_>,
        renderer: &Renderer,
    ) {
        if let (Some(tip), [_content, tree]) = (&self.tip, &mut tree.children[..]) {
            widget.node.tip = tip.text(tree, renderer);
        }
    }
}

delegate! {
    |this| (this.native(), this.native_mut(), Element::new(Native::from(this)), this.share_tip())
    ['a, Message, Theme, Renderer] Tooltip<'a, Message, Theme, Renderer>
    where Theme: container::Catalog, Renderer: text::Renderer
}

impl<'a, Message, Theme, Renderer> From<Native<'a, Message, Theme, Renderer>>
    for Tooltip<'a, Message, Theme, Renderer>
where
    Theme: container::Catalog,
    Renderer: text::Renderer,
{
    #[track_caller]
    fn from(native: Native<'a, Message, Theme, Renderer>) -> Self {
        Self { draft: None.into(), native: native.into(), tip: None, about: About::here() }
    }
}

impl<'a, Message, Theme, Renderer> From<Tooltip<'a, Message, Theme, Renderer>>
    for Native<'a, Message, Theme, Renderer>
where
    Theme: container::Catalog,
    Renderer: text::Renderer,
{
    fn from(tooltip: Tooltip<'a, Message, Theme, Renderer>) -> Self {
        tooltip.native();
        tooltip.native.into_inner().expect("it has just been built")
    }
}
