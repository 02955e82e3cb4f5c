//! Finds the sliders that a foreign widget only draws, as a colour picker does its channels.

use iced_core::Rectangle;
use iced_tiny_skia::Layer;
use llm_schema::{Range, Role};

use crate::tree::WidgetNode;

/// How many times as wide as it is high a bar is at least.
const LEAST_ASPECT: f32 = 3.0;

/// Makes one slider of each drawn label, bar and number that stand in a line in an overlay.
pub(super) fn add(window: &mut WidgetNode, layers: &[Layer]) {
    for overlay in window.children.iter_mut().filter(|child| child.is_overlay) {
        overlay.visit(&mut |parent| join(&mut parent.children, layers));
    }
}

fn join(widgets: &mut Vec<WidgetNode>, layers: &[Layer]) {
    let is_drawn = |widget: &WidgetNode| widget.is_painted && widget.node.role == Role::Text;
    // The share of the fullest bar and its number, which together give the end of the scale.
    let mut fullest = (0.0, 0.0);

    let mut index = 0;
    while let [label, number, ..] = &widgets[index..] {
        if is_drawn(label)
            && is_drawn(number)
            && label.node.name.contains(char::is_alphabetic)
            && let Ok(value) = number.node.name.parse::<f64>()
            && let Some((track, share)) = bar_between(label.bounds(), number.bounds(), layers)
        {
            if share > fullest.0 {
                fullest = (share, value);
            }
            let number = widgets.remove(index + 1);
            let slider = &mut widgets[index];
            (slider.node.role, slider.node.value) = (Role::Slider, Some(number.node.name.clone()));
            (slider.place.layout, slider.place.visible) = (track, Some(track));
            slider.set_bounds(track);
        }
        index += 1;
    }

    let (share, value) = fullest;
    let range = (share > 0.0).then(|| Range {
        min: 0.0,
        max: (value / f64::from(share)).round(),
        step: 1.0,
    });
    for slider in widgets.iter_mut().filter(|own| own.is_painted && own.node.role == Role::Slider) {
        slider.node.range = range;
    }
}

/// The bar that is drawn between two texts on one line, and how much of it is filled.
fn bar_between(label: Rectangle, number: Rectangle, layers: &[Layer]) -> Option<(Rectangle, f32)> {
    let quads = layers.iter().flat_map(|layer| &layer.quads).map(|(quad, _)| quad.bounds);
    let between = quads.filter(|quad| {
        let is_level = |text: Rectangle| (quad.center_y() - text.center_y()).abs() < 2.0;
        is_level(label)
            && is_level(number)
            && label.center_x() < quad.x
            && quad.x + quad.width < number.center_x()
    });
    let mut widths: Vec<Rectangle> = between.collect();
    widths.sort_by(|a, b| a.width.total_cmp(&b.width));

    let track = widths.pop().filter(|track| track.width >= LEAST_ASPECT * track.height)?;
    Some((track, widths.pop().map_or(0.0, |filled| filled.width / track.width)))
}
