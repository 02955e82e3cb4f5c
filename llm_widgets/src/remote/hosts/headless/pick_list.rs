//! Measures the option that a closed pick list shows, which iced draws without measuring it.

use iced_core::text::{self, Paragraph as _};
use iced_core::{Font, Pixels, Size, Transformation, alignment};
use iced_widget::graphics::text::{Paragraph, Text};
use llm_schema::{DrawnText, Node, Rect};

/// How `text`, drawn under `transformation`, fits into `list`, if it is the option that it shows.
pub(super) fn measure(
    list: &Node,
    text: &Text,
    transformation: Transformation,
) -> Option<DrawnText> {
    let Text::Cached { content, bounds, size, font, color, shaping, .. } = text else {
        return None;
    };
    // The bounds start at the anchor, which is halfway down the line.
    let bounds = *bounds * transformation;
    if list.value.as_ref() != Some(content) || !list.bounds.contains(bounds.x, bounds.y) {
        return None;
    }

    // The arrow takes about half the font's size at the end of the line.
    let room = (bounds.width - size.0 / 2.0).max(0.0);
    let width = width(content, *size, *font, *shaping) * transformation.scale_factor();
    let y = bounds.y - bounds.height / 2.0;

    let mut drawn = DrawnText::default();
    drawn.bounds = Rect { x: bounds.x, y, width, height: bounds.height };
    drawn.drawn = Rect { width: width.min(room), ..drawn.bounds };
    drawn.lost_width = (width - room).max(0.0);
    (drawn.size, drawn.opacity) = (size.0, color.a);
    Some(drawn)
}

fn width(content: &str, size: Pixels, font: Font, shaping: text::Shaping) -> f32 {
    let paragraph = Paragraph::with_text(text::Text {
        content,
        bounds: Size::INFINITE,
        size,
        line_height: text::LineHeight::default(),
        font,
        align_x: text::Alignment::Default,
        align_y: alignment::Vertical::Top,
        shaping,
        wrapping: text::Wrapping::None,
    });
    paragraph.min_width()
}
