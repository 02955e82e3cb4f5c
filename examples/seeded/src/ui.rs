//! Views that stay sound whatever text they are given.

use iced::widget::text::{IntoFragment, Wrapping};
use iced::widget::{
    Button, Text, TextInput, button, center, column, container, opaque, scrollable, stack, text,
    text_input, tooltip,
};
use iced::{Color, Element, Fill, Size, Theme, window};

/// A window that cannot shrink below what the screens need.
pub fn window() -> window::Settings {
    let size = Size::new(820.0, 600.0);
    window::Settings { size, min_size: Some(size), ..window::Settings::default() }
}

/// Text that takes the free width and wraps, even within a word.
pub fn prose<'a>(content: impl IntoFragment<'a>) -> Text<'a> {
    text(content).width(Fill).wrapping(Wrapping::WordOrGlyph)
}

/// What is wrong with a form, in a red that reads on light and dark themes.
pub fn problem<'a>(content: impl IntoFragment<'a>) -> Text<'a> {
    prose(content).style(|theme: &Theme| {
        let is_dark = theme.extended_palette().is_dark;
        let color = if is_dark { iced::color!(0xffb4ab) } else { iced::color!(0xa01818) };
        text::Style { color: Some(color) }
    })
}

/// A text input whose placeholder has more contrast than iced's default gives it.
pub fn input<'a, M: Clone + 'a>(
    placeholder: &str,
    value: &str,
    on_input: impl Fn(String) -> M + 'a,
) -> TextInput<'a, M> {
    text_input(placeholder, value).on_input(on_input).style(|theme: &Theme, status| {
        let placeholder = theme.palette().text.scale_alpha(0.8);
        text_input::Style { placeholder, ..text_input::default(theme, status) }
    })
}

/// A text input under its label.
pub fn field<'a, M: Clone + 'a>(
    label: &'a str,
    value: &str,
    on_input: impl Fn(String) -> M + 'a,
) -> Element<'a, M> {
    column![text(label).size(14), input(label, value, on_input)].spacing(4).into()
}

/// A tab, which stays enabled while it is selected.
pub fn tab<'a, M: Clone + 'a>(label: &'a str, is_selected: bool, on_press: M) -> Button<'a, M> {
    button(label).style(if is_selected { button::primary } else { button::text }).on_press(on_press)
}

/// Names an icon with a tooltip.
pub fn tip<'a, M: 'a>(icon: impl Into<Element<'a, M>>, name: &'a str) -> Element<'a, M> {
    let name = container(text(name).size(14)).padding(6).style(container::bordered_box);
    tooltip(icon, name, tooltip::Position::Bottom).into()
}

/// Scrolls `content`, with the bar beside it rather than over it.
pub fn scrolled<'a, M: 'a>(content: impl Into<Element<'a, M>>) -> Element<'a, M> {
    scrollable(content).spacing(8).width(Fill).height(Fill).into()
}

/// A dialog in the middle of a dimmed backdrop. By itself it stops no clicks.
pub fn backdrop<'a, M: 'a>(dialog: impl Into<Element<'a, M>>) -> Element<'a, M> {
    let card = container(dialog).width(420).padding(20).style(container::bordered_box);
    center(card).style(|_| container::background(Color::BLACK.scale_alpha(0.6))).into()
}

/// Lays `dialog`, if there is one, over `page` and keeps the pointer from the page.
pub fn modal<'a, M: 'a>(
    page: impl Into<Element<'a, M>>,
    dialog: Option<Element<'a, M>>,
) -> Element<'a, M> {
    stack![page.into(), dialog.map(|dialog| opaque(backdrop(dialog)))].into()
}
