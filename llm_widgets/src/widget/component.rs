#![allow(deprecated)]

use iced_core::Element;
use iced_widget::Component;
use llm_schema::Role;

use crate::tree::WidgetNode;
use crate::wrapper::{Anonymous, Wrapper};

/// Turns a [`Component`] into an element, as [iced's](iced_widget::component) does.
///
/// What its controls send goes to its own `update`, so they are never asked for their messages.
#[deprecated(note = "iced has deprecated components, in favour of plain views and custom widgets")]
#[track_caller]
pub fn component<'a, C, Message, Theme, Renderer>(
    component: C,
) -> Element<'a, Message, Theme, Renderer>
where
    C: Component<Message, Theme, Renderer> + 'a,
    C::State: 'static,
    Message: 'a,
    Theme: 'a,
    Renderer: iced_core::Renderer + 'a,
{
    Anonymous::new(iced_widget::component(component), Sealed).into()
}

struct Sealed;

impl<Message, Theme, Renderer> Wrapper<Message, Theme, Renderer>
    for Anonymous<'_, Sealed, Message, Theme, Renderer>
{
    fn describe(&self) -> WidgetNode {
        WidgetNode::new(Role::Group)
    }
}
