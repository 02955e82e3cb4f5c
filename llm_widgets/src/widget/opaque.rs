use iced_core::Element;
use llm_schema::Role;

use crate::tree::WidgetNode;
use crate::wrapper::{Anonymous, Wrapper};

/// Keeps the mouse from whatever lies under `content`, as [iced's](iced_widget::opaque) does.
///
/// It reads as a dialog, and the controls that it hides are marked as covered.
#[track_caller]
pub fn opaque<'a, Message, Theme, Renderer>(
    content: impl Into<Element<'a, Message, Theme, Renderer>>,
) -> Element<'a, Message, Theme, Renderer>
where
    Message: 'a,
    Theme: 'a,
    Renderer: iced_core::Renderer + 'a,
{
    Anonymous::new(iced_widget::opaque(content), Opaque).into()
}

struct Opaque;

impl<Message, Theme, Renderer> Wrapper<Message, Theme, Renderer>
    for Anonymous<'_, Opaque, Message, Theme, Renderer>
{
    const HOLDS_WIDGETS: bool = true;

    fn describe(&self) -> WidgetNode {
        let mut widget = WidgetNode::new(Role::Dialog);
        widget.place.blocks = true;
        widget
    }
}
