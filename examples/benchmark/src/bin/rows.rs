//! The app on which speed is measured. Its argument is the count of rows, which is 20 by default.

seeded::rows_view!(view, iced::widget);

fn main() -> iced::Result {
    let count = std::env::args().nth(1).map_or(20, |it| it.parse().expect("a count of rows"));
    iced::application(move || vec![(false, 0); count], seeded::rows::update, view).run()
}
