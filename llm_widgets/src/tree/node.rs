use std::ops::{Deref, DerefMut, Range};

use iced_core::widget::Id;
use iced_core::{Color, Layout, Rectangle, Size, Transformation, Vector};
use llm_schema::{Node, Rect, Role, Target};

use super::{Item, Original};

/// The least opacity at which a text can be seen.
pub(crate) const FAINTEST: f32 = 0.05;

/// Tells one wrapper from the others, until the view is built again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Key(usize);

/// A widget as the reader finds it. It is a box, as it is moved many times on its way into the tree.
#[derive(Debug)]
pub(crate) struct WidgetNode(Box<WidgetData>);

/// What a [`WidgetNode`] holds: a [`Node`] in the making, with its children.
#[derive(Debug, Default)]
pub(crate) struct WidgetData {
    pub node: Node,
    pub place: Place,
    pub children: Vec<WidgetNode>,
    /// The wrapper that reported it.
    pub key: Option<Key>,
    /// For a menu, the wrapper that opened it.
    pub owner: Option<Key>,
    /// What a click sends, as `Debug` writes it.
    pub message: Option<String>,
    /// The name of its wrapper's message type.
    pub message_type: &'static str,
    /// The value behind a mask.
    pub concealed: Option<String>,
    /// Its text has no colour at all.
    pub is_transparent: bool,
    /// The pointer is over it.
    pub is_hovered: bool,
    /// It is drawn over the whole view, as a part of an overlay.
    pub is_overlay: bool,
    /// It is laid out with the view, and yet drawn as an overlay.
    pub is_floating: bool,
    /// It is known only from what was drawn.
    pub is_painted: bool,
    /// Only its message can tell whether it is one of a row of tabs.
    pub may_be_tab: bool,
    /// It was asked for its message.
    pub is_asked: bool,
    /// For a window, whether widgets may have been moved or marked after their rows were read.
    pub is_rearranged: bool,
    pub row: Option<Row>,
    /// For an input that has no wrapper, the address of its state.
    pub input_state: Option<usize>,
    /// How its text was drawn.
    pub pen: Option<Pen>,
    /// The item of a list for which it was built.
    pub item: Option<Item>,
    /// Regions, in layout coordinates, into which its children are sorted: cells, or a title bar.
    pub parts: Vec<Rectangle>,
    /// For a table, how many of its parts make a row.
    pub columns: usize,
    /// How its content is moved from where the layout has it, before it is drawn.
    pub transformation: Option<Transformation>,
    /// The layout bounds of the outermost container that holds nothing else.
    pub slot: Rectangle,
}

/// What a node is to the [`RowCache`](crate::read::RowCache), which numbers its rows.
#[derive(Debug)]
pub(crate) enum Row {
    /// The root of this row, which has been read anew.
    Read(usize),
    /// It only stands for these rows, which are as on the last screen.
    Kept(Range<usize>),
}

/// What a host needs to know of a node, beyond what it shows to drivers.
#[derive(Debug, Clone, Default)]
pub(crate) struct Place {
    /// Its bounds as its widget knows them, before scrolling.
    pub layout: Rectangle,
    /// The part of it that is in view.
    pub visible: Option<Rectangle>,
    pub scroll: Option<Scroll>,
    /// For a window, which one it is.
    pub window: Option<iced_core::window::Id>,
    /// Whether it keeps clicks from whatever lies under it.
    pub blocks: bool,
    /// Whether a solid fill is drawn over all its text.
    pub is_painted_over: bool,
    /// The words of its text that can be read, if some are cut away.
    pub legible: Option<String>,
    /// Its node before pieces of secrets were masked in it, if any were.
    pub unmasked: Option<Box<Node>>,
    /// The layer in which its text is drawn.
    pub layer: Option<u16>,
    /// The fill over its text, if that is dark enough to be the backdrop of a dialog.
    pub backdrop: Option<Rectangle>,
    /// Whether it is an overlay that takes clicks, as a menu is.
    pub is_popup: bool,
    /// Whether it takes the wheel, although its role does not say so.
    pub takes_wheel: bool,
    /// Where a drag picks it up, from its corner, if not just anywhere.
    pub grip: Option<Vector>,
    /// Whether it is one of the children of a list.
    pub is_item: bool,
    /// Whether a wrapper reported it, which can tell whether the pointer reaches it.
    pub is_wrapped: bool,
    /// For an option, whether its menu lists all of them, evenly, without telling how far it has
    /// scrolled.
    pub is_listed: bool,
    /// For a slider, whether it runs upwards.
    pub is_vertical: bool,
    /// The id that its author gave it.
    pub id: String,
    /// What a click sends, if it was asked.
    pub message: String,
    /// What its message or its file says that it is for, in words.
    pub purpose: String,
    /// The names of the types of its callback and of its options, which may say what it is for.
    pub types: [&'static str; 2],
    /// For a control with several texts in it, the one that a person would call it by.
    pub title: String,
    /// For a control, the file of the picture in it, or its foreign icon as the font calls it that
    /// it is drawn in.
    pub picture: String,
    /// For a picture, whether the pointer becomes a hand over it.
    pub takes_clicks: bool,
    /// What ids take for its name, if a part of that name changes.
    pub stem: Option<String>,
    /// How its node read before it was renamed, if it was.
    pub original: Option<Box<Original>>,
}

/// How a text was drawn.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pen {
    pub color: Color,
    pub is_bold: bool,
    pub layer: usize,
}

