use super::app_capnp::{ink, rect};
use crate::{Ink, Rect};

pub(super) fn write(ink: &Ink, mut out: ink::Builder<'_>) {
    write_rect(ink.bounds, out.reborrow().init_bounds());
    write_rect(ink.drawn, out.reborrow().init_drawn());
    if let Some(veil) = ink.veil {
        write_rect(veil, out.reborrow().init_veil());
    }

    out.set_lost_width(ink.lost_width);
    out.set_lost_height(ink.lost_height);
    out.set_size(ink.size);
    out.set_opacity(ink.opacity);
    out.set_contrast(ink.contrast.unwrap_or(0.0));
    out.set_layer(ink.layer);
    out.set_backdrop(ink.backdrop);
    out.set_veil_opacity(ink.veil_opacity);
    out.set_lacks_icon(ink.lacks_icon);
    out.set_is_code(ink.is_code);
}

pub(super) fn read(ink: ink::Reader<'_>) -> capnp::Result<Ink> {
    Ok(Ink {
        bounds: read_rect(ink.get_bounds()?),
        drawn: read_rect(ink.get_drawn()?),
        lost_width: ink.get_lost_width(),
        lost_height: ink.get_lost_height(),
        size: ink.get_size(),
        opacity: ink.get_opacity(),
        contrast: Some(ink.get_contrast()).filter(|&ratio| ratio > 0.0),
        layer: ink.get_layer(),
        backdrop: ink.get_backdrop(),
        veil: ink.has_veil().then(|| ink.get_veil().map(read_rect)).transpose()?,
        veil_opacity: ink.get_veil_opacity(),
        lacks_icon: ink.get_lacks_icon(),
        is_code: ink.get_is_code(),
    })
}

pub(super) fn write_rect(rect: Rect, mut out: rect::Builder<'_>) {
    out.set_x(rect.x);
    out.set_y(rect.y);
    out.set_width(rect.width);
    out.set_height(rect.height);
}

pub(super) fn read_rect(rect: rect::Reader<'_>) -> Rect {
    Rect { x: rect.get_x(), y: rect.get_y(), width: rect.get_width(), height: rect.get_height() }
}
