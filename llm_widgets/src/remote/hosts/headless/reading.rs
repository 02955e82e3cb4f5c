//! Reads one window from what its widgets report, and from what they draw.

use llm_schema::{Role, Visibility};
use native::Program;

use super::interfaces::{Look, View};
use super::selection::Buttons;
use super::{bars, checkboxes, drawn_text, paint, styles};
use crate::read::{Reader, RowCache};
use crate::remote::hosts::layers::Layers;
use crate::remote::hosts::surface::Surface;
use crate::remote::hosts::{Detail, foreign};
use crate::tree::WidgetNode;
use crate::wrapper::probe;

/// The widgets of `view`, and how its rows of buttons look.
pub(super) fn read<P: Program + 'static>(
    view: &mut View<'_, '_, P>,
    look: &Look<P::Theme>,
    detail: Detail,
    cache: &mut RowCache,
) -> (WidgetNode, Buttons) {
    let frame = view.window.frame;
    let mut reader = Reader::window(view.window.size(), frame.cursor);
    reader.read_changes(cache, |reader| view.operate(reader));

    let strays = probe::drawn_strays(|| view.draw(look));
    if !strays.is_empty() {
        let send = || drop(view.update(&frame.event(), frame.cursor));
        reader = probe::strays(reader, Some(strays), send);
        redraw_overlays(view, look);
    }
    let mut window = reader.into_window();
    window.node.name.clone_from(&look.title);
    if window.is_rearranged {
        cache.spoil();
    }

    paint::add(&mut window, Layers::of(&mut view.window.renderer));
    checkboxes::add(&mut window, Layers::of(&mut view.window.renderer).all);
    bars::add(&mut window, Layers::of(&mut view.window.renderer).overlays());
    let has_asked = foreign::complete(&mut window, |inquiry| view.operate(inquiry));
    if has_asked {
        redraw_overlays(view, look);
    }

    let layers = Layers::of(&mut view.window.renderer);
    drawn_text::add(&mut window, layers, look.style, detail.drawn_text);
    // A canvas is read by what it draws, and one that is out of view draws nothing.
    window.visit(&mut |widget| {
        let node = &mut widget.node;
        node.unread |= node.role == Role::Canvas && node.visibility != Visibility::Visible;
    });

    styles::add(&mut window, layers, look.style.background_color);
    let buttons = Buttons::of(&mut window, layers.all, look.style.background_color);
    (window, buttons)
}

/// Each event and operation lays the overlays out again, and a layer loses a paragraph that changes.
fn redraw_overlays<P: Program + 'static>(view: &mut View<'_, '_, P>, look: &Look<P::Theme>) {
    if !Layers::of(&mut view.window.renderer).overlays().is_empty() {
        view.draw(look);
    }
}
