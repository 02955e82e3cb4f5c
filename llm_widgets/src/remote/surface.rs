//! Reads one window, whichever host holds its widgets.

use std::fmt::Debug;

use iced_core::time::Instant;
use iced_core::widget::Operation;
use iced_core::{Event, Size, event, mouse, window};
use llm_schema::Role;
use rustc_hash::{FxHashMap, FxHashSet};

use super::journal;
use crate::read::{Reader, Sight, message};
use crate::wrapper::probe::{self, Key};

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

/// Reads a window. Controls that have no words to go by are asked for their messages, and so are
/// all the others if `with_messages`.
pub(super) fn survey<Message: Debug>(
    surface: &mut dyn Surface<Message>,
    title: String,
    size: Size,
    frame: Frame,
    with_messages: bool,
) -> Sight {
    let mut reader = Reader::new(size);
    surface.operate(&mut reader);

    let mut window = reader.into_window();
    window.node.name = title;

    let mut asked = FxHashSet::default();
    window.visit(&mut |sight| {
        let node = &sight.node;
        let has_words = || node.name.contains(char::is_alphanumeric) || !node.tip.is_empty();
        if matches!(node.role, Role::Button | Role::Area) && (with_messages || !has_words()) {
            asked.extend(sight.key);
        }
    });

    if !asked.is_empty() {
        let mut messages = messages(surface, frame, asked);
        window.visit(&mut |sight| sight.message = sight.key.and_then(|key| messages.remove(&key)));
    }
    window
}

/// What each of the `asked` wrappers would send. The messages never reach `update`.
///
/// The probe rides on a repeat of the last frame. iced itself repeats frames, so of all events that
/// is the one which a foreign widget must already take without harm.
fn messages<Message: Debug>(
    surface: &mut dyn Surface<Message>,
    frame: Frame,
    asked: FxHashSet<Key>,
) -> FxHashMap<Key, String> {
    let mut ask = |asked| {
        let ((messages, _), keys) =
            probe::messages(asked, || surface.update(&frame.event(), frame.cursor));
        (keys, messages.iter().map(journal::describe).collect::<Vec<_>>())
    };

    let (keys, mut messages) = ask(asked);
    if messages.len() > keys.len() {
        // A foreign widget publishes on every frame. Asking nobody shows which messages are its.
        let foreign: Vec<String> =
            ask(FxHashSet::default()).1.iter().map(|text| message::kind(text)).collect();
        messages.retain(|text| !foreign.contains(&message::kind(text)));
    }

    // No name is better than the name of another control.
    if messages.len() == keys.len() {
        keys.into_iter().zip(messages).collect()
    } else {
        FxHashMap::default()
    }
}
