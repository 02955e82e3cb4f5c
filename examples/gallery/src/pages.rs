//! The pages. Each takes its widgets from `super::widget`, which is either set of widgets.

mod button;
mod checkbox;
mod combo_box;
mod pick_list;
mod progress_bar;
mod radio;
mod slider;
mod text;
mod text_editor;
mod text_input;
mod toggler;

use super::widget;
use crate::page::Entry;

pub const ALL: &[Entry] = &[
    Entry::of::<text::Styles>("text"),
    Entry::of::<button::Cart>("button"),
    Entry::of::<text_input::Login>("text_input"),
    Entry::of::<text_editor::Notes>("text_editor"),
    Entry::of::<checkbox::Shopping>("checkbox"),
    Entry::of::<toggler::Network>("toggler"),
    Entry::of::<radio::Order>("radio"),
    Entry::of::<slider::Mixer>("slider"),
    Entry::of::<pick_list::Delivery>("pick_list"),
    Entry::of::<combo_box::Trip>("combo_box"),
    Entry::of::<progress_bar::Download>("progress_bar"),
];
