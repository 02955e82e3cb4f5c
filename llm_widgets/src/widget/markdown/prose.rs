//! The items that hold text, laid out as iced lays them out.

use iced_core::{Element, Font, Length, Pixels, padding, text};
use iced_widget::markdown::{Catalog, HeadingLevel, Settings, Text, Uri};
use iced_widget::scrollable::{Direction, Scrollbar};
use iced_widget::{column, container};

use crate::widget::{Scrollable, rich_text};

/// Shows a paragraph.
pub fn paragraph<'a, Message, Theme, Renderer>(
    settings: Settings,
    text: &Text,
    on_link_click: impl Fn(Uri) -> Message + 'a,
) -> Element<'a, Message, Theme, Renderer>
where
    Message: 'a,
    Theme: Catalog + 'a,
    Renderer: text::Renderer<Font = Font> + 'a,
{
    rich_text(text.spans(settings.style))
        .size(settings.text_size)
        .on_link_click(on_link_click)
        .into()
}

/// Shows a heading, which is at `index` among its siblings.
pub fn heading<'a, Message, Theme, Renderer>(
    settings: Settings,
    level: &'a HeadingLevel,
    text: &'a Text,
    index: usize,
    on_link_click: impl Fn(Uri) -> Message + 'a,
) -> Element<'a, Message, Theme, Renderer>
where
    Message: 'a,
    Theme: Catalog + 'a,
    Renderer: text::Renderer<Font = Font> + 'a,
{
    let text_size = match level {
        HeadingLevel::H1 => settings.h1_size,
        HeadingLevel::H2 => settings.h2_size,
        HeadingLevel::H3 => settings.h3_size,
        HeadingLevel::H4 => settings.h4_size,
        HeadingLevel::H5 => settings.h5_size,
        HeadingLevel::H6 => settings.h6_size,
    };
    let gap = if index == 0 { Pixels::ZERO } else { settings.text_size / 2.0 };

    container(paragraph(Settings { text_size, ..settings }, text, on_link_click))
        .padding(padding::top(gap))
        .into()
}

/// Shows a block of code, which scrolls sideways.
pub fn code_block<'a, Message, Theme, Renderer>(
    settings: Settings,
    lines: &'a [Text],
    on_link_click: impl Fn(Uri) -> Message + Clone + 'a,
) -> Element<'a, Message, Theme, Renderer>
where
    Message: 'a,
    Theme: Catalog + 'a,
    Renderer: text::Renderer<Font = Font> + 'a,
{
    let Settings { code_size: size, style, .. } = settings;
    let line = |line: &Text| {
        let line = rich_text(line.spans(style)).font(style.code_block_font).size(size);
        line.on_link_click(on_link_click.clone()).into()
    };

    let code = container(column(lines.iter().map(line))).padding(size);
    let bar = Scrollbar::new().width(size / 2).scroller_width(size / 2);
    let region = Scrollable::with_direction(code, Direction::Horizontal(bar)).llm_name("Code");

    container(region).width(Length::Fill).padding(size / 4).class(Theme::code_block()).into()
}

/// Stands in for an image, with the text that describes it.
pub(super) fn alt_text<'a, Message, Theme, Renderer>(
    settings: Settings,
    alt: &Text,
    on_link_click: impl Fn(Uri) -> Message + 'a,
) -> Element<'a, Message, Theme, Renderer>
where
    Message: 'a,
    Theme: Catalog + 'a,
    Renderer: text::Renderer<Font = Font> + 'a,
{
    let text = rich_text(alt.spans(settings.style)).on_link_click(on_link_click);
    container(text).padding(settings.spacing.0).class(Theme::code_block()).into()
}
