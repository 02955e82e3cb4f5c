//! Finds the text that canvases and foreign widgets draw but do not report.

use std::any::Any;

use iced_core::text::{Alignment, Paragraph as _};
use iced_core::{Font, Point, Rectangle, Size, alignment};
use iced_tiny_skia::Layer;
use iced_widget::graphics::text::{Text, cosmic_text};
use iced_widget::renderer::fallback;
use llm_schema::{Role, Visibility};

use crate::read::icon;
use crate::tree::WidgetNode;

/// Adds to `window` each text in `layers` that no widget accounts for.
pub(super) fn add_drawn_text(window: &mut WidgetNode, layers: &[Layer]) {
    for layer in layers {
        for group in &layer.text {
            for text in group.as_slice() {
                let Some(bounds) = bounds(text).map(|bounds| bounds * group.transformation())
                else {
                    continue;
                };
                if let Some(visible) = bounds.intersection(&layer.bounds)
                    && !is_reported(window, visible)
                    && let Some(words) = words(text)
                    && !is_tip(window, &words)
                {
                    let mut widget = take_misplaced(window, &words)
                        .unwrap_or_else(|| WidgetNode::new(Role::Text).named(&words));
                    widget.node.visibility = Visibility::Visible;
                    widget.set_bounds(bounds);
                    widget.place.visible = Some(visible);
                    insert(window, widget, visible.center());
                }
            }
        }
    }
}

/// Removes a text that a foreign widget has reported somewhere else than it draws it.
fn take_misplaced(widget: &mut WidgetNode, words: &str) -> Option<WidgetNode> {
    let is_misplaced = |child: &WidgetNode| {
        let node = &child.node;
        child.key.is_none()
            && node.role == Role::Text
            && node.visibility == Visibility::Hidden
            && node.name == words
    };

    match widget.children.iter().position(is_misplaced) {
        Some(place) => Some(widget.children.remove(place)),
        None => widget.children.iter_mut().find_map(|child| take_misplaced(child, words)),
    }
}

/// What `renderer` has been told to draw.
pub(super) fn layers(renderer: &mut dyn Any) -> &[Layer] {
    if renderer.is::<iced_tiny_skia::Renderer>() {
        return renderer.downcast_mut::<iced_tiny_skia::Renderer>().map_or(&[], Painter::painted);
    }
    renderer.downcast_mut::<iced_widget::Renderer>().map_or(&[], Painter::painted)
}

/// Which renderer iced's is depends on features that any crate in the build may have turned on.
trait Painter {
    fn painted(&mut self) -> &[Layer];
}

impl Painter for iced_tiny_skia::Renderer {
    fn painted(&mut self) -> &[Layer] {
        self.layers()
    }
}

impl<Gpu> Painter for fallback::Renderer<Gpu, iced_tiny_skia::Renderer> {
    fn painted(&mut self) -> &[Layer] {
        match self {
            Self::Primary(_) => &[],
            Self::Secondary(renderer) => renderer.layers(),
        }
    }
}

fn bounds(text: &Text) -> Option<Rectangle> {
    let Text::Cached { content, bounds, size, line_height, align_x, align_y, .. } = text else {
        return text.visible_bounds();
    };

    // Such text is measured only when it is rasterised, and its bounds start at its anchor.
    let longest = content.lines().map(|line| line.chars().count()).max()?;
    let size =
        Size::new(longest as f32 * size.0 / 2.0, content.lines().count() as f32 * line_height.0);
    let x = match align_x {
        Alignment::Center => bounds.x - size.width / 2.0,
        Alignment::Right => bounds.x - size.width,
        _ => bounds.x,
    };
    let y = match align_y {
        alignment::Vertical::Top => bounds.y,
        alignment::Vertical::Center => bounds.y - size.height / 2.0,
        alignment::Vertical::Bottom => bounds.y - size.height,
    };
    Some(Rectangle::new(Point::new(x, y), size))
}

/// What a text says, unless it is blank or an icon.
fn words(text: &Text) -> Option<String> {
    let lines = |buffer: &cosmic_text::Buffer| {
        buffer.lines.iter().map(cosmic_text::BufferLine::text).collect::<Vec<_>>().join("\n")
    };
    let (words, font) = match text {
        Text::Cached { content, font, .. } => (content.clone(), *font),
        Text::Paragraph { paragraph, .. } => {
            let paragraph = paragraph.upgrade()?;
            (lines(paragraph.buffer()), paragraph.font())
        }
        Text::Editor { editor, .. } => (lines(editor.upgrade()?.buffer()), Font::DEFAULT),
        Text::Raw { raw, .. } => (lines(&*raw.buffer.upgrade()?), Font::DEFAULT),
    };

    Some(words).filter(|words| {
        !words.trim().is_empty() && !icon::is_private(words) && !icon::is_in_icon_font(words, font)
    })
}

/// Whether an open tooltip drew these words. They are read as a tip, whether it is open or not.
fn is_tip(window: &WidgetNode, words: &str) -> bool {
    let tells = |tip: &str| tip == words || tip.lines().any(|line| line == words);
    window.find(&|widget| tells(&widget.node.tip)).is_some()
}

/// Whether a widget that tells its own text lies where this text starts.
fn is_reported(widget: &WidgetNode, text: Rectangle) -> bool {
    let start = Rectangle::new(text.position(), Size::new(text.width.min(4.0), text.height));
    let tells_text = match widget.node.role {
        Role::Text | Role::Image | Role::Menu => true,
        Role::Area => widget.children.is_empty() && !widget.node.name.is_empty(),
        Role::Custom | Role::Splitter => false,
        role => role.is_control(),
    };
    let is_here = widget.place.visible.is_some_and(|own| own.intersection(&start).is_some());

    // A widget may lie outside what holds it, but that is rare enough to be tried last.
    let is_near =
        |child: &&WidgetNode| (child.node.bounds.y..=child.node.bounds.bottom()).contains(&text.y);

    tells_text
        && (is_here
            || widget.node.visibility == Visibility::Hidden
                && widget.bounds().expand(1.0).intersects(&start))
        || widget.node.visibility != Visibility::ScrolledAway
            && (widget.children.iter().filter(is_near).any(|child| is_reported(child, text))
                || widget
                    .children
                    .iter()
                    .filter(|child| !is_near(child))
                    .any(|child| is_reported(child, text)))
}

/// Puts `text` into the topmost, innermost node at `point`, in reading order.
fn insert(widget: &mut WidgetNode, text: WidgetNode, point: Point) {
    let holds = |child: &&mut WidgetNode| {
        child.node.role != Role::Text && child.place.visible.is_some_and(|own| own.contains(point))
    };
    if let Some(child) = widget.children.iter_mut().rfind(holds) {
        return insert(child, text, point);
    }

    let is_later = |child: &WidgetNode| {
        let own = child.bounds();
        own.y > point.y || own.x > point.x && own.y + own.height > point.y
    };
    let place = widget.children.iter().position(is_later).unwrap_or(widget.children.len());
    widget.children.insert(place, text);
}
