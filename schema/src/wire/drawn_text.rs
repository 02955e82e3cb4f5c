use super::app_capnp::{ink, rect};
use crate::{DrawnText, Rect};

pub(super) fn write(drawn: &DrawnText, mut out: ink::Builder<'_>) {
    write_rect(drawn.bounds, out.reborrow().init_bounds());
    write_rect(drawn.drawn, out.reborrow().init_drawn());
    if let Some(overlay) = drawn.overlay {
        write_rect(overlay, out.reborrow().init_veil());
    }

    out.set_lost_width(drawn.lost_width);
    out.set_lost_height(drawn.lost_height);
    out.set_size(drawn.size);
    out.set_opacity(drawn.opacity);
    out.set_contrast(drawn.contrast.unwrap_or(0.0));
    out.set_layer(drawn.layer);
    out.set_backdrop(drawn.backdrop);
    out.set_veil_opacity(drawn.overlay_opacity);
    out.set_lacks_icon(drawn.lacks_icon);
    out.set_is_code(drawn.is_code);
}

pub(super) fn read(drawn: ink::Reader<'_>) -> capnp::Result<DrawnText> {
    Ok(DrawnText {
        bounds: read_rect(drawn.get_bounds()?),
        drawn: read_rect(drawn.get_drawn()?),
        lost_width: drawn.get_lost_width(),
        lost_height: drawn.get_lost_height(),
        size: drawn.get_size(),
        opacity: drawn.get_opacity(),
        contrast: Some(drawn.get_contrast()).filter(|&ratio| ratio > 0.0),
        layer: drawn.get_layer(),
        backdrop: drawn.get_backdrop(),
        overlay: drawn.has_veil().then(|| drawn.get_veil().map(read_rect)).transpose()?,
        overlay_opacity: drawn.get_veil_opacity(),
        lacks_icon: drawn.get_lacks_icon(),
        is_code: drawn.get_is_code(),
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
