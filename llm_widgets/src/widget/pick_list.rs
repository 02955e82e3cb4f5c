//! Pick lists, which read as selects.
//!
//! ```
//! use llm_widgets::widget::{PickList, pick_list};
//!
//! let size: PickList<'_, _, _, _, &str> =
//!     pick_list(["S", "M"], Some("M"), |size| size).placeholder("Size");
//!
//! assert_eq!(
//!     size.as_llm_text(),
//!     r#"[PickList: "Size" (ID: "size", Placeholder: "Size", Value: "M", Options: "S", "M", Status: enabled)]"#,
//! );
//! ```

#[doc(no_inline)]
pub use iced_widget::pick_list::*;

use std::borrow::Borrow;
use std::rc::Rc;

use iced_core::widget::Tree;
use iced_core::{Length, Padding, Pixels, text};
use iced_widget::PickList as Native;
use iced_widget::overlay::menu;
use llm_schema::Role;

use crate::tree::Key;
use crate::tree::WidgetNode;
use crate::wrapper::{
    About, Menu, OverlayWrapper, Wrapper, conversions, delegate, forward, llm_methods,
};

/// A button that opens a menu of options. See [iced's](iced_widget::PickList).
pub struct PickList<'a, Item, L, V, Message, Theme = crate::Theme, Renderer = crate::Renderer>
where
    Item: ToString + PartialEq + Clone,
    L: Borrow<[Item]> + 'a,
    V: Borrow<Item> + 'a,
    Theme: Catalog,
    Renderer: text::Renderer,
{
    native: Native<'a, Item, L, V, Message, Theme, Renderer>,
    facts: Facts<Item>,
    about: About,
}

/// The options become text only when they are read.
struct Facts<Item> {
    options: Rc<[Item]>,
    selected: Option<Item>,
    placeholder: String,
    callback: &'static str,
}

/// Creates a [`PickList`] of `options` that shows the one that is `selected`.
#[track_caller]
pub fn pick_list<'a, Item, L, V, Message, Theme, Renderer>(
    options: L,
    selected: Option<V>,
    on_selected: impl Fn(Item) -> Message + 'a,
) -> PickList<'a, Item, L, V, Message, Theme, Renderer>
where
    Item: ToString + PartialEq + Clone + 'a,
    L: Borrow<[Item]> + 'a,
    V: Borrow<Item> + 'a,
    Message: Clone,
    Theme: Catalog,
    Renderer: text::Renderer,
{
    PickList::new(options, selected, on_selected)
}

impl<'a, Item, L, V, Message, Theme, Renderer> PickList<'a, Item, L, V, Message, Theme, Renderer>
where
    Item: ToString + PartialEq + Clone,
    L: Borrow<[Item]> + 'a,
    V: Borrow<Item> + 'a,
    Message: Clone,
    Theme: Catalog,
    Renderer: text::Renderer,
{
    /// Creates a list of `options` that shows the one that is `selected`.
    #[track_caller]
    pub fn new(options: L, selected: Option<V>, on_select: impl Fn(Item) -> Message + 'a) -> Self {
        Self {
            facts: Facts {
                options: options.borrow().into(),
                selected: selected.as_ref().map(V::borrow).cloned(),
                placeholder: String::new(),
                callback: std::any::type_name_of_val(&on_select),
            },
            native: Native::new(options, selected, on_select),
            about: About::here(),
        }
    }

    /// Sets what it shows while nothing is selected, which is also its name.
    pub fn placeholder(mut self, placeholder: impl Into<String>) -> Self {
        self.facts.placeholder = placeholder.into();
        self.native = self.native.placeholder(&self.facts.placeholder);
        self
    }

    forward! { iced_widget::PickList:
        fn width(width: impl Into<Length>);
        fn menu_height(menu_height: impl Into<Length>);
        fn padding[P: Into<Padding>](padding: P);
        fn text_size(size: impl Into<Pixels>);
        fn text_line_height(line_height: impl Into<text::LineHeight>);
        fn text_shaping(shaping: text::Shaping);
        fn font(font: impl Into<Renderer::Font>);
        fn handle(handle: Handle<Renderer::Font>);
        fn on_open(on_open: Message);
        fn on_close(on_close: Message);
        fn style(style: impl Fn(&Theme, Status) -> Style + 'a)
            where [<Theme as Catalog>::Class<'a>: From<StyleFn<'a, Theme>>];
        #[cfg(feature = "advanced")]
        fn class(class: impl Into<<Theme as Catalog>::Class<'a>>);
        fn menu_style(style: impl Fn(&Theme) -> menu::Style + 'a)
            where [<Theme as menu::Catalog>::Class<'a>: From<menu::StyleFn<'a, Theme>>];
        #[cfg(feature = "advanced")]
        fn menu_class(class: impl Into<<Theme as menu::Catalog>::Class<'a>>);
    }

    llm_methods!(id, llm_name, as_llm_text, into_element);
}

impl<Item: ToString> Facts<Item> {
    fn widget(&self) -> WidgetNode {
        let selected = self.selected.as_ref().map(Item::to_string);
        let mut widget = WidgetNode::new(Role::Select).holding(selected.unwrap_or_default());
        widget.node.options = self.options.iter().map(Item::to_string).collect();
        widget.place.types = [self.callback, std::any::type_name::<Item>()];
        widget.node.placeholder.clone_from(&self.placeholder);
        widget
    }
}

impl<Item> Default for Facts<Item> {
    fn default() -> Self {
        Self { options: Rc::default(), selected: None, placeholder: String::new(), callback: "" }
    }
}

impl<Item, L, V, Message, Theme, Renderer> Wrapper<Message, Theme, Renderer>
    for PickList<'_, Item, L, V, Message, Theme, Renderer>
where
    Item: ToString + PartialEq + Clone,
    L: Borrow<[Item]>,
    V: Borrow<Item>,
    Theme: Catalog,
    Renderer: text::Renderer,
{
    fn describe(&self) -> WidgetNode {
        self.facts.widget()
    }

    fn menu<'b>(&self, _: &Tree) -> Option<Menu<'b, Message, Theme, Renderer>>
    where
        Self: 'b,
    {
        // Whether the menu is open shows only once the native list has been asked for it.
        let (owner, options) = (Key::of(self), Rc::clone(&self.facts.options));
        Some(Box::new(move |overlay, row| {
            OverlayWrapper::menu(owner, options.iter().map(Item::to_string).collect())(overlay, row)
        }))
    }
}

delegate! {
    ['a, Item, L, V, Message, Theme, Renderer] PickList<'a, Item, L, V, Message, Theme, Renderer>
    where
        Item: ToString + PartialEq + Clone + 'a, L: Borrow<[Item]>, V: Borrow<Item>,
        Message: Clone + 'a, Theme: Catalog + 'a, Renderer: text::Renderer + 'a
}

conversions! {
    ['a, Item, L, V, Message, Theme, Renderer]
    PickList<'a, Item, L, V, Message, Theme, Renderer>, Native<'a, Item, L, V, Message, Theme, Renderer>
    where
        Item: ToString + PartialEq + Clone, L: Borrow<[Item]>, V: Borrow<Item>,
        Theme: Catalog, Renderer: text::Renderer
}
