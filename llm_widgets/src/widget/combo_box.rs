//! Combo boxes, whose options are narrowed by typing.
//!
//! ```
//! use llm_widgets::widget::{ComboBox, combo_box};
//!
//! let cities = combo_box::State::new(vec!["Oslo", "Rome"]);
//! let city: ComboBox<'_, _, &str> = combo_box(&cities, "City", Some(&"Oslo"), |city| city);
//!
//! assert_eq!(
//!     city.as_llm_text(),
//!     r#"[ComboBox: "Oslo" (ID: "city", Placeholder: "City", Options: "Oslo", "Rome", Status: enabled)]"#,
//! );
//! ```

#[doc(no_inline)]
pub use iced_widget::combo_box::*;

use std::fmt::Display;
use std::rc::Rc;

use iced_core::widget::Tree;
use iced_core::widget::operation::TextInput as _;
use iced_core::{Layout, Length, Padding, Pixels, Widget, layout, text};
use iced_widget::ComboBox as Native;
use iced_widget::overlay::menu;
use iced_widget::text_input;
use llm_schema::Role;

use crate::tree::Key;
use crate::tree::WidgetNode;
use crate::wrapper::{
    About, Menu, OverlayWrapper, Wrapper, conversions, delegate, forward, llm_methods,
};

/// An input that searches a menu of options. See [iced's](iced_widget::ComboBox).
pub struct ComboBox<'a, Item, Message, Theme = crate::Theme, Renderer = crate::Renderer>
where
    Theme: Catalog,
    Renderer: text::Renderer,
{
    native: Native<'a, Item, Message, Theme, Renderer>,
    facts: Facts<'a, Item>,
    about: About,
}

struct Facts<'a, Item> {
    state: Option<&'a State<Item>>,
    selection: Option<Item>,
    placeholder: String,
    /// What its menu lists. A reader comes to the box, and fills this, before it comes to the menu.
    listed: Option<Rc<[String]>>,
}

/// Creates a [`ComboBox`] of the options in `state` that shows `selection`.
#[track_caller]
pub fn combo_box<'a, Item, Message, Theme, Renderer>(
    state: &'a State<Item>,
    placeholder: &str,
    selection: Option<&Item>,
    on_selected: impl Fn(Item) -> Message + 'static,
) -> ComboBox<'a, Item, Message, Theme, Renderer>
where
    Item: Display + Clone,
    Theme: Catalog + 'a,
    Renderer: text::Renderer,
{
    ComboBox::new(state, placeholder, selection, on_selected)
}

