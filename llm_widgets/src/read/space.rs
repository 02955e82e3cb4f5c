//! Where a widget is in its window, after all the scrolling and floating around it.

use iced_core::{Rectangle, Transformation, Vector};
use llm_schema::Visibility;

use super::WidgetNode;

/// How layout coordinates map to the window, and what of them can be seen.
#[derive(Clone, Copy)]
pub(super) struct Space {
    pub transformation: Transformation,
    /// What is in view, in window coordinates.
    pub view: Option<Rectangle>,
    /// What scrolling could bring into view.
    pub reach: Option<Rectangle>,
    /// Whether what lies in it is drawn as an overlay.
    pub is_floating: bool,
}

impl Space {
    pub fn locate(self, widget: &mut WidgetNode, layout: Rectangle) {
        let bounds = layout * self.transformation;

        widget.slot = layout;
        widget.is_floating = self.is_floating;
        widget.place.layout = layout;
        widget.place.visible = self.view.and_then(|view| view.intersection(&bounds));
        widget.set_bounds(bounds);
        widget.node.visibility = match widget.place.visible {
            Some(_) => Visibility::Visible,
            None if self.reach.is_some_and(|reach| reach.intersection(&bounds).is_some()) => {
                Visibility::ScrolledAway
            }
            None => Visibility::Hidden,
        };
        if widget.is_transparent {
            widget.node.visibility = Visibility::Hidden;
        }
    }

    /// Whether all that lies within `layout` is out of view, and can be scrolled to.
    pub fn is_scrolled_away(&self, layout: Rectangle) -> bool {
        let bounds = layout * self.transformation;
        !self.is_floating
            && bounds.height > 0.0
            && self.view.is_none_or(|view| !view.intersects(&bounds.expand(1.0)))
            && self.reach.is_some_and(|reach| bounds.is_within(&reach.expand(0.5)))
    }

    /// The space within `region`, whose `content` is scrolled by `offset`.
    pub fn scrolled(self, region: &WidgetNode, content: Rectangle, offset: Vector) -> Self {
        let transformation = self.transformation * Transformation::translate(-offset.x, -offset.y);
        let is_reachable = region.node.visibility != Visibility::Hidden;

        Self {
            transformation,
            view: region.place.visible,
            reach: is_reachable.then(|| content * transformation),
            ..self
        }
    }
}
