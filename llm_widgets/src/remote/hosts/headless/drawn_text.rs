//! Measures each text as it is drawn: how much of it shows, against what, and under what.

use iced_core::font::{Family, Weight};
use iced_core::text::Paragraph as _;
use iced_core::{Background, Color, Point, Rectangle, Size, theme};
use iced_tiny_skia::Layer;
use iced_widget::graphics::text::{Paragraph, Text};
use llm_schema::{DrawnText, Naming, Node, Rect, Role, Visibility};

use super::color::{blend, hue};
use super::{paint, pick_list};
use crate::read::{icon, legible};
use crate::remote::hosts::layers::Layers;
use crate::tree::{FAINTEST, Pen, Place, WidgetData, WidgetNode, rect, rectangle};

/// The least contrast ratio at which a text can be made out at all.
const LEAST_CONTRAST: f32 = 1.02;
/// The least size of a font, in pixels, at which it can.
const LEAST_SIZE: f32 = 3.0;
/// The least opacity of a fill that tells a person that what lies under it is out of use.
const FAINTEST_BACKDROP: f32 = 0.2;

/// A widget that can have text of its own in view.
struct Owner<'a> {
    /// Those of `node`, which each text is compared with.
    bounds: Rect,
    node: &'a mut Node,
    pen: &'a mut Option<Pen>,
    place: &'a mut Place,
    /// The edges at which its text may be cut, because scrolling would bring the rest.
    scrolling: Scrolling,
    is_in_overlay: bool,
    /// Whether all of it is in view, and it is drawn as a person would now see it.
    is_in_plain_view: bool,
    /// Whether any of its text can be seen, once some has been found.
    is_legible: Option<bool>,
}

#[derive(Clone, Copy, Default)]
struct Scrolling {
    view: Option<Rectangle>,
    sideways: bool,
    upright: bool,
}

/// Gives each widget of `window` the colour of its text, and hides the texts that nobody can see.
/// With `keeps_measures`, it also gives them the measures of their paragraphs.
pub(super) fn add(
    window: &mut WidgetNode,
    layers: Layers<'_>,
    style: theme::Style,
    keeps_measures: bool,
) {
    let mut owners = Vec::new();
    gather(window, Scrolling::default(), false, &mut owners);

    for (depth, layer) in layers.all.iter().enumerate() {
        for text in layer.text.iter().flat_map(|group| group.as_slice()) {
            let Text::Paragraph { paragraph, position, color, clip_bounds, transformation } = text
            else {
                continue;
            };
            let Some(paragraph) = paragraph.upgrade() else { continue };

            let set = Rectangle::new(*position, paragraph.min_bounds()) * *transformation;
            let clip = layer.bounds.intersection(&(*clip_bounds * *transformation));
            let Some(shown) = clip.and_then(|clip| clip.intersection(&set)) else { continue };
            let is_in_overlay = depth >= layers.of_view;
            let Some(owner) = owner(&mut owners, &paragraph, shown, is_in_overlay) else {
                continue;
            };

            let reach = owner.scrolling.reach(set, shown);
            let mut drawn = measure(&paragraph, set, shown, reach);
            drawn.size *= transformation.scale_factor();
            drawn.layer = depth as u16;
            let (color, is_one_color) = own_color(&paragraph, *color);
            let behind = backdrop(&mut drawn, layers.all, style.background_color);
            drawn.opacity = color.a;
            drawn.contrast = behind.map(|behind| blend(color, behind).relative_contrast(behind));

            let is_faint =
                color.a < FAINTEST || drawn.contrast.is_some_and(|it| it < LEAST_CONTRAST);
            *owner.is_legible.get_or_insert(false) |=
                !(is_one_color && is_faint) && drawn.size >= LEAST_SIZE;
            if drawn.lost_width >= 1.0 || drawn.lost_height >= 1.0 || !is_one_color {
                let name = owner.place.legible.as_ref().unwrap_or(&owner.node.name);
                let corner = Point::ORIGIN - *position;
                let words =
                    legible::words(name, &paragraph, reach * transformation.inverse() + corner);
                owner.place.legible = words.or(owner.place.legible.take());
            }
            owner.place.layer = Some(drawn.layer);
            owner.place.backdrop =
                drawn.overlay.filter(|_| drawn.overlay_opacity >= FAINTEST_BACKDROP).map(rectangle);
            owner.place.is_painted_over = (owner.place.is_painted_over
                || owner.node.drawn_text.is_empty())
                && is_painted_over(&drawn, layers, owner.scrolling);
            let is_bold = paragraph.font().weight != Weight::Normal;
            *owner.pen = Some(Pen { color, is_bold, layer: depth });
            if owner.node.role == Role::Text && is_one_color && color != style.text_color {
                hue(color).clone_into(&mut owner.node.color);
            }
            if owner.node.source.is_none() && !owner.node.icon.is_empty() {
                let glyph = paragraph.buffer().lines.first().map_or("", |line| line.text());
                if icon::is_private(glyph) {
                    owner.place.picture = icon::name(glyph, paragraph.font());
                }
            }
            owner.node.drawn_text.push(drawn);
        }
    }

    if keeps_measures {
        add_selections(&mut owners, layers.all, style.background_color);
    }
    for Owner { node, is_in_plain_view, is_legible, .. } in owners {
        let has_label = node.naming == Naming::Label
            && (matches!(node.role, Role::Text | Role::Button) || node.role.is_toggle());
        // A foreign widget may report a text that it draws by other means.
        let is_legible = is_legible.unwrap_or_else(|| {
            !(has_label && is_in_plain_view)
                || is_drawn_in_view(&node.name, layers.all).unwrap_or(node.source.is_none())
        });
        match node.role {
            Role::Text if !is_legible => node.visibility = Visibility::Hidden,
            // The label still names its control, but no check reads it.
            _ if has_label && !is_legible && is_in_plain_view => node.naming = Naming::Author,
            _ => {}
        }
        if !keeps_measures {
            node.drawn_text.clear();
        }
    }
}

