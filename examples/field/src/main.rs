//! Small apps, each with the mechanism of a bug that users of an iced app reported.
//!
//! `field NAME` runs the mended app, and `BUG=1 field NAME` the faulty one.
use iced::application::{BootFn, UpdateFn, ViewFn};
use iced::widget::*;
use iced::widget::{column, row};
use iced::{Element, Fill, Task};

macro_rules! cases {
    ($($name:ident)*) => {
        $(mod $name;)*

        fn main() -> iced::Result {
            match std::env::args().nth(1).as_deref() {
                $(Some(stringify!($name)) => $name::run(),)*
                _ => panic!("name one of: {}", stringify!($($name)*)),
            }
        }
    };
}

cases! {
    below_window
    doubled_count
    filtered_index
    late_load
    leaky_menu
    long_path
    lost_setting
    narrow_pick_list
    silent_open
    stolen_focus
    stuck_status
    thin_slider
    undo_after_revert
}

fn bug() -> bool {
    std::env::var_os("BUG").is_some()
}

async fn after<T>(milliseconds: u64, value: T) -> T {
    tokio::time::sleep(std::time::Duration::from_millis(milliseconds)).await;
    value
}

fn show<State: 'static, Message: Send + std::fmt::Debug + 'static>(
    boot: impl BootFn<State, Message> + 'static,
    update: impl UpdateFn<State, Message> + 'static,
    view: impl for<'a> ViewFn<'a, State, Message, iced::Theme, iced::Renderer> + 'static,
) -> iced::Result {
    iced::application(boot, update, view)
        .default_font(iced::Font::with_name("Fira Sans"))
        .window_size((640, 480))
        .run()
}
