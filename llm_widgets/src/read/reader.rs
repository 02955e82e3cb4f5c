//! The operation that walks the widgets.

use std::any::Any;

use iced_core::widget::operation::{Focusable, Scrollable, TextInput};
use iced_core::widget::{Id, Operation, Tree};
use iced_core::{Layout, Rectangle, Size, Transformation, Vector, Widget, layout};
use llm_schema::{Role, Visibility};

use super::{Scroll, WidgetNode, shape};
use crate::tree::Key;

/// How deeply widgets may nest. Much of what is done with a screen recurses, or climbs to its root.
const DEEPEST: usize = 256;

/// What wrappers say to a reader through [`Operation::custom`]. Other operations ignore it.
struct Hello(Option<(Rectangle, Vector)>);
struct Open(Option<WidgetNode>);
struct Close;

/// Whether `operation` is a reader, for which alone a description is worth building.
pub(crate) fn is_reading(operation: &mut dyn Operation) -> bool {
    Reader::viewport(operation).is_some()
}

/// Tells a reader that all it is told until [`close`] lies within `node`.
pub(crate) fn open(operation: &mut dyn Operation, bounds: Rectangle, widget: WidgetNode) {
    operation.custom(None, bounds, &mut Open(Some(widget)));
}

pub(crate) fn close(operation: &mut dyn Operation) {
    operation.custom(None, Rectangle::default(), &mut Close);
}

/// Builds the tree of one window from what its widgets report.
pub(crate) struct Reader {
    /// The node that is being filled.
    current: Frame,
    /// Those that hold it, outermost first.
    outer: Vec<Frame>,
    /// A container that was announced. Its content follows only if its widget traverses.
    announced: Option<Frame>,
    /// The wrappers whose menus are open.
    owners: Vec<Key>,
}

struct Frame {
    widget: WidgetNode,
    /// Where its content lies.
    space: Space,
    /// Its native widget is about to announce itself as a container, which would add nothing.
    awaits_container: bool,
}

/// How layout coordinates map to the window, and what of them can be seen.
#[derive(Clone, Copy)]
struct Space {
    transformation: Transformation,
    /// What is in view, in window coordinates.
    view: Option<Rectangle>,
    /// What scrolling could bring into view.
    reach: Option<Rectangle>,
}

impl Reader {
    pub fn new(size: Size) -> Self {
        let bounds = Rectangle::with_size(size);
        let space = Space {
            transformation: Transformation::IDENTITY,
            view: Some(bounds),
            reach: Some(bounds),
        };
        let mut widget = WidgetNode::new(Role::Window);
        space.locate(&mut widget, bounds);

        Self {
            current: Frame { widget, space, awaits_container: false },
            outer: Vec::new(),
            announced: None,
            owners: Vec::new(),
        }
    }

    /// If `operation` is a reader, the viewport where it has got to, and how far that has scrolled.
    pub fn viewport(operation: &mut dyn Operation) -> Option<(Rectangle, Vector)> {
        let mut hello = Hello(None);
        operation.custom(None, Rectangle::default(), &mut hello);
        hello.0
    }

    /// Reads a widget that is on no screen, with a state and a layout of its own.
    pub fn apart<Message, Theme, Renderer: iced_core::Renderer>(
        widget: &mut dyn Widget<Message, Theme, Renderer>,
        renderer: &Renderer,
    ) -> WidgetNode {
        const ROOM: Size = Size::new(4096.0, 4096.0);

        let mut tree = Tree::new(&*widget);
        let node = widget.layout(&mut tree, renderer, &layout::Limits::new(Size::ZERO, ROOM));
        let mut reader = Self::new(ROOM);

        widget.operate(&mut tree, Layout::new(&node), renderer, &mut reader);
        reader.into_window()
    }

    pub fn into_window(mut self) -> WidgetNode {
        while !self.outer.is_empty() {
            self.leave();
        }
        shape::window(self.current.widget, &self.owners)
    }

    fn window(&self) -> &Frame {
        self.outer.first().unwrap_or(&self.current)
    }

    fn frame(&self, mut widget: WidgetNode, bounds: Rectangle) -> Frame {
        let mut space = self.current.space;
        space.locate(&mut widget, bounds);

        if let Some(transformation) = widget.transformation {
            // What is transformed is drawn as an overlay, which only the window clips.
            let window = self.window().space;
            space = Space { transformation: space.transformation * transformation, ..window };
        }
        if widget.node.role == Role::Menu {
            let list = widget.children.iter().fold(bounds, |all, one| all.union(&one.place.layout));
            space = space.scrolled(&widget, list, Vector::ZERO);
        }
        for child in &mut widget.children {
            let layout = child.place.layout;
            space.locate(child, layout);
        }
        let awaits_container = matches!(widget.node.role, Role::Grid | Role::Button);
        Frame { widget, space, awaits_container }
    }

    fn enter(&mut self, frame: Frame) {
        self.outer.push(std::mem::replace(&mut self.current, frame));
    }

