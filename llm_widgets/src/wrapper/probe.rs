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
use crate::tree::Key;

enum Question {
    /// What would these wrappers send when clicked? Each one that answers is listed, in order.
    Messages { asked: FxHashSet<Key>, answered: Vec<Key> },
    /// Which wrappers does the pointer reach?
    Pointer { reached: Vec<Rectangle> },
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

/// Lists the layout bounds of the wrappers that have the cursor over them during `send`, if
/// the `event` that it sends is a move.
pub(crate) fn pointer<T>(event: &Event, send: impl FnOnce() -> T) -> (T, Vec<Rectangle>) {
    if !matches!(event, Event::Mouse(mouse::Event::CursorMoved { .. })) {
        return (send(), Vec::new());
    }
    match ask(Question::Pointer { reached: Vec::new() }, send) {
        (sent, Some(Question::Pointer { reached })) => (sent, reached),
        (sent, _) => (sent, Vec::new()),
    }
}

fn ask<T>(question: Question, send: impl FnOnce() -> T) -> (T, Option<Question>) {
    /// Withdraws the question even if the app panics, as the app may then be reset.
    struct Withdraw;

    impl Drop for Withdraw {
        fn drop(&mut self) {
            QUESTION.take();
        }
    }

    QUESTION.set(Some(question));
    let _withdraw = Withdraw;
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
    let carries_probe = QUESTION.with_borrow_mut(|question| match question {
        None => false,
        Some(Question::Pointer { reached }) => {
            reached.extend(Some(layout.bounds()).filter(|bounds| cursor.is_over(*bounds)));
            false
        }
        Some(Question::Messages { asked, answered }) => {
            let key = Key::of(wrapper);
            if let Some(message) = asked.contains(&key).then(|| wrapper.message()).flatten() {
                answered.push(key);
                shell.publish(message);
            }
            true
        }
    });

    if !carries_probe {
        return Some(Cow::Borrowed(event));
    }
    W::HOLDS_WIDGETS.then(|| wrapper.carrier(event).map_or(Cow::Borrowed(event), Cow::Owned))
}
