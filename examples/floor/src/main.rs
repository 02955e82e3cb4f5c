//! Prints, for the count of rows that it is given, the microseconds of stock iced's `view` and
//! layout, of the wrappers', and of a click in `iced_test`'s emulator.

use std::time::{Duration, Instant};

use iced::futures::StreamExt;
use iced::futures::channel::mpsc;
use iced::futures::executor::block_on;
use iced::{Element, Font, Pixels, Point, Size, mouse};
use iced_test::core::renderer::Headless;
use iced_test::emulator::{Emulator, Event, Mode};
use iced_test::instruction::{Instruction, Interaction, Mouse, Target};
use iced_test::runtime::user_interface::{Cache, UserInterface};
use seeded::rows::{self, Message, Rows};

seeded::rows_view!(stock, iced::native::widget);
seeded::rows_view!(wrapped, iced::widget);

const WINDOW: Size = Size::new(1024.0, 768.0);
const FONT: Font = Font::with_name("Fira Sans");

fn main() {
    assert!(!iced::is_driven(), "build this package alone, or `remote` is on");
    let count = std::env::args().nth(1).and_then(|it| it.parse().ok()).expect("a count of rows");
    let rows = vec![(false, 0); count];

    time([build(stock, &rows), build(wrapped, &rows)]);
    // Apart, as whatever comes right after a click in the emulator takes up to twice as long.
    time([click(count)]);
}

/// Prints the median time of each work. They take turns, so that a busy moment slows them alike.
fn time<const N: usize>(mut works: [impl FnMut(); N]) {
    let mut times = [const { Vec::new() }; N];

    let started = Instant::now();
    while started.elapsed() < Duration::from_millis(500) || times[0].len() < 7 {
        for (work, times) in works.iter_mut().zip(&mut times) {
            work();
            let started = Instant::now();
            work();
            times.push(started.elapsed());
        }
    }
    for mut times in times {
        times.sort();
        println!("{}", times[times.len() / 2].as_secs_f64() * 1e6);
    }
}

fn build(view: fn(&Rows) -> Element<'_, Message>, rows: &Rows) -> impl FnMut() {
    let renderer = <iced::Renderer as Headless>::new(FONT, Pixels(16.0), Some("tiny-skia"));
    let (mut renderer, mut cache) = (block_on(renderer).expect("tiny-skia is on"), Cache::new());

    move || {
        let kept = std::mem::take(&mut cache);
        cache = UserInterface::build(view(rows), WINDOW, kept, &mut renderer).into_cache();
    }
}

fn click(count: usize) -> impl FnMut() {
    let boot = move || vec![(false, 0); count];
    let program = iced::native::application(boot, rows::update, stock).default_font(FONT);
    let (sender, mut events) = mpsc::channel(100);
    let mut emulator = Emulator::new(sender, &program, Mode::Immediate, WINDOW);

    move || {
        while let Some(Event::Action(action)) = block_on(events.next()) {
            emulator.perform(&program, action);
        }
        let (button, target) = (mouse::Button::Left, Some(Target::Point(Point::new(20.0, 20.0))));
        emulator.run(
            &program,
            Instruction::Interact(Interaction::Mouse(Mouse::Click { button, target })),
        );
    }
}
