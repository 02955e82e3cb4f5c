//! Questions that a host asks of wrappers while an event passes through them.
//!
//! An operation cannot answer these. Only an event carries the cursor as each widget sees it, and
//! only a published message travels through every `Element::map` up to the root, the one place
//! where messages are known to be `Debug`.

#![cfg_attr(not(feature = "remote"), allow(dead_code))]

use std::borrow::Cow;
use std::cell::RefCell;

use iced_core::{Event, Layout, Rectangle, Shell, mouse};
use rustc_hash::FxHashSet;

use super::Wrapper;
use crate::read::{Reader, Stamp};
use crate::tree::Key;

enum Question {
    /// What would these wrappers send when clicked? Each one that answers is listed, in order.
    Messages { asked: FxHashSet<Key>, answered: Vec<Key> },
    /// Which wrappers does the pointer reach?
    Pointer { reached: Vec<Rectangle> },
    /// Which wrappers are drawn where they were not read?
    Drawn { strays: FxHashSet<Key> },
    /// Let the wrappers that the reader has missed be read. Of those in view, only the `drawn` ones
    /// are, where that is known.
    Strays { reader: Option<Box<Reader>>, drawn: Option<FxHashSet<Key>> },
    /// No wrapper is to get the event.
    Muted,
}

thread_local! {
    static QUESTION: RefCell<Option<Question>> = const { RefCell::new(None) };
}

/// Has the `asked` wrappers publish their messages during `send`, and lists those that did.
pub(crate) fn messages<T>(asked: FxHashSet<Key>, send: impl FnOnce() -> T) -> (T, Vec<Key>) {
    match ask(Question::Messages { asked, answered: Vec::new() }, send) {
        (sent, Some(Question::Messages { answered, .. })) => (sent, answered),
        (sent, _) => (sent, Vec::new()),
    }
}

/// Whether the event under way only carries the question of [`messages`].
pub(crate) fn is_asking_for_messages() -> bool {
    QUESTION.with_borrow(|question| matches!(question, Some(Question::Messages { .. })))
}

/// Lists the layout bounds of the wrappers that have the cursor over them during `send`, if
/// the `event` that it sends is a move or a press.
pub(crate) fn pointer<T>(event: &Event, send: impl FnOnce() -> T) -> (T, Vec<Rectangle>) {
    if !matches!(
        event,
        Event::Mouse(mouse::Event::CursorMoved { .. } | mouse::Event::ButtonPressed(_))
    ) {
        return (send(), Vec::new());
    }
    match ask(Question::Pointer { reached: Vec::new() }, send) {
        (sent, Some(Question::Pointer { reached })) => (sent, reached),
        (sent, _) => (sent, Vec::new()),
    }
}

/// Lists the wrappers that `draw` draws, and that the last reading has missed or misplaced.
pub(crate) fn drawn_strays(draw: impl FnOnce()) -> FxHashSet<Key> {
    match ask(Question::Drawn { strays: FxHashSet::default() }, draw) {
        ((), Some(Question::Drawn { strays })) => strays,
        _ => FxHashSet::default(),
    }
}

/// Has the wrappers that `reader` has missed or misplaced tell it of themselves during `send`.
pub(crate) fn strays(reader: Reader, drawn: Option<FxHashSet<Key>>, send: impl FnOnce()) -> Reader {
    match ask(Question::Strays { reader: Some(Box::new(reader)), drawn }, send) {
        ((), Some(Question::Strays { reader: Some(reader), .. })) => *reader,
        _ => unreachable!("a wrapper that takes the reader gives it back"),
    }
}

/// Keeps the events of `send` from all wrappers.
pub(crate) fn muted(send: impl FnOnce()) {
    ask(Question::Muted, send);
}

/// Tells the reader of strays, if there is one, whether the event is now within an overlay.
pub(crate) fn set_in_overlay(is_in_overlay: bool) {
    QUESTION.with_borrow_mut(|question| {
        if let Some(Question::Strays { reader: Some(reader), .. }) = question {
            reader.is_in_overlay = is_in_overlay;
        }
    });
}

#[inline]
pub(crate) fn note_drawn<W>(wrapper: &W, stamp: Stamp, layout: Layout<'_>) {
    if cfg!(feature = "remote") && stamp != Stamp::of(layout) {
        QUESTION.with_borrow_mut(|question| {
            if let Some(Question::Drawn { strays }) = question {
                strays.insert(Key::of(wrapper));
            }
        });
    }
}

/// Lends out the reader, if it looks for strays and `wrapper` is one. It must be [given back](give_back).
#[inline]
pub(crate) fn reader_for<W>(
    wrapper: &W,
    stamp: Stamp,
    layout: Layout<'_>,
    viewport: &Rectangle,
) -> Option<Box<Reader>> {
    QUESTION.with_borrow_mut(|question| {
        let Some(Question::Strays { reader, drawn }) = question else { return None };
        let is_shown = drawn.as_ref().is_none_or(|drawn| drawn.contains(&Key::of(wrapper)))
            || !layout.bounds().intersects(viewport);
        reader.take_if(|_| is_shown && stamp != Stamp::of(layout))
    })
}

pub(crate) fn give_back(lent: Box<Reader>) {
    QUESTION.with_borrow_mut(|question| {
        if let Some(Question::Strays { reader, .. }) = question {
            *reader = Some(lent);
        }
    });
}

fn ask<T>(question: Question, send: impl FnOnce() -> T) -> (T, Option<Question>) {
    /// Returns to the outer question even if the app panics, as the app may then be reset.
    struct Restore(Option<Question>);

    impl Drop for Restore {
        fn drop(&mut self) {
            QUESTION.set(self.0.take());
        }
    }

    let _restore = Restore(QUESTION.replace(Some(question)));
    (send(), QUESTION.take())
}

/// Answers the current question, if any, and returns the event that the native widget is to get.
pub(crate) fn pass<'e, W, Message, Theme, Renderer>(
    wrapper: &W,
    event: &'e Event,
    layout: Layout<'_>,
    cursor: mouse::Cursor,
    shell: &mut Shell<'_, Message>,
) -> Option<Cow<'e, Event>>
where
    W: Wrapper<Message, Theme, Renderer>,
{
    let carried = || {
        let carrier = || wrapper.carrier(event).map_or(Cow::Borrowed(event), Cow::Owned);
        W::HOLDS_WIDGETS.then(carrier)
    };

    QUESTION.with_borrow_mut(|question| match question {
        None | Some(Question::Drawn { .. }) => Some(Cow::Borrowed(event)),
        Some(Question::Pointer { reached }) => {
            // A widget with content ignores a press that is captured, taking it for its content's.
            let is_taken = W::HOLDS_WIDGETS
                && shell.is_event_captured()
                && matches!(event, Event::Mouse(mouse::Event::ButtonPressed(_)));
            reached.extend(
                Some(layout.bounds()).filter(|bounds| cursor.is_over(*bounds) && !is_taken),
            );
            Some(Cow::Borrowed(event))
        }
        Some(Question::Messages { asked, answered }) => {
            let key = Key::of(wrapper);
            if let Some(message) = asked.contains(&key).then(|| wrapper.message()).flatten() {
                answered.push(key);
                shell.publish(message);
            }
            carried()
        }
        Some(Question::Strays { .. }) => carried(),
        Some(Question::Muted) => None,
    })
}
