//! A list item's preview is cut at a byte, which may lie within a letter.
use crate::{column, *};

pub fn run() -> iced::Result {
    show(text_editor::Content::new, text_editor::Content::perform, view, |_| Subscription::none())
}

fn preview(line: &str) -> Option<String> {
    let item = line.strip_prefix("=> ")?;
    let end = if bug() { item.len().min(9) } else { item.floor_char_boundary(9) };
    Some(format!("Item: {}", &item[..end]))
}

fn view(content: &text_editor::Content) -> Element<'_, text_editor::Action> {
    let editor = text_editor(content).placeholder("Notes").on_action(|action| action).height(200);
    let items = content
        .text()
        .lines()
        .filter_map(preview)
        .map(|item| label(item).into())
        .collect::<Vec<_>>();
    page(column![editor.wrapping(text::Wrapping::WordOrGlyph), column(items)])
}
