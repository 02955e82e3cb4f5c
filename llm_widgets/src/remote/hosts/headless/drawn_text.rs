//! Measures each text as it is drawn: how much of it shows, against what, and under what.

use iced_core::font::Family;
use iced_core::text::Paragraph as _;
use iced_core::{Background, Color, Point, Rectangle, Size};
use iced_tiny_skia::Layer;
use iced_widget::graphics::text::{Paragraph, Text};
use llm_schema::{DrawnText, Node, Rect, Role, Visibility};
use rustc_hash::FxHashMap;

use crate::read::icon;
use crate::tree::{WidgetData, WidgetNode, rect, rectangle};

/// A widget that can have text of its own in view.
struct Owner<'a> {
    node: &'a mut Node,
    /// The edges at which its text may be cut, because scrolling would bring the rest.
    scrolling: Scrolling,
}

#[derive(Clone, Copy, Default)]
struct Scrolling {
    view: Option<Rectangle>,
    sideways: bool,
    upright: bool,
}

/// Gives each widget of `window` the drawn text of the paragraphs that `layers` hold for it.
pub(super) fn add(window: &mut WidgetNode, layers: &[Layer], background: Color) {
    let mut owners = Vec::new();
    gather(window, Scrolling::default(), &mut owners);
    let mut contrasts = Contrasts::default();

    for (depth, layer) in layers.iter().enumerate() {
        for text in layer.text.iter().flat_map(|group| group.as_slice()) {
            let Text::Paragraph { paragraph, position, color, clip_bounds, transformation } = text
            else {
                continue;
            };
            let Some(paragraph) = paragraph.upgrade() else { continue };

            let set = Rectangle::new(*position, paragraph.min_bounds()) * *transformation;
            let clip = layer.bounds.intersection(&(*clip_bounds * *transformation));
            let Some(shown) = clip.and_then(|clip| clip.intersection(&set)) else { continue };
            let Some(owner) = owner(&mut owners, &paragraph, shown) else { continue };

            let mut drawn = measure(&paragraph, set, shown, owner.scrolling);
            drawn.size *= transformation.scale_factor();
            drawn.layer = depth as u16;
            let color = own_color(&paragraph).unwrap_or(*color);
            let behind = backdrop(&mut drawn, layers, background);
            drawn.opacity = color.a;
            drawn.contrast = behind.map(|behind| contrasts.of(color, behind));
            owner.node.drawn_text.push(drawn);
        }
    }
}

fn gather<'a>(widget: &'a mut WidgetData, mut scrolling: Scrolling, owners: &mut Vec<Owner<'a>>) {
    if widget.node.visibility == Visibility::ScrolledAway {
        return;
    }
    if let Some((scroll, view)) = widget.place.scroll.zip(widget.place.visible) {
        scrolling.view = Some(view);
        scrolling.sideways |= scroll.limit.x > 0.0;
        scrolling.upright |= scroll.limit.y > 0.0;
    }

    let role = widget.node.role;
    if matches!(role, Role::Text | Role::Image) || role.is_control() && role != Role::Link {
        owners.push(Owner { node: &mut widget.node, scrolling });
    }
    widget.children.iter_mut().for_each(|child| gather(child, scrolling, owners));
}

/// The widget at `bounds` that says what `paragraph` says. An icon says nothing, so place decides.
fn owner<'o, 'a>(
    owners: &'o mut [Owner<'a>],
    paragraph: &Paragraph,
    bounds: Rectangle,
) -> Option<&'o mut Owner<'a>> {
    let words = paragraph.buffer().lines.first()?.text().trim();
    let is_icon = icon::is_private(words) || icon::is_in_icon_font(words, paragraph.font());
    let says = |node: &Node| match node.role {
        _ if words.is_empty() => false,
        Role::Button | Role::Area | Role::Image if is_icon => true,
        role if role.takes_text() => node.secure || node.shown().any(|text| text.contains(words)),
        _ => node.name.contains(words),
    };

    // A squeezed widget has no size, and its text starts at its edge.
    let is_at = |own: Rect| {
        own.y - 1.0 < bounds.y + bounds.height
            && bounds.y < own.bottom() + 1.0
            && own.x - 1.0 < bounds.x + bounds.width
            && bounds.x < own.right() + 1.0
    };

    // What is scrolled out of a view lies behind other widgets, and draws nothing there.
    let can_draw = |it: Scrolling| it.view.is_none_or(|view| view.intersects(&bounds));

    (owners.iter_mut())
        .filter(|it| is_at(it.node.bounds) && can_draw(it.scrolling) && says(it.node))
        .min_by_key(|Owner { node, .. }| {
            (node.role.takes_text(), node.drawn_text.len(), node.bounds.area() as u32)
        })
}

