//! Finds what canvases and foreign widgets draw but do not report: texts, icons and backdrops.

use iced_core::text::{Alignment, Paragraph as _};
use iced_core::{Background, Font, Point, Rectangle, Size, alignment};
use iced_widget::graphics::text::{Text, cosmic_text};
use llm_schema::{Role, Visibility};

use crate::read::{self, icon};
use crate::remote::hosts::{foreign, layers::Layers};
use crate::tree::WidgetNode;

/// The least opacity of a fill that dims a view behind a dialog.
const FAINTEST_BACKDROP: f32 = 0.1;

/// Adds to `window` each text and icon in `layers` that no widget accounts for.
pub(super) fn add(window: &mut WidgetNode, layers: Layers<'_>) {
    let inputs = foreign::inputs(window);

    for (depth, layer) in layers.all.iter().enumerate() {
        let is_overlay = depth >= layers.of_view;

        for group in &layer.text {
            for text in group.as_slice() {
                if let Some(bounds) = bounds(text).map(|bounds| bounds * group.transformation())
                    && let Some(visible) = bounds.intersection(&layer.bounds)
                    && (!is_reported_in(window, visible, is_overlay)
                        || !is_overlay && is_unreported_arrow(window, &inputs, text, visible))
                    && let Some((words, font)) = words(text)
                    && !is_tip(window, &words)
                    && !is_overflow(window, &words, visible)
                {
                    let mut widget =
                        take_misplaced(window, &words).unwrap_or_else(|| painted(&words, font));
                    widget.node.visibility = Visibility::Visible;
                    widget.set_bounds(bounds);
                    widget.place.visible = Some(visible);
                    (widget.is_painted, widget.is_overlay) = (true, is_overlay);
                    read::insert(window, widget);
                }
            }
        }
    }

    if !layers.all.is_empty() {
        settle_overlays(window, layers);
    }
}

fn painted(words: &str, font: Font) -> WidgetNode {
    if !icon::is_icon(words, font) {
        return WidgetNode::new(Role::Text).named(words);
    }
    let mut widget = WidgetNode::new(Role::Image);
    widget.node.icon = icon::name(words, font);
    widget
}

/// Counts the overlays as read, and makes a dialog of one that dims the view around it.
fn settle_overlays(window: &mut WidgetNode, layers: Layers<'_>) {
    let least = window.bounds().area() / 3.0;
    let backdrop = |card: Rectangle| {
        let fills = layers.overlays().iter().flat_map(|layer| &layer.quads);
        let dims =
            |fill: &Background| !matches!(fill, Background::Color(it) if it.a < FAINTEST_BACKDROP);
        (fills.filter(|(_, fill)| dims(fill)).map(|(quad, _)| quad.bounds)).find(|it| {
            it.area() >= least.max(1.25 * card.area()) && card.is_within(&it.expand(1.0))
        })
    };

    let mut overlays = Vec::new();
    while let Some(mut overlay) = window.children.pop_if(|it| it.is_overlay) {
        overlay.node.unread = false;
        for card in &mut overlay.children {
            card.node.unread &= !card.node.role.is_layout();
        }
        if overlay.node.role == Role::Menu && overlay.children.is_empty() {
            continue;
        }

        let is_card =
            overlay.place.blocks && overlay.owner.is_none() && overlay.node.role != Role::Dialog;
        overlays.push(match backdrop(overlay.bounds()).filter(|_| is_card) {
            Some(backdrop) => read::dialog(overlay, backdrop),
            None => overlay,
        });
    }
    window.children.extend(overlays.into_iter().rev());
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

/// What a text says and its font, unless it is blank.
pub(super) fn words(text: &Text) -> Option<(String, Font)> {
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

    (!words.trim().is_empty()).then_some((words, font))
}

/// Whether an open tooltip drew these words. They are read as a tip, whether it is open or not.
fn is_tip(window: &WidgetNode, words: &str) -> bool {
    let tells = |tip: &str| tip == words || tip.lines().any(|line| line == words);
    window.find(&|widget| !is_scrolled_away(widget) && tells(&widget.node.tip)).is_some()
}

/// Whether these words are a button's label, which starts outside it for want of room.
fn is_overflow(window: &WidgetNode, words: &str, text: Rectangle) -> bool {
    let has_label = |it: &WidgetNode| it.node.role == Role::Button && it.node.name == words;
    let is_near = |it: &WidgetNode| !is_scrolled_away(it) && it.bounds().intersects(&text);
    window.find(&|widget| has_label(widget) && is_near(widget)).is_some()
}

fn is_scrolled_away(widget: &WidgetNode) -> bool {
    widget.node.visibility == Visibility::ScrolledAway
}

/// Whether `text` is a sign on one of these `inputs`, for which the input reports no text.
fn is_unreported_arrow(
    window: &WidgetNode,
    inputs: &[Rectangle],
    text: &Text,
    bounds: Rectangle,
) -> bool {
    let covers = |other: &Rectangle| other.contains(bounds.center());
    let tells = |it: &WidgetNode| it.node.role == Role::Text && covers(&it.bounds());

    // An input's own text is a paragraph.
    matches!(text, Text::Cached { content, .. } if foreign::is_sign(content))
        && inputs.iter().any(covers)
        && window.find(&tells).is_none()
}

/// Whether a text of the view, or of an overlay, is that of a widget there.
fn is_reported_in(window: &WidgetNode, text: Rectangle, is_overlay: bool) -> bool {
    let floats_here = |it: &WidgetNode| it.is_floating && is_reported(it, text);

    window.children.iter().any(|child| match (child.is_overlay, is_overlay) {
        (true, false) => false,
        (false, true) => child.find(&floats_here).is_some(),
        _ => is_reported(child, text),
    })
}

/// Whether a widget that tells its own text lies where this text starts.
fn is_reported(widget: &WidgetNode, text: Rectangle) -> bool {
    let start = Rectangle::new(text.position(), Size::new(text.width.min(4.0), text.height));
    // Neighbours that touch may overlap by a rounding error.
    let inside = start.shrink(start.width.min(start.height) / 8.0);
    let tells_text = match widget.node.role {
        Role::Text | Role::Image => true,
        Role::Menu => widget.owner.is_some(),
        Role::Area => widget.children.is_empty() && !widget.node.name.is_empty(),
        Role::Custom | Role::Splitter => false,
        role => role.is_control(),
    };
    let is_here = widget.place.visible.is_some_and(|own| own.intersection(&inside).is_some());

    // A widget may lie outside what holds it, but that is rare enough to be tried last.
    let is_near =
        |child: &&WidgetNode| (child.node.bounds.y..=child.node.bounds.bottom()).contains(&text.y);
    let (near, far) =
        (widget.children.iter().filter(is_near), widget.children.iter().filter(|it| !is_near(it)));

    tells_text
        && (is_here
            || widget.node.visibility == Visibility::Hidden
                && widget.bounds().expand(1.0).intersects(&start))
        || !is_scrolled_away(widget) && near.chain(far).any(|child| is_reported(child, text))
}
