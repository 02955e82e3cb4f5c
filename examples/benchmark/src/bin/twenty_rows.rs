//! The screen on which speed is measured: twenty rows of a checkbox and a button, in a scrollable.

use iced::widget::{button, checkbox, column, row, scrollable};
use iced::{Element, Fill};

type Rows = [(bool, u32); 20];

#[derive(Debug, Clone)]
enum Message {
    Toggle(usize, bool),
    Count(usize),
}

fn main() -> iced::Result {
    iced::run(update, view)
}

fn update(rows: &mut Rows, message: Message) {
    match message {
        Message::Toggle(index, is_checked) => rows[index].0 = is_checked,
        Message::Count(index) => rows[index].1 += 1,
    }
}

fn view(rows: &Rows) -> Element<'_, Message> {
    let rows = rows.iter().enumerate().map(|(index, &(is_checked, count))| {
        let label = format!("Row {index}, counted {count} times");
        let toggle =
            checkbox(is_checked).label(label).on_toggle(move |on| Message::Toggle(index, on));

        row![toggle.width(Fill), button("Count").on_press(Message::Count(index))].into()
    });

    scrollable(column(rows).spacing(4).padding(12)).into()
}
