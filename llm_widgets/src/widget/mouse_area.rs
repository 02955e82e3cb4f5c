use std::mem;

use iced_core::{Element, Point, mouse};
use iced_widget::MouseArea as Native;
use llm_schema::Role;

use crate::tree::WidgetNode;
use crate::wrapper::{About, Wrapper, delegate, forward, llm_methods};

/// A region that reacts to the mouse. See [iced's](iced_widget::MouseArea).
///
/// It reads as an `area` once it has a handler, and until then as its content alone.
pub struct MouseArea<'a, Message, Theme = crate::Theme, Renderer = crate::Renderer> {
    native: Native<'a, Message, Theme, Renderer>,
    facts: Facts<Message>,
    about: About,
}

struct Facts<Message> {
    reacts: bool,
    takes_presses: bool,
    takes_wheel: bool,
    /// The builders cannot copy a message, so the native area gets these two later.
    on_press: Option<Message>,
    on_release: Option<Message>,
    is_prepared: bool,
}

/// Creates a [`MouseArea`] around `widget`.
#[track_caller]
pub fn mouse_area<'a, Message, Theme, Renderer>(
    widget: impl Into<Element<'a, Message, Theme, Renderer>>,
) -> MouseArea<'a, Message, Theme, Renderer>
where
    Renderer: iced_core::Renderer,
{
    MouseArea::new(widget)
}

/// Writes builders that pass a handler to the native area, and note what that makes of it.
macro_rules! handlers {
    ($(fn $name:ident($handler:ident: $type:ty) $(sets $fact:ident)?;)*) => {$(
        #[doc = concat!("As [`", stringify!($name), "`](iced_widget::MouseArea::", stringify!($name), ") in iced.")]
        #[must_use]
        pub fn $name(mut self, $handler: $type) -> Self {
            self.native = self.native.$name($handler);
            self.facts.reacts = true;
            $(self.facts.$fact = true;)?
            self
        }
    )*};
}

impl<'a, Message, Theme, Renderer> MouseArea<'a, Message, Theme, Renderer> {
    /// Creates an area around `content`.
    #[track_caller]
    pub fn new(content: impl Into<Element<'a, Message, Theme, Renderer>>) -> Self {
        Self { native: Native::new(content), facts: Facts::NONE, about: About::here() }
    }

    /// Sends `message` when the left button is pressed.
    #[must_use]
    pub fn on_press(mut self, message: Message) -> Self {
        self.facts.on_press = Some(message);
        self.facts.takes_presses = true;
        self.facts.reacts = true;
        self
    }

    /// Sends `message` when the left button is released.
    #[must_use]
    pub fn on_release(mut self, message: Message) -> Self {
        self.facts.on_release = Some(message);
        self.facts.reacts = true;
        self
    }

    handlers! {
        fn on_double_click(message: Message) sets takes_presses;
        fn on_right_press(message: Message);
        fn on_right_release(message: Message);
        fn on_scroll(on_scroll: impl Fn(mouse::ScrollDelta) -> Message + 'a) sets takes_wheel;
        fn on_enter(message: Message);
        fn on_move(on_move: impl Fn(Point) -> Message + 'a);
        fn on_exit(message: Message);
    }

    forward! { iced_widget::MouseArea:
        fn on_middle_press(message: Message);
        fn on_middle_release(message: Message);
        fn interaction(interaction: mouse::Interaction);
    }

    llm_methods!(id, llm_name, llm_action, into_element);
}

impl<Message> Facts<Message> {
    const NONE: Self = Self {
        reacts: false,
        takes_presses: false,
        takes_wheel: false,
        on_press: None,
        on_release: None,
        is_prepared: false,
    };
}

fn with_clicks<Message, Theme, Renderer>(
    mut native: Native<'_, Message, Theme, Renderer>,
    on_press: Option<Message>,
    on_release: Option<Message>,
) -> Native<'_, Message, Theme, Renderer> {
    if let Some(message) = on_press {
        native = native.on_press(message);
    }
    if let Some(message) = on_release {
        native = native.on_release(message);
    }
    native
}

impl<Message, Theme, Renderer> Wrapper<Message, Theme, Renderer>
    for MouseArea<'_, Message, Theme, Renderer>
where
    Message: Clone,
    Renderer: iced_core::Renderer,
{
    const HOLDS_WIDGETS: bool = true;

    fn describe(&self) -> WidgetNode {
        let mut widget = WidgetNode::new(if self.facts.reacts { Role::Area } else { Role::Group });
        widget.place.blocks = self.facts.takes_presses;
        widget.place.takes_wheel = self.facts.takes_wheel;
        widget
    }

    fn message(&self) -> Option<Message> {
        self.facts.on_press.as_ref().or(self.facts.on_release.as_ref()).cloned()
    }

    fn prepare(&mut self) {
        let Self { native, facts, .. } = self;

        if !mem::replace(&mut facts.is_prepared, true) {
            let bare = mem::replace(native, Native::new(Element::new(iced_widget::space())));
            *native = with_clicks(bare, facts.on_press.clone(), facts.on_release.clone());
        }
    }
}

delegate! {
    |this| (&this.native, &mut this.native, Element::new(Native::from(this)))
    ['a, Message, Theme, Renderer] MouseArea<'a, Message, Theme, Renderer>
    where Message: Clone, Renderer: iced_core::Renderer
}

impl<'a, Message, Theme, Renderer> From<Native<'a, Message, Theme, Renderer>>
    for MouseArea<'a, Message, Theme, Renderer>
{
    #[track_caller]
    fn from(native: Native<'a, Message, Theme, Renderer>) -> Self {
        Self { native, facts: Facts { reacts: true, ..Facts::NONE }, about: About::here() }
    }
}

impl<'a, Message, Theme, Renderer> From<MouseArea<'a, Message, Theme, Renderer>>
    for Native<'a, Message, Theme, Renderer>
{
    fn from(area: MouseArea<'a, Message, Theme, Renderer>) -> Self {
        with_clicks(area.native, area.facts.on_press, area.facts.on_release)
    }
}
