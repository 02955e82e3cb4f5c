//! The operation that walks the widgets.

use std::any::Any;
use std::mem;

use iced_core::widget::operation::{Focusable, Scrollable, TextInput};
use iced_core::widget::{Id, Operation, Tree};
use iced_core::{Layout, Point, Rectangle, Size, Transformation, Vector, Widget, layout, mouse};
use llm_schema::Role;

use super::overlays::{self, Part};
use super::space::Space;
use super::strays::{self, Stamp};
use super::{Scroll, WidgetNode, shape};
use crate::tree::Key;

/// How deeply widgets may nest. Much of what is done with a screen recurses, or climbs to its root.
const DEEPEST: usize = 256;

/// What wrappers say to a reader through [`Operation::custom`]. Other operations ignore it.
struct Hello(Option<Viewport>);
struct Open(Option<WidgetNode>);
struct Close;
struct Overlay(Vec<Part>);

/// Where a reader has got to.
#[derive(Clone, Copy)]
pub(crate) struct Viewport {
    /// What is in view there, in window coordinates.
    pub bounds: Rectangle,
    /// How far it has scrolled.
    pub offset: Vector,
    pub cursor: mouse::Cursor,
}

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

/// Tells a reader that all it is told from now on lies in overlays, of which one has this `layout`.
pub(crate) fn overlay(
    operation: &mut dyn Operation,
    layout: Layout<'_>,
    interaction: impl Fn(Point) -> mouse::Interaction,
) {
    if let Some(window) = Reader::viewport(operation) {
        let mut parts = Vec::new();
        overlays::find_parts(layout, window.bounds, &interaction, &mut parts);
        operation.custom(None, layout.bounds(), &mut Overlay(parts));
    }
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
    cursor: mouse::Cursor,
    /// The widgets of the view, once those of overlays have begun.
    base: Option<Vec<WidgetNode>>,
    parts: Vec<Part>,
    /// The regions that scroll, after the whole window.
    regions: Vec<Region>,
    /// Whether the strays that come now belong to an overlay.
    pub is_in_overlay: bool,
}

/// A window or a region that scrolls, in which strays may turn up.
struct Region {
    layout: Option<Rectangle>,
    /// What its content is told is in view.
    viewport: Rectangle,
    space: Space,
    /// Those of the view, and those of overlays.
    strays: [Vec<WidgetNode>; 2],
}

struct Frame {
    widget: WidgetNode,
    /// Where its content lies.
    space: Space,
    /// Its native widget is about to announce itself as a container, which would add nothing.
    awaits_container: bool,
}

impl Reader {
    /// Starts to read a window. A button under the `cursor` is left to be drawn as if it were not.
    pub fn window(size: Size, cursor: mouse::Cursor) -> Self {
        Stamp::start_reading();
        Self { cursor, ..Self::new(size) }
    }

    fn new(size: Size) -> Self {
        let bounds = Rectangle::with_size(size);
        let space = Space {
            transformation: Transformation::IDENTITY,
            view: Some(bounds),
            reach: Some(bounds),
            is_floating: false,
        };
        let mut widget = WidgetNode::new(Role::Window);
        space.locate(&mut widget, bounds);

        Self {
            current: Frame { widget, space, awaits_container: false },
            outer: Vec::new(),
            announced: None,
            owners: Vec::new(),
            cursor: mouse::Cursor::Unavailable,
            base: None,
            parts: Vec::new(),
            regions: vec![Region {
                layout: None,
                viewport: bounds,
                space,
                strays: Default::default(),
            }],
            is_in_overlay: false,
        }
    }

