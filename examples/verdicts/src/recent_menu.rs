//! A menu whose entry has the same words as a text that lies partly under it.
use crate::{column, *};

const PATH: &str = "~/work/shop/notes.txt";

pub fn run() -> iced::Result {
    show(|| 0, |opened: &mut u32, _: ()| *opened += 1, view)
}

fn view(opened: &u32) -> Element<'_, ()> {
    let document = column![text(PATH).width(Fill), text!("Opened {opened} times")]
        .padding([10, 140])
        .spacing(40);
    let entry = button(PATH).width(200).height(36).style(button::text).on_press(());
    stack![
        document.height(Fill),
        opaque(container(entry).padding(4).style(container::bordered_box))
    ]
    .into()
}