/// What a paragraph needs and loses. Its lines are `set` in a place, of which a part is `shown`.
fn measure(
    paragraph: &Paragraph,
    set: Rectangle,
    shown: Rectangle,
    scrolling: Scrolling,
) -> DrawnText {
    let buffer = paragraph.buffer();
    // Lines that do not fit in the widget's height are left out whole.
    let lines: usize = buffer.lines.iter().map(|line| line.layout_opt().map_or(1, Vec::len)).sum();
    let is_blank_end = buffer.lines.last().is_some_and(|line| line.text().trim().is_empty());
    let dropped = (lines - usize::from(is_blank_end)).saturating_sub(buffer.layout_runs().count());
    let dropped = dropped as f32 * buffer.metrics().line_height;

    let lost = |(start, length): (f32, f32),
                (shown, shown_length): (f32, f32),
                view: Option<(f32, f32)>| {
        let is_scrolled = |edge: f32| {
            view.is_some_and(|(at, size)| (edge - at).abs() < 1.0 || (edge - at - size).abs() < 1.0)
        };
        let cuts =
            [(shown, shown - start), (shown + shown_length, start + length - shown - shown_length)];
        cuts.into_iter().filter(|(edge, _)| !is_scrolled(*edge)).map(|(_, cut)| cut).sum::<f32>()
    };
    let Scrolling { view, sideways, upright } = scrolling;
    let view = view.unwrap_or_default();

    let mut drawn = DrawnText::default();
    drawn.bounds = rect(Rectangle::new(set.position(), Size::new(set.width, set.height + dropped)));
    drawn.drawn = rect(shown);
    drawn.lost_width =
        lost((set.x, set.width), (shown.x, shown.width), sideways.then_some((view.x, view.width)));
    drawn.lost_height = dropped
        + lost(
            (set.y, set.height),
            (shown.y, shown.height),
            upright.then_some((view.y, view.height)),
        );
    drawn.size = paragraph.size().0;
    drawn.is_code = paragraph.font().family == Family::Monospace;
    drawn.lacks_icon = buffer.layout_runs().any(|run| {
        let missing = run.glyphs.iter().filter(|glyph| glyph.glyph_id == 0);
        missing.filter_map(|glyph| run.text.get(glyph.start..glyph.end)).any(icon::is_private)
    });
    drawn
}

/// The colour that a rich text's first span has for itself.
fn own_color(paragraph: &Paragraph) -> Option<Color> {
    let color = paragraph.buffer().layout_runs().next()?.glyphs.first()?.color_opt?;
    Some(Color::from_rgba8(color.r(), color.g(), color.b(), f32::from(color.a()) / 255.0))
}

/// Looks at what is drawn behind and over the middle of `drawn`, and gives the colour behind it.
fn backdrop(drawn: &mut DrawnText, layers: &[Layer], background: Color) -> Option<Color> {
    let middle = rectangle(drawn.drawn).center();
    let mut behind = Some(background).filter(|color| color.a > 0.99);

    for (depth, layer) in (0..).zip(layers).filter(|(_, layer)| layer.bounds.contains(middle)) {
        for (quad, fill) in layer.quads.iter().filter(|(quad, _)| quad.bounds.contains(middle)) {
            let (fill, opacity) = match fill {
                Background::Color(color) => (Some(*color), color.a),
                Background::Gradient(_) => (None, 1.0),
            };

            if opacity < 0.02 {
                continue;
            } else if depth <= drawn.layer {
                drawn.backdrop = depth;
                behind = fill.and_then(|fill| {
                    if opacity > 0.99 { Some(fill) } else { Some(blend(fill, behind?)) }
                });
            } else {
                drawn.overlay_opacity = drawn.overlay_opacity.max(opacity);
                drawn.overlay = drawn
                    .overlay
                    .filter(|overlay| overlay.area() > quad.bounds.area())
                    .or(Some(rect(quad.bounds)));
            }
        }
        if depth <= drawn.layer && has_picture(layer, middle) {
            (drawn.backdrop, behind) = (depth, None);
        }
    }
    behind
}

/// A screen has many texts but few pairs of colours, and each ratio takes six powers.
#[derive(Default)]
struct Contrasts(FxHashMap<[[u8; 4]; 2], f32>);

impl Contrasts {
    fn of(&mut self, color: Color, behind: Color) -> f32 {
        let pair = [color, behind].map(Color::into_rgba8);
        *self.0.entry(pair).or_insert_with(|| blend(color, behind).relative_contrast(behind))
    }
}

fn has_picture(layer: &Layer, point: Point) -> bool {
    layer.images.iter().any(|image| image.bounds().contains(point))
        || layer
            .primitives
            .iter()
            .any(|group| !group.as_slice().is_empty() && group.clip_bounds().contains(point))
}

fn blend(top: Color, bottom: Color) -> Color {
    let mix = |top_part: f32, bottom_part: f32| top_part * top.a + bottom_part * (1.0 - top.a);
    Color { r: mix(top.r, bottom.r), g: mix(top.g, bottom.g), b: mix(top.b, bottom.b), a: 1.0 }
}
