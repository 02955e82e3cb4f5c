//! Reads one window, whichever host holds its widgets.

use iced_core::time::Instant;
use iced_core::widget::Operation;
use iced_core::{Event, Size, event, mouse, window};

use super::foreign;
use crate::read::Reader;
use crate::tree::WidgetNode;
use crate::wrapper::probe;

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

/// Reads the widgets of a window of this `size`, without drawing them.
pub(super) fn read<Message>(
    surface: &mut dyn Surface<Message>,
    size: Size,
    frame: Frame,
) -> WidgetNode {
    let mut reader = Reader::window(size, mouse::Cursor::Unavailable);
    reader.read(|reader| surface.operate(reader));

    let send = || drop(surface.update(&frame.event(), frame.cursor));
    let mut window = probe::strays(reader, None, send).into_window();
    foreign::complete(&mut window, |inquiry| surface.operate(inquiry));
    window
}