    /// If `operation` is a reader, where it has got to.
    pub fn viewport(operation: &mut dyn Operation) -> Option<Viewport> {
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

    /// Runs `operate`, and goes on after it even if it panics.
    pub fn read(&mut self, operate: impl FnOnce(&mut dyn Operation)) {
        let depth = self.outer.len();
        strays::attempt(|| operate(self));
        while self.outer.len() > depth {
            self.leave();
        }
    }

    /// Reads a wrapper that was missed, and has been told of this `viewport` by an event.
    pub fn read_stray(&mut self, viewport: &Rectangle, operate: impl FnOnce(&mut dyn Operation)) {
        let is_own = |region: &Region| {
            region.viewport.position().distance(viewport.position()) < 1.0
                && region.viewport.size() == viewport.size()
        };
        let region = self.regions.iter().rposition(is_own).unwrap_or(0);

        let space = mem::replace(&mut self.current.space, self.regions[region].space);
        let known = self.current.widget.children.len();
        self.read(operate);
        self.current.space = space;

        let found = self.current.widget.children.drain(known..);
        self.regions[region].strays[usize::from(self.is_in_overlay)].extend(found);
    }

    pub fn into_window(self) -> WidgetNode {
        let Self { current, base, parts, mut regions, owners, .. } = self;
        let (mut window, mut overlays) = (current.widget, WidgetNode::new(Role::Group));
        if let Some(base) = base {
            overlays.children = mem::replace(&mut window.children, base);
        }

        for (layer, parent) in [&mut window, &mut overlays].into_iter().enumerate() {
            strays::remove_copies(
                parent,
                regions.iter_mut().flat_map(|it| it.strays.iter_mut().flatten()),
            );
            for region in regions.iter_mut().filter(|it| !it.strays[layer].is_empty()) {
                strays::place(parent, region.layout, mem::take(&mut region.strays[layer]));
            }
        }
        // A widget may report its overlay's content as its own, too.
        strays::remove_copies(&mut window, overlays.children.iter_mut());

        if !parts.is_empty() || !overlays.children.is_empty() {
            overlays::add(&mut window, &parts, mem::take(&mut overlays.children));
        }
        overlays.recycle();
        shape::window(window, &owners)
    }

    fn root(&self) -> &Frame {
        self.outer.first().unwrap_or(&self.current)
    }

    fn frame(&self, mut widget: WidgetNode, bounds: Rectangle) -> Frame {
        let mut space = self.current.space;
        space.locate(&mut widget, bounds);

        if let Some(transformation) = widget.transformation {
            // What is transformed is drawn as an overlay, which only the window clips.
            let window = self.root().space;
            space = Space {
                transformation: space.transformation * transformation,
                is_floating: true,
                ..window
            };
        }
        if widget.node.role == Role::Dialog
            && shape::is_bar(widget.bounds(), self.root().widget.bounds())
        {
            widget.node.role = Role::Group;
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
        self.outer.push(mem::replace(&mut self.current, frame));
    }

    fn leave(&mut self) {
        if let Some(parent) = self.outer.pop() {
            let finished = mem::replace(&mut self.current, parent);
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
            None => self.read(operate),
            Some(frame) => {
                self.enter(frame);
                self.read(operate);
                self.leave();
            }
        }
    }

    fn container(&mut self, id: Option<&Id>, bounds: Rectangle) {
        if mem::take(&mut self.current.awaits_container) {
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

        let (viewport, space) = (bounds + offset, frame.space);
        self.regions.push(Region {
            layout: Some(bounds),
            viewport,
            space,
            strays: Default::default(),
        });
        self.announced = own;
    }

    fn text(&mut self, id: Option<&Id>, bounds: Rectangle, text: &str) {
        let node = &mut self.subject(Role::Text, id, bounds).node;
        if node.name.is_empty() {
            text.clone_into(&mut node.name);
        }
    }

    fn text_input(&mut self, id: Option<&Id>, bounds: Rectangle, state: &mut dyn TextInput) {
        let widget = self.subject(Role::Textbox, id, bounds);
        if widget.node.value.is_none() {
            widget.node.value = Some(state.text().to_owned());
            widget.input_state = Some(std::ptr::from_ref(state).addr());
        }
    }

    fn focusable(&mut self, id: Option<&Id>, bounds: Rectangle, state: &mut dyn Focusable) {
        self.subject(Role::Custom, id, bounds).node.focused = state.is_focused();
    }

    fn custom(&mut self, _id: Option<&Id>, bounds: Rectangle, state: &mut dyn Any) {
        self.announced = None;

        if let Some(hello) = state.downcast_mut::<Hello>() {
            let Space { view, transformation, .. } = self.current.space;
            let bounds = view.unwrap_or(self.root().widget.place.layout);
            hello.0 = Some(Viewport {
                bounds,
                offset: transformation.translation(),
                cursor: self.cursor,
            });
        } else if let Some(widget) = state.downcast_mut::<Open>().and_then(|open| open.0.take()) {
            self.owners.extend(widget.owner);
            self.enter(self.frame(widget, bounds));
        } else if state.is::<Close>() {
            self.leave();
        } else if let Some(Overlay(parts)) = state.downcast_mut() {
            self.parts.append(parts);
            self.base.get_or_insert_with(|| mem::take(&mut self.current.widget.children));
        }
    }
}
