//! A page with Pay at its foot, and a solid bar that stops no click. With the bug, the bar hides Pay.
use crate::{column, *};

pub fn run() -> iced::Result {
    show(|| false, |is_paid: &mut bool, _: ()| *is_paid = true, view)
}

fn view(is_paid: &bool) -> Element<'_, ()> {
    let room = space().height(if bug() { 0 } else { 80 });
    let form = page(column![
        is_paid.then(|| text("Paid")),
        space().height(Fill),
        button("Pay").on_press(()),
        room
    ]);
    let bar = container(text("1 ticket")).padding(24).width(Fill).style(container::dark);
    stack![container(form).width(Fill), container(bar).align_bottom(Fill)].into()
}
