//! The sidebar's context menu looks its entry up one place too far, so a right-click on the last one panics.
use crate::{column, *};

const PLACES: [&str; 4] = ["Home", "Documents", "Pictures", "Network"];

#[derive(Default)]
struct State {
    open: usize,
    menu: Option<usize>,
}

#[derive(Debug, Clone)]
enum Message {
    Open(usize),
    Menu(Option<usize>),
}

pub fn run() -> iced::Result {
    show(State::default, update, view)
}

fn update(state: &mut State, message: Message) {
    match message {
        Message::Open(open) => *state = State { open, menu: None },
        Message::Menu(menu) => state.menu = menu,
    }
}

fn view(state: &State) -> Element<'_, Message> {
    let places = PLACES.into_iter().enumerate().map(|(index, name)| {
        let style = if index == state.open { button::primary } else { button::text };
        let place = button(name).width(Fill).height(32).style(style).on_press(Message::Open(index));
        mouse_area(place).on_right_press(Message::Menu(Some(index))).into()
    });
    let page = row![column(places).width(140), text!("{} is empty", PLACES[state.open])].spacing(24);
    let menu = state.menu.map(|index| {
        // The menu hangs from the top of the next row.
        let tops: Vec<_> = (0..PLACES.len()).map(|row| row as f32 * 32.0).collect();
        let y = if bug() { tops[index + 1] } else { tops[index] + 32.0 };
        let entry = button(text!("Open {}", PLACES[index])).style(button::text).on_press(Message::Open(index));
        let menu = opaque(container(entry).padding(4).style(container::bordered_box));
        opaque(mouse_area(pin(menu).x(40).y(y)).on_press(Message::Menu(None)))
    });
    container(stack![page.width(Fill).height(Fill), menu]).padding(16).into()
}
