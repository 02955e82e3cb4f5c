//! Finds out what widgets with no wrapper do not report: which of their texts can be clicked, and
//! which of their inputs show only a placeholder.

use std::any::Any;
use std::mem;

use iced_core::widget::{Id, Operation, Tree, tree};
use iced_core::{Point, Rectangle};
use iced_widget::graphics::text::Paragraph;
use iced_widget::text_input;
use llm_schema::Role;

use crate::tree::WidgetNode;

/// The most pixels between an icon and its label.
const WIDEST_GAP: f32 = 12.0;

/// The least side, in pixels, of a picture that may be a piece on a board.
const SMALLEST_PIECE: f32 = 24.0;

/// What the root of a view is asked. It answers by keeping those of which the answer is yes.
#[derive(Default)]
pub(super) struct Questions {
    /// Does the pointer become a hand here?
    pub points: Vec<Point>,
    /// Is the input whose state has this address empty?
    pub inputs: Vec<usize>,
}

/// Carries questions to the root, and its answers back.
struct Inquiry(Option<Questions>);

impl Operation for Inquiry {
    fn traverse(&mut self, _: &mut dyn FnMut(&mut dyn Operation)) {}

    fn custom(&mut self, _: Option<&Id>, _: Rectangle, state: &mut dyn Any) {
        if let Some(other) = state.downcast_mut::<Option<Questions>>() {
            mem::swap(&mut self.0, other);
        }
    }
}

/// Takes the questions that `operation` brings, if any.
pub(super) fn questions(operation: &mut dyn Operation) -> Option<Questions> {
    let mut questions = None;
    operation.custom(None, Rectangle::default(), &mut questions);
    questions
}

pub(super) fn answer(operation: &mut dyn Operation, answers: Questions) {
    operation.custom(None, Rectangle::default(), &mut Some(answers));
}

/// Makes buttons of the foreign texts and icons of `window` that take clicks, and empties the
/// foreign inputs that gave their placeholder for their value. Tells whether it had to ask the view.
pub(super) fn complete(window: &mut WidgetNode, operate: impl FnOnce(&mut dyn Operation)) -> bool {
    let areas = inputs(window);
    let is_arrow = |widget: &WidgetNode| {
        is_sign(&widget.node.name) && areas.iter().any(|it| widget.bounds().is_within(it))
    };
    // Asking takes a walk through the view, so a plain string among other widgets is taken for a label.
    let point = |widget: &WidgetNode| {
        let is_asked = match widget.node.role {
            Role::Image if widget.key.is_some() => {
                widget.bounds().width.min(widget.bounds().height) >= SMALLEST_PIECE
            }
            _ if widget.key.is_some() => false,
            Role::Text | Role::Image => {
                widget.is_painted || widget.slot != widget.place.layout || is_arrow(widget)
            }
            role => role == Role::Checkbox,
        };
        widget.place.visible.filter(|_| is_asked).map(|visible| visible.center())
    };

    let mut questions = Questions::default();
    visit(window, &mut |widget| {
        questions.points.extend(point(widget));
        questions.inputs.extend(widget.input_state);
    });
    if questions.points.is_empty() && questions.inputs.is_empty() {
        return false;
    }

    let mut inquiry = Inquiry(Some(questions));
    operate(&mut inquiry);
    let Questions { points, inputs } = inquiry.0.unwrap_or_default();

    visit(window, &mut |widget| {
        if let Some(is_hand) = point(widget).map(|point| points.contains(&point)) {
            widget.place.takes_clicks = is_hand;
            if widget.key.is_none()
                && widget.node.role != Role::Checkbox
                && (is_hand || is_arrow(widget))
            {
                widget.node.role = Role::Button;
                widget.node.name = widget.node.name.trim().to_owned();
            }
            widget.node.disabled = widget.node.role.is_control() && !is_hand;
        }
        if widget.input_state.is_some_and(|state| inputs.contains(&state)) {
            widget.node.placeholder = widget.node.value.replace(String::new()).unwrap_or_default();
        }
    });
    window.visit(&mut |parent| join_icons(&mut parent.children));
    true
}

/// Makes one button of a drawn label and the icon above or before it.
fn join_icons(widgets: &mut Vec<WidgetNode>) {
    let is_drawn = |it: &WidgetNode| it.is_painted && it.node.role == Role::Button;

    for index in (0..widgets.len()).rev() {
        if !is_drawn(&widgets[index]) || !widgets[index].node.name.is_empty() {
            continue;
        }
        let icon = widgets[index].bounds();
        let is_label = |it: &WidgetNode| {
            is_drawn(it)
                && !it.node.name.is_empty()
                && icon.x < it.bounds().center_x()
                && icon.expand(WIDEST_GAP).intersects(&it.bounds())
        };
        if let Some(label) = widgets.iter().position(is_label) {
            widgets[label].node.icon = mem::take(&mut widgets[index].node.icon);
            widgets.remove(index);
        }
    }
}

/// Visits what lies outside all controls and canvases, which have their own say over the pointer.
/// An input may have buttons on it, though.
fn visit(parent: &mut WidgetNode, each: &mut impl FnMut(&mut WidgetNode)) {
    for child in &mut parent.children {
        let role = child.node.role;
        each(child);
        if role == Role::Textbox || !role.is_control() && role != Role::Canvas {
            visit(child, each);
        }
    }
}

/// Where the foreign inputs are that show.
pub(super) fn inputs(window: &mut WidgetNode) -> Vec<Rectangle> {
    let mut inputs = Vec::new();
    window.visit(&mut |widget| inputs.extend(widget.input_state.and(widget.place.visible)));
    inputs
}

/// Whether `text` is no more than an arrow, a plus or the like.
pub(super) fn is_sign(text: &str) -> bool {
    text.trim().chars().nth(1).is_none() && !text.contains(char::is_alphanumeric)
}

/// Whether `tree` holds, at this address, the state of an input that is empty.
pub(super) fn is_empty_input(tree: &Tree, address: usize) -> bool {
    if let tree::State::Some(state) = &tree.state
        && let Some(input) = state.downcast_ref::<text_input::State<Paragraph>>()
        && std::ptr::from_ref(input).addr() == address
    {
        // iced tells it in no other way.
        return format!("{input:?}").contains(r#"content: "" }, placeholder:"#);
    }
    tree.children.iter().any(|child| is_empty_input(child, address))
}