impl<'a, Item, Message, Theme, Renderer> ComboBox<'a, Item, Message, Theme, Renderer>
where
    Item: Display + Clone,
    Theme: Catalog,
    Renderer: text::Renderer,
{
    /// Creates a combo box of the options in `state` that shows `selection`.
    #[track_caller]
    pub fn new(
        state: &'a State<Item>,
        placeholder: &str,
        selection: Option<&Item>,
        on_selected: impl Fn(Item) -> Message + 'static,
    ) -> Self {
        Self {
            native: Native::new(state, placeholder, selection, on_selected),
            facts: Facts {
                state: Some(state),
                selection: selection.cloned(),
                placeholder: placeholder.into(),
                listed: None,
            },
            about: About::here(),
        }
    }

    forward! { iced_widget::ComboBox:
        fn on_input(on_input: impl Fn(String) -> Message + 'static);
        fn on_option_hovered(on_option_hovered: impl Fn(Item) -> Message + 'static);
        fn on_open(message: Message);
        fn on_close(message: Message);
        fn padding(padding: impl Into<Padding>);
        fn font(font: Renderer::Font);
        fn icon(icon: text_input::Icon<Renderer::Font>);
        fn size(size: impl Into<Pixels>);
        fn line_height(line_height: impl Into<text::LineHeight>);
        fn width(width: impl Into<Length>);
        fn menu_height(menu_height: impl Into<Length>);
        fn text_shaping(shaping: text::Shaping);
        fn input_style(style: impl Fn(&Theme, text_input::Status) -> text_input::Style + 'a)
            where [<Theme as text_input::Catalog>::Class<'a>: From<text_input::StyleFn<'a, Theme>>];
        #[cfg(feature = "advanced")]
        fn input_class(class: impl Into<<Theme as text_input::Catalog>::Class<'a>>);
        fn menu_style(style: impl Fn(&Theme) -> menu::Style + 'a)
            where [<Theme as menu::Catalog>::Class<'a>: From<menu::StyleFn<'a, Theme>>];
        #[cfg(feature = "advanced")]
        fn menu_class(class: impl Into<<Theme as menu::Catalog>::Class<'a>>);
    }

    llm_methods!(id, llm_name, as_llm_text, into_element);
}

/// The state of the input within a native combo box.
fn input<P: text::Paragraph + 'static>(tree: &mut Tree) -> &mut text_input::State<P> {
    tree.children[0].state.downcast_mut()
}

/// What has been typed into `state`, which keeps that private.
///
/// The live input cannot tell, as it gives its placeholder for its text while it is empty. So a
/// twin with no placeholder is laid out.
fn query<Item, Theme, Renderer>(state: &State<Item>, renderer: &Renderer) -> String
where
    Item: Display + Clone + 'static,
    Theme: Catalog,
    Renderer: text::Renderer,
{
    let twin: &mut dyn Widget<(), Theme, Renderer> = &mut Native::new(state, "", None, drop);
    let mut tree = Tree::new(&*twin);

    input::<Renderer::Paragraph>(&mut tree).focus();
    twin.layout(&mut tree, renderer, &layout::Limits::NONE);
    input::<Renderer::Paragraph>(&mut tree).text().to_owned()
}

/// The options that iced lists for `query`. It keeps that list private, so this follows its rule:
/// each run of ASCII letters and digits in the query occurs among those of the option.
fn matches(options: &[String], query: &str) -> Rc<[String]> {
    let is_ignored = |c: char| !c.is_ascii_alphanumeric();
    let query = query.to_lowercase();
    let is_match = |option: &&String| {
        let letters = option.replace(is_ignored, "").to_lowercase();
        query.split(is_ignored).all(|run| letters.contains(run))
    };

    options.iter().filter(is_match).cloned().collect()
}

impl<Item: Display + Clone> Facts<'_, Item> {
    fn widget(&self) -> WidgetNode {
        let selection = self.selection.as_ref().map(Item::to_string);
        let mut widget = WidgetNode::new(Role::Combobox).holding(selection.unwrap_or_default());
        let options = self.state.map(State::options).unwrap_or_default();
        widget.node.options = options.iter().map(Item::to_string).collect();
        widget.node.placeholder.clone_from(&self.placeholder);
        widget
    }
}

impl<Item> Default for Facts<'_, Item> {
    fn default() -> Self {
        Self { state: None, selection: None, placeholder: String::new(), listed: None }
    }
}

impl<Item, Message, Theme, Renderer> Wrapper<Message, Theme, Renderer>
    for ComboBox<'_, Item, Message, Theme, Renderer>
where
    Item: Display + Clone + 'static,
    Theme: Catalog,
    Renderer: text::Renderer,
{
    fn describe(&self) -> WidgetNode {
        self.facts.widget()
    }

    fn inspect(
        &mut self,
        widget: &mut WidgetNode,
        tree: &mut Tree,
        _: Layout<'_>,
        renderer: &Renderer,
    ) {
        widget.node.focused = input::<Renderer::Paragraph>(tree).is_focused();

        if let Some(state) = self.facts.state.filter(|_| widget.node.focused) {
            let query = query::<_, Theme, _>(state, renderer);
            self.facts.listed = Some(matches(&widget.node.options, &query));
            widget.node.value = Some(query);
        }
    }

    fn menu<'b>(&self, _: &Tree) -> Option<Menu<'b, Message, Theme, Renderer>>
    where
        Self: 'b,
    {
        Some(OverlayWrapper::menu(Key::of(self), self.facts.listed.clone()?))
    }
}

delegate! {
    ['a, Item, Message, Theme, Renderer] ComboBox<'a, Item, Message, Theme, Renderer>
    where Item: Display + Clone + 'static, Message: Clone, Theme: Catalog, Renderer: text::Renderer
}

conversions! {
    ['a, Item, Message, Theme, Renderer]
    ComboBox<'a, Item, Message, Theme, Renderer>, Native<'a, Item, Message, Theme, Renderer>
    where Theme: Catalog, Renderer: text::Renderer
}