/// How far a region has scrolled, and how far it can.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Scroll {
    pub offset: Vector,
    pub limit: Vector,
}

impl Key {
    pub fn of<W>(wrapper: &W) -> Self {
        Self(std::ptr::from_ref(wrapper).addr())
    }
}

impl WidgetNode {
    pub fn new(role: Role) -> Self {
        let mut widget = Self(Box::default());
        widget.node.role = role;
        widget
    }

    /// An image, which goes by `name` for want of a tooltip, although it does not show that text.
    #[cfg(any(feature = "image-without-codecs", feature = "qr_code", feature = "svg"))]
    pub fn picture(name: impl Into<String>) -> Self {
        let mut picture = Self::new(Role::Image);
        picture.place.purpose = name.into();
        picture
    }

    /// Places a node that no widget reports, in layout coordinates.
    pub fn at(mut self, layout: Rectangle) -> Self {
        self.place.layout = layout;
        self
    }

    pub fn named(mut self, name: &str) -> Self {
        name.clone_into(&mut self.node.name);
        self
    }

    pub fn enabled(mut self, is_enabled: bool) -> Self {
        self.node.disabled = !is_enabled;
        self
    }

    /// Notes the name of the type of its callback.
    pub fn calling(mut self, callback: &'static str) -> Self {
        self.place.types[0] = callback;
        self
    }

    pub fn holding(mut self, value: impl Into<String>) -> Self {
        self.node.value = Some(value.into());
        self
    }

    pub fn concealing(mut self, value: &str) -> Self {
        self.node.secure = true;
        self.concealed = Some(value.to_owned());
        // A fixed mask does not give away the length.
        self.holding(if value.is_empty() { "" } else { "••••" })
    }

    /// The open menu of `owner`, whose `options` share the height of `list` evenly.
    pub fn menu(owner: Key, options: &[String], list: Rectangle) -> Self {
        let height = list.height / options.len() as f32;
        let option = |(index, name): (usize, &String)| {
            let mut option = Self::new(Role::Option).named(name);
            let position = list.position() + Vector::new(0.0, height * index as f32);
            option.place.layout = Rectangle::new(position, Size::new(list.width, height));
            option.place.is_listed = true;
            option
        };

        let mut menu = Self::new(Role::Menu);
        menu.children = options.iter().enumerate().map(option).collect();
        menu.owner = Some(owner);
        menu.place.blocks = true;
        menu
    }

    /// Adds a child that is no widget of its own, and so was built by the same line.
    pub fn adopt(&mut self, mut child: Self) {
        child.node.source.clone_from(&self.node.source);
        child.item = self.item;
        self.children.push(child);
    }

    /// Makes each child of `layout` one of its parts.
    pub fn divide(&mut self, layout: Layout<'_>) {
        self.parts = layout.children().map(|part| part.bounds()).collect();
    }

    /// Takes the author's id, if it has a name. iced gives that out only through `Debug`.
    pub fn identify(&mut self, id: Option<&Id>) {
        let Some(debug) = id.map(|id| format!("{id:?}")) else {
            return;
        };
        if let Some((_, rest)) = debug.split_once('"') {
            let words = rest.split(|c| !Target::is_id_char(c)).filter(|word| !word.is_empty());
            self.node.id = words.collect::<Vec<_>>().join("-");
        }
    }

    /// Its bounds in the window.
    pub fn bounds(&self) -> Rectangle {
        rectangle(self.node.bounds)
    }

    pub fn set_bounds(&mut self, bounds: Rectangle) {
        self.node.bounds = rect(bounds);
    }

    /// Calls `visit` on this node and then on all within it, in reading order.
    pub fn visit(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        for child in &mut self.children {
            child.visit(visit);
        }
    }

    /// The first of this node and those within it that `accept` takes.
    pub fn find(&self, accept: &impl Fn(&Self) -> bool) -> Option<&Self> {
        Some(self)
            .filter(|widget| accept(widget))
            .or_else(|| self.children.iter().find_map(|child| child.find(accept)))
    }
}

impl Deref for WidgetNode {
    type Target = WidgetData;

    fn deref(&self) -> &WidgetData {
        &self.0
    }
}

impl DerefMut for WidgetNode {
    fn deref_mut(&mut self) -> &mut WidgetData {
        &mut self.0
    }
}

pub(crate) fn rectangle(Rect { x, y, width, height }: Rect) -> Rectangle {
    Rectangle { x, y, width, height }
}

/// A layout can be infinite, which JSON cannot say.
pub(crate) fn rect(Rectangle { x, y, width, height }: Rectangle) -> Rect {
    let [x, y, width, height] = [x, y, width, height].map(|n| if n.is_finite() { n } else { 0.0 });
    Rect { x, y, width, height }
}