    fn leave(&mut self) {
        if let Some(parent) = self.outer.pop() {
            let finished = std::mem::replace(&mut self.current, parent);
            self.current.widget.children.extend(shape::finish(finished.widget));
        }
    }

    /// The node that a native widget's report is about: its wrapper's, or else a new one.
    fn subject(&mut self, role: Role, id: Option<&Id>, bounds: Rectangle) -> &mut WidgetNode {
        let current = &mut self.current.widget;
        let is_leaf = match current.node.role {
            Role::Text | Role::Checkbox | Role::Textbox => true,
            Role::Area => false,
            // The text within any other control is its label, and the focus is its own.
            own => own.is_control() && role != Role::Text,
        };

        if is_leaf && current.key.is_some() && current.place.layout == bounds {
            return current;
        }
        // A native input reports its text and then its focus.
        let is_reported = |last: &WidgetNode| role == Role::Custom && last.place.layout == bounds;
        if !current.children.last().is_some_and(is_reported) {
            let mut widget = WidgetNode::new(role);
            widget.identify(id);
            self.current.space.locate(&mut widget, bounds);
            current.children.push(widget);
        }
        current.children.last_mut().expect("a widget was just found or added")
    }
}

impl Operation for Reader {
    fn traverse(&mut self, operate: &mut dyn FnMut(&mut dyn Operation)) {
        match self.announced.take() {
            _ if self.outer.len() >= DEEPEST => {
                let name = format!("widgets that nest over {DEEPEST} deep, and are not read");
                let mut rest = WidgetNode::new(Role::Group).named(&name);
                rest.node.unread = true;
                self.current.widget.children.push(rest);
            }
            None => operate(self),
            Some(frame) => {
                self.enter(frame);
                operate(self);
                self.leave();
            }
        }
    }

    fn container(&mut self, id: Option<&Id>, bounds: Rectangle) {
        if std::mem::take(&mut self.current.awaits_container) {
            return;
        }

        let mut widget = WidgetNode::new(Role::Group);
        widget.identify(id);
        self.announced = Some(self.frame(widget, bounds));
    }

    fn scrollable(
        &mut self,
        id: Option<&Id>,
        bounds: Rectangle,
        content: Rectangle,
        offset: Vector,
        _state: &mut dyn Scrollable,
    ) {
        let current = &self.current.widget;
        let is_wrapped = current.node.role == Role::Scrollable && current.place.scroll.is_none();
        let mut own = (!is_wrapped).then(|| self.frame(WidgetNode::new(Role::Scrollable), bounds));
        let frame = own.as_mut().unwrap_or(&mut self.current);

        let limit = Vector::new(
            (content.width - bounds.width).max(0.0),
            (content.height - bounds.height).max(0.0),
        );
        frame.widget.identify(id);
        frame.widget.place.scroll = Some(Scroll { offset, limit });
        frame.space = frame.space.scrolled(&frame.widget, content, offset);
        self.announced = own;
    }

    fn text(&mut self, id: Option<&Id>, bounds: Rectangle, text: &str) {
        let node = &mut self.subject(Role::Text, id, bounds).node;
        if node.name.is_empty() {
            text.clone_into(&mut node.name);
        }
    }

    fn text_input(&mut self, id: Option<&Id>, bounds: Rectangle, state: &mut dyn TextInput) {
        self.subject(Role::Textbox, id, bounds)
            .node
            .value
            .get_or_insert_with(|| state.text().to_owned());
    }

    fn focusable(&mut self, id: Option<&Id>, bounds: Rectangle, state: &mut dyn Focusable) {
        self.subject(Role::Custom, id, bounds).node.focused = state.is_focused();
    }

    fn custom(&mut self, _id: Option<&Id>, bounds: Rectangle, state: &mut dyn Any) {
        self.announced = None;

        if let Some(hello) = state.downcast_mut::<Hello>() {
            let Space { view, transformation, .. } = self.current.space;
            let viewport = view.unwrap_or(self.window().widget.place.layout);
            hello.0 = Some((viewport, transformation.translation()));
        } else if let Some(widget) = state.downcast_mut::<Open>().and_then(|open| open.0.take()) {
            self.owners.extend(widget.owner);
            self.enter(self.frame(widget, bounds));
        } else if state.is::<Close>() {
            self.leave();
        }
    }
}

impl Space {
    fn locate(self, widget: &mut WidgetNode, layout: Rectangle) {
        let bounds = layout * self.transformation;

        widget.slot = layout;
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
    }

    /// The space within `region`, whose `content` is scrolled by `offset`.
    fn scrolled(self, region: &WidgetNode, content: Rectangle, offset: Vector) -> Self {
        let transformation = self.transformation * Transformation::translate(-offset.x, -offset.y);
        let is_reachable = region.node.visibility != Visibility::Hidden;

        Self {
            transformation,
            view: region.place.visible,
            reach: is_reachable.then(|| content * transformation),
        }
    }
}
