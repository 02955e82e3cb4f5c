//! The screen on which speed is measured: rows of a checkbox and a button, in a scrollable.

/// Whether each row is checked, and how often it was counted.
pub type Rows = Vec<(bool, u32)>;

/// What the controls of a row send.
#[derive(Debug, Clone)]
pub enum Message {
    /// Its checkbox.
    Toggle(usize, bool),
    /// Its button.
    Count(usize),
}

/// Changes one row.
pub fn update(rows: &mut Rows, message: Message) {
    match message {
        Message::Toggle(index, is_checked) => rows[index].0 = is_checked,
        Message::Count(index) => rows[index].1 += 1,
    }
}

/// Defines the view `$name`, from the widgets in the module `$widget`.
#[macro_export]
macro_rules! rows_view {
    ($name:ident, $($widget:ident)::+) => {
        fn $name(rows: &$crate::rows::Rows) -> iced::Element<'_, $crate::rows::Message> {
            use $crate::rows::Message;
            use $($widget)::+::{button, checkbox, column, row, scrollable};

            let rows = rows.iter().enumerate().map(|(index, &(is_checked, count))| {
                let toggle = checkbox(is_checked)
                    .label(format!("Row {index}, counted {count} times"))
                    .on_toggle(move |on| Message::Toggle(index, on))
                    .width(iced::Fill);
                row![toggle, button("Count").on_press(Message::Count(index))].into()
            });
            scrollable(column(rows).spacing(4).padding(12)).into()
        }
    };
}
