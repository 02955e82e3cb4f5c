use std::cell::RefCell;
use std::rc::Rc;

use iced_core::{Element, Event, Point, mouse};
use llm_schema::Role;

use crate::tree::WidgetNode;
use crate::wrapper::{Anonymous, Wrapper};

/// Shows `top` over `base` while the pointer is there, as [iced's](iced_widget::hover) does.
///
/// Both can be read and clicked wherever the pointer is.
#[track_caller]
pub fn hover<'a, Message, Theme, Renderer>(
    base: impl Into<Element<'a, Message, Theme, Renderer>>,
    top: impl Into<Element<'a, Message, Theme, Renderer>>,
) -> Element<'a, Message, Theme, Renderer>
where
    Message: 'a,
    Theme: 'a,
    Renderer: iced_core::Renderer + 'a,
{
    let frame = Rc::default();
    let base = Anonymous::new(base, Hover::Layer(Rc::clone(&frame)));
    let top = Anonymous::new(top, Hover::Layer(Rc::clone(&frame)));

    Anonymous::new(iced_widget::hover(base, top), Hover::Whole(frame)).into()
}

/// iced keeps frames from a top layer that is not shown, but lets the pointer's moves through. So
/// a probe passes the native widget as a move, and each layer gives it its frame back.
enum Hover {
    Whole(Rc<RefCell<Option<Event>>>),
    Layer(Rc<RefCell<Option<Event>>>),
}

impl<Message, Theme, Renderer> Wrapper<Message, Theme, Renderer>
    for Anonymous<'_, Hover, Message, Theme, Renderer>
{
    const HOLDS_WIDGETS: bool = true;

    fn describe(&self) -> WidgetNode {
        WidgetNode::new(Role::Group)
    }

    fn carrier(&self, event: &Event) -> Option<Event> {
        match &self.facts {
            Hover::Whole(frame) => {
                frame.replace(Some(event.clone()));
                Some(Event::Mouse(mouse::Event::CursorMoved { position: Point::ORIGIN }))
            }
            Hover::Layer(frame) => frame.borrow().clone(),
        }
    }
}
