//! Hashes all that a reader would be told of some widgets, and builds nothing.

use std::any::Any;
use std::hash::{Hash, Hasher};

use iced_core::widget::operation::{Focusable, Scrollable, TextInput};
use iced_core::widget::{Id, Operation};
use iced_core::{Rectangle, Vector};
use rustc_hash::FxHasher;

use super::report::{Close, Hello, Open, Viewport};
use super::{Place, WidgetData, strays};
use crate::tree::{Item, Key};

struct Fingerprint<'a> {
    hasher: FxHasher,
    viewport: Viewport,
    wrappers: &'a mut Vec<Key>,
    /// Items are numbered anew for each view, so only the distances between their numbers count.
    first_item: Option<Item>,
    /// Whether a widget reads differently for reasons that are not in the hash.
    is_void: bool,
}

/// The kinds of report, which keep one from passing for another.
#[derive(Hash)]
enum Report {
    Container,
    Text,
    TextInput,
    Focusable,
    Wrapper,
    Start,
    End,
}

/// The hash of what `operate` reports in this `viewport`, if that decides how it reads. The keys of
/// its `wrappers` are added to that list.
pub(super) fn of(
    operate: &mut dyn FnMut(&mut dyn Operation),
    viewport: Viewport,
    wrappers: &mut Vec<Key>,
) -> Option<u64> {
    let hasher = FxHasher::default();
    let mut print = Fingerprint { hasher, viewport, wrappers, first_item: None, is_void: false };
    print.place(viewport.bounds + viewport.offset);
    print.place(viewport.bounds);

    let is_whole = strays::attempt(|| operate(&mut print));
    (is_whole && !print.is_void).then(|| print.hasher.finish())
}

impl Fingerprint<'_> {
    fn report(&mut self, kind: Report, id: Option<&Id>, bounds: Rectangle) {
        (kind, id).hash(&mut self.hasher);
        self.place(bounds);
    }

    fn place(&mut self, Rectangle { x, y, width, height }: Rectangle) {
        // A word each, as the high bits of a word hardly reach the rest of this hash.
        for number in [x, y, width, height] {
            self.hasher.write_u32(number.to_bits());
        }
    }

    fn widget(&mut self, widget: &WidgetData) {
        // Each field is named, so that a new one cannot be forgotten. Wrappers fill in no others.
        #[rustfmt::skip]
        let WidgetData {
            node, place, children, key, owner, concealed, is_transparent, item, parts, columns,
            transformation, message_type, message: _, is_hovered: _, is_overlay: _, is_floating: _,
            is_painted: _, may_be_tab: _, is_asked: _, input_state: _, pen: _, slot: _, row: _,
            is_rearranged: _,
        } = widget;
        #[rustfmt::skip]
        let Place {
            layout, blocks, takes_wheel, grip, is_item, is_listed, is_vertical, purpose, types,
            legible, title: _, picture: _, takes_clicks: _, stem: _, original: _,
            unmasked: _, layer: _, backdrop: _, is_popup: _,
            visible: _, scroll: _, window: _, is_painted_over: _, is_wrapped: _, message: _, id: _,
        } = place;

        self.is_void |= owner.is_some() || concealed.is_some() || transformation.is_some();
        self.is_void |= *blocks || grip.is_some() || !parts.is_empty() || *columns > 0;
        self.wrappers.extend(key);

        node.hash_description(&mut self.hasher);
        let flags = [is_transparent, takes_wheel, is_item, is_listed, is_vertical];
        let flags = flags.iter().fold(0_u8, |bits, &&flag| bits << 1 | u8::from(flag));
        let item = item.map(|item| item.since(*self.first_item.get_or_insert(item)));
        let types = [message_type, &types[0], &types[1]].map(|name| name.as_ptr().addr());
        (flags, item, types[0], types[1], types[2]).hash(&mut self.hasher);
        if !purpose.is_empty() || legible.is_some() {
            (purpose, legible).hash(&mut self.hasher);
        }

        if *layout != Rectangle::default() {
            self.place(*layout);
        }
        for child in children {
            Report::Start.hash(&mut self.hasher);
            self.widget(child);
            Report::End.hash(&mut self.hasher);
        }
    }
}

impl Operation for Fingerprint<'_> {
    fn traverse(&mut self, operate: &mut dyn FnMut(&mut dyn Operation)) {
        Report::Start.hash(&mut self.hasher);
        operate(self);
        Report::End.hash(&mut self.hasher);
    }

    fn container(&mut self, id: Option<&Id>, bounds: Rectangle) {
        self.report(Report::Container, id, bounds);
    }

    fn scrollable(
        &mut self,
        _: Option<&Id>,
        _: Rectangle,
        _: Rectangle,
        _: Vector,
        _: &mut dyn Scrollable,
    ) {
        self.is_void = true;
    }

    fn text(&mut self, id: Option<&Id>, bounds: Rectangle, text: &str) {
        self.report(Report::Text, id, bounds);
        text.hash(&mut self.hasher);
    }

    fn text_input(&mut self, id: Option<&Id>, bounds: Rectangle, state: &mut dyn TextInput) {
        self.report(Report::TextInput, id, bounds);
        state.text().hash(&mut self.hasher);
    }

    fn focusable(&mut self, id: Option<&Id>, bounds: Rectangle, state: &mut dyn Focusable) {
        self.report(Report::Focusable, id, bounds);
        state.is_focused().hash(&mut self.hasher);
    }

    fn custom(&mut self, _: Option<&Id>, bounds: Rectangle, state: &mut dyn Any) {
        if let Some(Hello(answer)) = state.downcast_mut() {
            *answer = Some(self.viewport);
        } else if let Some(widget) = state.downcast_mut().and_then(|Open(widget)| widget.take()) {
            self.report(Report::Wrapper, None, bounds);
            self.widget(&widget);
        } else if state.is::<Close>() {
            Report::End.hash(&mut self.hasher);
        }
    }
}
