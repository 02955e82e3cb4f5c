//! Buttons, which are named by their content.
//!
//! ```
//! use llm_widgets::widget::{Button, button};
//!
//! #[derive(Debug, Clone)]
//! enum Message {
//!     Pay,
//! }
//!
//! let pay: Button<'_, Message> = button("Pay now").id("pay").on_press(Message::Pay);
//!
//! assert_eq!(pay.as_llm_text(), r#"[Button: "Pay now" (ID: "pay", Status: enabled, Action: Pay)]"#);
//! ```

#[doc(no_inline)]
pub use iced_widget::button::*;

use std::cell::RefCell;
use std::fmt::Debug;
use std::mem;

use iced_core::renderer::Headless;
use iced_core::time::Instant;
use iced_core::widget::Tree;
use iced_core::{Element, Event, Layout, Length, Padding, Shell, Widget, clipboard, mouse, window};
use iced_widget::Button as Native;
use llm_schema::Role;

use crate::read;
use crate::tree::WidgetNode;
use crate::wrapper::{About, Label, Wrapper, delegate, forward, llm_methods, probe};

/// A button. See [iced's](iced_widget::Button).
pub struct Button<'a, Message, Theme = crate::Theme, Renderer = crate::Renderer>
where
    Theme: Catalog,
    Renderer: iced_core::Renderer,
{
    /// In a cell, because its content can be read only through a `&mut`.
    native: RefCell<Native<'a, Message, Theme, Renderer>>,
    facts: Facts<Message>,
    about: About,
}

struct Facts<Message> {
    is_enabled: bool,
    /// The builders cannot copy a message, so the native button gets this one later.
    message: Option<Message>,
    is_prepared: bool,
}

/// Creates a [`Button`] around `content`.
#[inline]
#[track_caller]
pub fn button<'a, Message, Theme, Renderer>(
    content: impl Into<Element<'a, Message, Theme, Renderer>>,
) -> Button<'a, Message, Theme, Renderer>
where
    Theme: Catalog + 'a,
    Renderer: iced_core::Renderer,
{
    Button::new(content)
}

impl<'a, Message, Theme, Renderer> Button<'a, Message, Theme, Renderer>
where
    Theme: Catalog,
    Renderer: iced_core::Renderer,
{
    /// Creates a button around `content`. It is disabled until it has something to send.
    #[inline]
    #[track_caller]
    pub fn new(content: impl Into<Element<'a, Message, Theme, Renderer>>) -> Self {
        Self {
            native: RefCell::new(Native::new(content)),
            facts: Facts::sending(None),
            about: About::here(),
        }
    }

    /// Sends `on_press` when it is clicked.
    #[inline]
    pub fn on_press(self, on_press: Message) -> Self {
        self.on_press_maybe(Some(on_press))
    }

    /// Sends `on_press` when it is clicked, or is disabled if that is `None`.
    #[inline]
    pub fn on_press_maybe(mut self, on_press: Option<Message>) -> Self {
        self.facts = Facts::sending(on_press);
        self
    }

    /// Sends what `on_press` returns when it is clicked. Reading the screen never calls it.
    pub fn on_press_with(mut self, on_press: impl Fn() -> Message + 'a) -> Self {
        self.native = RefCell::new(self.native.into_inner().on_press_with(on_press));
        self.facts = Facts::READY;
        self
    }

    forward! { |this| (this.native.into_inner(), RefCell::new) iced_widget::Button:
        fn width(width: impl Into<Length>);
        fn height(height: impl Into<Length>);
        fn padding[P: Into<Padding>](padding: P);
        fn clip(clip: bool);
        fn style(style: impl Fn(&Theme, Status) -> Style + 'a) where [Theme::Class<'a>: From<StyleFn<'a, Theme>>];
        #[cfg(feature = "advanced")]
        fn class(class: impl Into<Theme::Class<'a>>);
    }

    llm_methods!(id, llm_name, llm_action, into_element);

    /// This button alone, in the `classic` format.
    ///
    /// Its content is laid out to be read, so this is far slower than the other widgets' text.
    pub fn as_llm_text(&self) -> String
    where
        Message: Clone + Debug + 'a,
        Renderer: Headless + 'a,
    {
        let mut widget = self.about.annotate(self.describe());
        widget.message = self.facts.message.as_ref().map(read::message::write);

        read::alone(read::detached::<_, Theme, Renderer>(widget, &mut *self.native.borrow_mut()))
    }
}

impl<Message> Facts<Message> {
    /// The facts of a button whose native one needs nothing more.
    const READY: Self = Self { is_enabled: true, message: None, is_prepared: true };

    fn sending(message: Option<Message>) -> Self {
        Self { is_enabled: message.is_some(), message, is_prepared: false }
    }
}

impl<'a, Message, Theme, Renderer> Wrapper<Message, Theme, Renderer>
    for Button<'a, Message, Theme, Renderer>
where
    Message: Clone + 'a,
    Theme: Catalog,
    Renderer: iced_core::Renderer + 'a,
{
    const HOLDS_WIDGETS: bool = true;

    fn describe(&self) -> WidgetNode {
        WidgetNode::new(Role::Button).enabled(self.facts.is_enabled)
    }

    /// Has a button that is under the pointer drawn as if it were not, until the next frame. How
    /// it looks at rest tells whether it is the selected one of its row.
    fn inspect(
        &mut self,
        widget: &mut WidgetNode,
        tree: &mut Tree,
        layout: Layout<'_>,
        renderer: &Renderer,
    ) {
        if widget.is_hovered {
            let frame = Event::Window(window::Event::RedrawRequested(Instant::now()));
            probe::muted(|| {
                self.native.get_mut().update(
                    tree,
                    &frame,
                    layout,
                    mouse::Cursor::Unavailable,
                    renderer,
                    &mut clipboard::Null,
                    &mut Shell::new(&mut Vec::new()),
                    &layout.bounds(),
                );
            });
        }
    }

    fn message(&self) -> Option<Message> {
        self.facts.message.clone()
    }

    fn paragraph(&self) -> Option<Label> {
        Some(Label::Content)
    }

    fn prepare(&mut self) {
        if !mem::replace(&mut self.facts.is_prepared, true) {
            let nothing = None::<Element<'_, Message, Theme, Renderer>>;
            let native = mem::replace(self.native.get_mut(), Native::new(nothing));
            *self.native.get_mut() = native.on_press_maybe(self.message());
        }
    }
}

delegate! {
    |this| (&*this.native.borrow(), this.native.get_mut(), Element::new(Native::from(this)))
    ['a, Message, Theme, Renderer] Button<'a, Message, Theme, Renderer>
    where Message: Clone + 'a, Theme: Catalog, Renderer: iced_core::Renderer + 'a
}

impl<'a, Message, Theme, Renderer> From<Native<'a, Message, Theme, Renderer>>
    for Button<'a, Message, Theme, Renderer>
where
    Theme: Catalog,
    Renderer: iced_core::Renderer,
{
    #[track_caller]
    fn from(native: Native<'a, Message, Theme, Renderer>) -> Self {
        Self { native: RefCell::new(native), facts: Facts::READY, about: About::here() }
    }
}

impl<'a, Message, Theme, Renderer> From<Button<'a, Message, Theme, Renderer>>
    for Native<'a, Message, Theme, Renderer>
where
    Theme: Catalog,
    Renderer: iced_core::Renderer,
{
    #[inline]
    fn from(button: Button<'a, Message, Theme, Renderer>) -> Self {
        let native = button.native.into_inner();
        if button.facts.is_prepared { native } else { native.on_press_maybe(button.facts.message) }
    }
}