/// Measures the option that each pick list among `owners` shows.
fn add_selections(owners: &mut [Owner<'_>], layers: &[Layer], background: Color) {
    let lists = owners.iter_mut().filter(|it| it.node.role == Role::Select && it.is_in_plain_view);
    for Owner { node, .. } in lists {
        let mut texts = (0..).zip(layers).flat_map(|(depth, layer)| {
            let groups = layer.text.iter();
            groups.flat_map(move |group| {
                group.as_slice().iter().map(move |text| (depth, text, group.transformation()))
            })
        });
        let found = texts.find_map(|(depth, text, transformation)| {
            Some((depth, pick_list::measure(node, text, transformation)?))
        });
        if let Some((depth, mut drawn)) = found {
            drawn.layer = depth;
            backdrop(&mut drawn, layers, background);
            node.drawn_text.push(drawn);
        }
    }
}

/// Whether a solid fill of the view hides all of a text, and no scrolling would part the two.
fn is_painted_over(drawn: &DrawnText, layers: Layers<'_>, scrolling: Scrolling) -> bool {
    let view = scrolling.view.filter(|_| scrolling.sideways || scrolling.upright);
    let above = layers.all.get(usize::from(drawn.layer) + 1..layers.of_view).unwrap_or_default();
    let own = rectangle(drawn.drawn);

    drawn.overlay.is_some()
        && above.iter().any(|layer| {
            let is_solid =
                |fill: &Background| matches!(fill, Background::Color(color) if color.a > 0.99);
            let fills = layer.quads.iter().filter(|(_, fill)| is_solid(fill));
            let scrolls_along = view.is_none_or(|view| layer.bounds.is_within(&view.expand(0.5)));
            let hidden = view.filter(|_| !scrolls_along).unwrap_or(own);

            (fills.filter_map(|(quad, _)| quad.bounds.intersection(&layer.bounds)))
                .any(|fill| hidden.is_within(&fill.expand(0.5)))
        })
}

/// Whether these `words` are in view anywhere, if they are drawn at all. With no layers to go by,
/// they are taken to be.
fn is_drawn_in_view(words: &str, layers: &[Layer]) -> Option<bool> {
    let says = |text: &&Text| paint::words(text).is_some_and(|(own, _)| own.trim() == words.trim());
    let is_in_view =
        |text: &Text| !matches!(text, Text::Paragraph { .. }) || text.visible_bounds().is_some();

    if layers.is_empty() || words.trim().is_empty() {
        return Some(true);
    }
    let texts = layers.iter().flat_map(|layer| &layer.text).flat_map(|group| group.as_slice());
    texts.filter(says).map(is_in_view).max()
}

fn gather<'a>(
    widget: &'a mut WidgetData,
    mut scrolling: Scrolling,
    mut is_in_overlay: bool,
    owners: &mut Vec<Owner<'a>>,
) {
    if widget.node.visibility == Visibility::ScrolledAway {
        return;
    }
    is_in_overlay |= widget.is_overlay || widget.is_floating;
    if let Some((scroll, view)) = widget.place.scroll.zip(widget.place.visible) {
        scrolling.view = Some(view);
        scrolling.sideways |= scroll.limit.x > 0.0;
        scrolling.upright |= scroll.limit.y > 0.0;
    }

    let role = widget.node.role;
    if matches!(role, Role::Text | Role::Image) || role.is_control() && role != Role::Link {
        let is_whole =
            widget.place.visible.is_some_and(|it| it.area() >= 0.99 * widget.node.bounds.area());
        let is_in_plain_view = is_whole && !(widget.is_hovered && role == Role::Button);
        let (node, pen, place) = (&mut widget.node, &mut widget.pen, &mut widget.place);
        owners.push(Owner {
            bounds: node.bounds,
            node,
            pen,
            place,
            scrolling,
            is_in_overlay,
            is_in_plain_view,
            is_legible: None,
        });
    }
    widget.children.iter_mut().for_each(|child| gather(child, scrolling, is_in_overlay, owners));
}

