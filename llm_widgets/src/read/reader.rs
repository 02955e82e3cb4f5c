//! The operation that walks the widgets.

use std::any::Any;
use std::mem;

use iced_core::widget::operation::{Focusable, Scrollable, TextInput};
use iced_core::widget::{Id, Operation, Tree};
use iced_core::{Layout, Rectangle, Size, Transformation, Vector, Widget, layout, mouse};
use llm_schema::{Role, Visibility};

use super::overlays::{self, Part};
use super::report::{Close, Hello, Open, Overlay, Viewport};
use super::space::Space;
use super::strays::{self, Stamp};
use super::{RowCache, Scroll, WidgetNode, shape};
use crate::tree::{Key, Row};

/// How deeply widgets may nest. Much of what is done with a screen recurses, or climbs to its root.
const DEEPEST: usize = 256;

/// Builds the tree of one window from what its widgets report.
pub(crate) struct Reader {
    /// The node that is being filled.
    current: Frame,
    /// Those that hold it, outermost first.
    outer: Vec<Frame>,
    announced: Option<Announced>,
    /// It is taken away wherever rows cannot be cached.
    cache: Option<RowCache>,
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

/// A widget whose content follows only if it traverses.
enum Announced {
    Container(Frame),
    /// A row that may be cached, with its id if it is a native container.
    Row {
        bounds: Rectangle,
        container: Option<Option<Id>>,
    },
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
    /// Whether it, or a frame around it, is shaped by what lies deep within it.
    looks_within: bool,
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
            current: Frame { widget, space, awaits_container: false, looks_within: false },
            outer: Vec::new(),
            announced: None,
            cache: None,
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

    /// Reads a widget that is on no screen, with a layout of its own.
    pub fn apart<Message, Theme, Renderer: iced_core::Renderer>(
        widget: &mut dyn Widget<Message, Theme, Renderer>,
        tree: &mut Tree,
        renderer: &Renderer,
    ) -> WidgetNode {
        const ROOM: Size = Size::new(4096.0, 4096.0);

        let node = widget.layout(tree, renderer, &layout::Limits::new(Size::ZERO, ROOM));
        let mut reader = Self::new(ROOM);

        widget.operate(tree, Layout::new(&node), renderer, &mut reader);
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

    /// As [`read`](Self::read), but leaves out the rows that are as `cache` knows them.
    pub fn read_changes(&mut self, cache: &mut RowCache, operate: impl FnOnce(&mut dyn Operation)) {
        self.cache = Some(mem::take(cache));
        self.read(operate);
        *cache = self.cache.take().unwrap_or_default();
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

        let mut is_rearranged = !owners.is_empty();
        for (layer, parent) in [&mut window, &mut overlays].into_iter().enumerate() {
            is_rearranged |= strays::remove_copies(
                parent,
                regions.iter_mut().flat_map(|it| it.strays.iter_mut().flatten()),
            );
            for region in regions.iter_mut().filter(|it| !it.strays[layer].is_empty()) {
                strays::place(parent, region.layout, mem::take(&mut region.strays[layer]));
            }
        }
        // A widget may report its overlay's content as its own, too.
        is_rearranged |= strays::remove_copies(&mut window, overlays.children.iter_mut());
        window.is_rearranged = is_rearranged;

        if !parts.is_empty() || !overlays.children.is_empty() {
            overlays::add(&mut window, &parts, mem::take(&mut overlays.children));
        }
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
        let looks_within = self.current.looks_within || shape::looks_within(&widget);
        Frame { widget, space, awaits_container, looks_within }
    }

    fn viewport(&self) -> Viewport {
        let Space { view, transformation, .. } = self.current.space;
        Viewport {
            bounds: view.unwrap_or(self.root().widget.place.layout),
            offset: transformation.translation(),
            cursor: self.cursor,
            is_row: false,
        }
    }

    /// Whether the next widget, which has these layout `bounds`, is a row that may be cached.
    fn is_cacheable(&self, bounds: Rectangle) -> bool {
        let Frame { widget, space, looks_within, .. } = &self.current;
        self.cache.is_some()
            && self.base.is_none()
            && !looks_within
            && shape::is_list(widget)
            && space.is_scrolled_away(bounds)
    }

    /// Reads the row that `operate` reports, or else notes that it is kept from the last screen.
    fn read_row(&mut self, bounds: Rectangle, operate: &mut dyn FnMut(&mut dyn Operation)) {
        let Some(mut cache) = self.cache.take() else { return self.read(operate) };
        let (index, is_kept) = cache.look_up(operate, self.viewport());
        let siblings = &mut self.current.widget.children;

        if !is_kept {
            let count = siblings.len();
            self.read(operate);
            if let [root] = &mut self.current.widget.children[count..] {
                root.row = Some(Row::Read(index));
            }
        } else if let Some(Row::Kept(rows)) = siblings.last_mut().and_then(|last| last.row.as_mut())
            && rows.end == index
            && cache.follows(index)
        {
            rows.end += 1;
        } else {
            let mut gap = WidgetNode::new(Role::Group);
            self.current.space.locate(&mut gap, bounds);
            gap.node.visibility = Visibility::ScrolledAway;
            gap.row = Some(Row::Kept(index..index + 1));
            siblings.push(gap);
        }
        self.cache = Some(cache);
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
            Some(Announced::Container(frame)) => {
                self.enter(frame);
                self.read(operate);
                self.leave();
            }
            Some(Announced::Row { bounds, container: None }) => self.read_row(bounds, operate),
            Some(Announced::Row { bounds, container: Some(id) }) => {
                self.read_row(bounds, &mut |operation| {
                    operation.container(id.as_ref(), bounds);
                    operation.traverse(operate);
                });
            }
        }
    }

    fn container(&mut self, id: Option<&Id>, bounds: Rectangle) {
        if mem::take(&mut self.current.awaits_container) {
            return;
        }

        self.announced = Some(if self.is_cacheable(bounds) {
            Announced::Row { bounds, container: Some(id.cloned()) }
        } else {
            let mut widget = WidgetNode::new(Role::Group);
            widget.identify(id);
            Announced::Container(self.frame(widget, bounds))
        });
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
        self.announced = own.map(Announced::Container);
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
        // A foreign operation around this one may keep a row's `traverse` to itself.
        let has_asked = matches!(self.announced.take(), Some(Announced::Row { .. }));

        if let Some(Hello(answer)) = state.downcast_mut() {
            let is_row = !has_asked && self.is_cacheable(bounds);
            self.announced = is_row.then_some(Announced::Row { bounds, container: None });
            *answer = Some(Viewport { is_row, ..self.viewport() });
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
