#![allow(deprecated)]

use iced_core::Element;
use iced_widget::Component;
use llm_schema::Role;

use crate::read::Sight;
use crate::wrapper::{Envelope, Wrapper};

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
    Envelope::new(iced_widget::component(component), Sealed).into()
}

struct Sealed;

impl<Message, Theme, Renderer> Wrapper<Message, Theme, Renderer>
    for Envelope<'_, Sealed, Message, Theme, Renderer>
{
    fn describe(&self) -> Sight {
        Sight::new(Role::Group)
    }
}