/// The widget at `bounds` that says what `paragraph` says. An icon says nothing, so place decides.
fn owner<'o, 'a>(
    owners: &'o mut [Owner<'a>],
    paragraph: &Paragraph,
    bounds: Rectangle,
    is_in_overlay: bool,
) -> Option<&'o mut Owner<'a>> {
    let mut lines = paragraph.buffer().lines.iter().map(|line| line.text().trim());
    let words = lines.find(|line| !line.is_empty())?;
    let is_icon = icon::is_icon(words, paragraph.font());
    let says = |node: &Node| match node.role {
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
        .filter(|it| is_at(it.bounds) && can_draw(it.scrolling) && says(it.node))
        .min_by_key(|it| {
            let (node, is_apart) = (&it.node, it.is_in_overlay != is_in_overlay);
            // A menu may have an entry with the same words as a text that lies partly under it.
            let runs_out = !bounds.is_within(&rectangle(node.bounds).expand(1.0));
            (
                is_apart,
                node.role.takes_text(),
                runs_out,
                node.drawn_text.len(),
                node.bounds.area() as u32,
            )
        })
}

impl Scrolling {
    /// What scrolling could show of a text that is `set` in a place, of which a part is `shown` now.
    fn reach(self, set: Rectangle, shown: Rectangle) -> Rectangle {
        let across = |area: Rectangle| [area.x, area.x + area.width];
        let down = |area: Rectangle| [area.y, area.y + area.height];
        let span = |edges: fn(Rectangle) -> [f32; 2], scrolls: bool| {
            let view = self.view.filter(|_| scrolls).into_iter().flat_map(edges);
            [0, 1].map(|side| {
                let cut = edges(shown)[side];
                let is_scrolled = view.clone().any(|edge| (cut - edge).abs() < 1.0);
                if is_scrolled { edges(set)[side] } else { cut }
            })
        };
        let ([left, right], [top, bottom]) =
            (span(across, self.sideways), span(down, self.upright));
        Rectangle::new(Point::new(left, top), Size::new(right - left, bottom - top))
    }
}

/// What a paragraph needs and loses. Its lines are `set` in a place, of which a part is `shown`, and
/// a part within the `reach` of scrolling.
fn measure(paragraph: &Paragraph, set: Rectangle, shown: Rectangle, reach: Rectangle) -> DrawnText {
    let buffer = paragraph.buffer();
    let dropped = legible::dropped_lines(paragraph) as f32 * buffer.metrics().line_height;

    let mut drawn = DrawnText::default();
    drawn.bounds = rect(Rectangle::new(set.position(), Size::new(set.width, set.height + dropped)));
    drawn.drawn = rect(shown);
    drawn.lost_width = (set.width - reach.width).max(0.0);
    drawn.lost_height = dropped + (set.height - reach.height).max(0.0);
    drawn.size = paragraph.size().0;
    drawn.is_code = paragraph.font().family == Family::Monospace;
    drawn.lacks_icon = buffer.layout_runs().any(|run| {
        let missing = run.glyphs.iter().filter(|glyph| glyph.glyph_id == 0);
        missing.filter_map(|glyph| run.text.get(glyph.start..glyph.end)).any(icon::is_private)
    });
    drawn
}

/// The colour of a paragraph's first span, and whether all its spans have that colour.
fn own_color(paragraph: &Paragraph, default: Color) -> (Color, bool) {
    let mut colors =
        paragraph.buffer().layout_runs().flat_map(|run| run.glyphs).map(|it| it.color_opt);
    let first = colors.next().flatten();
    let color =
        first.map(|it| Color::from_rgba8(it.r(), it.g(), it.b(), f32::from(it.a()) / 255.0));
    (color.unwrap_or(default), colors.all(|color| color == first))
}

/// Looks at what is drawn behind and over the middle of `drawn`, and gives the colour behind it.
fn backdrop(drawn: &mut DrawnText, layers: &[Layer], background: Color) -> Option<Color> {
    let middle = rectangle(drawn.drawn).center();
    let mut behind = Some(background).filter(|color| color.a > 0.99);
    // A line that strikes a text through is not what lies behind it.
    let least_height = drawn.size / 3.0;
    let is_there = |quad: Rectangle| quad.contains(middle) && quad.height > least_height;

    for (depth, layer) in (0..).zip(layers).filter(|(_, layer)| layer.bounds.contains(middle)) {
        for (quad, fill) in layer.quads.iter().filter(|(quad, _)| is_there(quad.bounds)) {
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

fn has_picture(layer: &Layer, point: Point) -> bool {
    layer.images.iter().any(|image| image.bounds().contains(point))
        || layer
            .primitives
            .iter()
            .any(|group| !group.as_slice().is_empty() && group.clip_bounds().contains(point))
}
