//! Reads one window, whichever host holds its widgets.

use std::fmt::Debug;

use iced_core::time::Instant;
use iced_core::widget::Operation;
use iced_core::{Event, Size, event, mouse, window};

use crate::read::Reader;
use crate::tree::WidgetNode;

/// The widgets of one window, with their overlays.
pub(super) trait Surface<Message> {
    fn operate(&mut self, operation: &mut dyn Operation);

    fn update(&mut self, event: &Event, cursor: mouse::Cursor) -> (Vec<Message>, event::Status);
}

/// The moment and the cursor of the last frame that a window was given.
#[derive(Debug, Clone, Copy)]
pub(super) struct Frame {
    pub at: Instant,
    pub cursor: mouse::Cursor,
}

impl Frame {
    pub fn event(self) -> Event {
        Event::Window(window::Event::RedrawRequested(self.at))
    }
}

/// Reads the widgets of a window of this `size`.
pub(super) fn read<Message: Debug>(surface: &mut dyn Surface<Message>, size: Size) -> WidgetNode {
    let mut reader = Reader::new(size);
    surface.operate(&mut reader);
    reader.into_window()
}
