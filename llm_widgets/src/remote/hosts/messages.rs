//! Finds out what buttons would send, without changing the app.
//!
//! A button that is asked publishes its message, which reaches the root and is dropped there. A
//! custom widget on the way might take it for a click instead. So each place that builds buttons is
//! first tried on a copy of the view, and is asked only if that has no effect.

use std::fmt::Debug;
use std::hash::BuildHasher;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use iced_core::renderer::Headless;
use iced_core::time::Instant;
use iced_core::widget::Operation;
use iced_core::{Element, Event, Size, clipboard, event, mouse, window};
use iced_runtime::user_interface::{Cache, UserInterface};
use llm_schema::{Role, stable_text};
use native::Program;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::root::Root;
use super::surface::{self, Frame, Surface};
use crate::read::{RowCache, message, names};
use crate::remote::runtime::log;
use crate::tree::{Key, WidgetNode};
use crate::wrapper::probe;

/// A hash of where buttons are built, and of their place in the tree.
pub(super) type Site = u64;

/// Whether the buttons of each site that has been tried can be asked.
fn sites() -> MutexGuard<'static, FxHashMap<Site, bool>> {
    static SITES: LazyLock<Mutex<FxHashMap<Site, bool>>> = LazyLock::new(Mutex::default);
    SITES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gives their messages to the buttons of `window` that have no lasting words to go by, or to `all`.
/// It checks those of the rows that `cache` has kept, and returns the sites that have yet to be [tried](try_sites).
pub(super) fn add<Message: Debug>(
    window: &mut WidgetNode,
    surface: &mut dyn Surface<Message>,
    frame: Frame,
    all: bool,
    cache: &mut RowCache,
) -> FxHashSet<Site> {
    let (mut asked, mut untried) = (FxHashSet::from_iter(cache.senders()), FxHashSet::default());
    let sites = sites();
    for (site, key) in buttons(window, all) {
        match sites.get(&site) {
            Some(true) => drop(asked.insert(key)),
            Some(false) => {}
            None => drop(untried.insert(site)),
        }
    }
    drop(sites);

    if !asked.is_empty() {
        let mut messages = ask(surface, frame, &asked).unwrap_or_default();
        cache.check_messages(&messages);
        window.visit(&mut |widget| {
            widget.is_asked = widget.key.is_some_and(|key| asked.contains(&key));
            widget.message = widget.key.and_then(|key| messages.remove(&key));
        });
    }
    untried
}

/// Finds out which of the `untried` sites can be asked.
pub(super) fn try_sites<P: Program<Message: Debug> + 'static>(
    program: &P,
    state: &P::State,
    (window, size): (window::Id, Size),
    untried: &FxHashSet<Site>,
) {
    let try_together = |sites: &[Site]| {
        let settings = program.settings();
        let renderer =
            P::Renderer::new(settings.default_font, settings.default_text_size, Some("tiny-skia"));
        let renderer = &mut futures::executor::block_on(renderer)?;
        let build = |cache, renderer: &mut _| {
            let view = Element::new(Root::new(program.view(state, window), window));
            UserInterface::build(view, size, cache, renderer)
        };

        let mut copy = ViewCopy::<P> { interface: build(Cache::new(), renderer), renderer };
        let frame = Frame { at: Instant::now(), cursor: mouse::Cursor::Unavailable };
        let mut before = surface::read(&mut copy, size, frame);
        let mut found = buttons(&before, true);
        found.retain(|(site, _)| sites.contains(site));

        let keys = found.iter().map(|(_, key)| *key).collect();
        let first = ask(&mut copy, frame, &keys)?;
        let mut once = surface::read(&mut copy, size, frame);
        let second = ask(&mut copy, frame, &keys)?;

        let is_harmless = first == second && texts(&mut before) == texts(&mut once);
        is_harmless.then(|| found.into_iter().map(|(site, _)| site).collect::<FxHashSet<_>>())
    };

    let all: Vec<Site> = untried.iter().copied().collect();
    let harmless = try_together(&all).unwrap_or_else(|| {
        all.iter().filter_map(|&site| try_together(&[site])).flatten().collect()
    });
    sites().extend(all.iter().map(|site| (*site, harmless.contains(site))));
}

fn buttons(window: &WidgetNode, all: bool) -> Vec<(Site, Key)> {
    fn gather(widget: &WidgetNode, depth: usize, all: bool, found: &mut Vec<(Site, Key)>) {
        let node = &widget.node;
        let has_words = || {
            stable_text(&node.name).contains(char::is_alphanumeric) || names::is_telling(&node.tip)
        };
        let sends = matches!(node.role, Role::Button | Role::Area) && !node.disabled;

        if let Some(key) =
            widget.key.filter(|_| sends && (all || widget.may_be_tab || !has_words()))
        {
            found.push((FxBuildHasher.hash_one((&node.source, widget.message_type, depth)), key));
        }
        for child in &widget.children {
            gather(child, depth + 1, all, found);
        }
    }

    let mut found = Vec::new();
    gather(window, 0, all, &mut found);
    found
}

fn texts(window: &mut WidgetNode) -> Vec<String> {
    let mut texts = Vec::new();
    window.visit(&mut |widget| texts.push(widget.node.to_string()));
    texts
}

/// What each of the `asked` wrappers would send, unless the answers cannot be told apart.
///
/// The probe rides on a repeat of the last frame. iced itself repeats frames, so of all events that
/// is the one which a foreign widget must already take without harm.
fn ask<Message: Debug>(
    surface: &mut dyn Surface<Message>,
    frame: Frame,
    asked: &FxHashSet<Key>,
) -> Option<FxHashMap<Key, String>> {
    let mut ask = |asked| {
        let ((messages, _), keys) =
            probe::messages(asked, || surface.update(&frame.event(), frame.cursor));
        (keys, messages.iter().map(log::describe).collect::<Vec<_>>())
    };

    let (keys, mut messages) = ask(asked.clone());
    if messages.len() > keys.len() {
        // A foreign widget publishes on every frame. Asking nobody shows which messages are its.
        let foreign: Vec<String> =
            ask(FxHashSet::default()).1.iter().map(|text| message::kind(text)).collect();
        messages.retain(|text| !foreign.contains(&message::kind(text)));
    }
    (messages.len() == keys.len()).then(|| keys.into_iter().zip(messages).collect())
}

/// A window's view with widget state of its own, which is thrown away.
struct ViewCopy<'a, 'b, P: Program> {
    interface: UserInterface<'a, P::Message, P::Theme, P::Renderer>,
    renderer: &'b mut P::Renderer,
}

impl<P: Program> Surface<P::Message> for ViewCopy<'_, '_, P> {
    fn operate(&mut self, operation: &mut dyn Operation) {
        self.interface.operate(self.renderer, operation);
    }

    fn update(&mut self, event: &Event, cursor: mouse::Cursor) -> (Vec<P::Message>, event::Status) {
        let (events, mut messages) = (std::slice::from_ref(event), Vec::new());
        self.interface.update(events, cursor, self.renderer, &mut clipboard::Null, &mut messages);
        (messages, event::Status::Ignored)
    }
}
