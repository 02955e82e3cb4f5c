//! The pages. Each takes its widgets from `super::widget`, which is either set of widgets.

mod as_llm_text;
mod button;
mod canvas;
mod checkbox;
mod combo_box;
mod component;
mod custom;
mod float;
mod grid;
mod hover;
mod image;
mod keyed;
mod lazy;
mod many_rows;
mod markdown;
mod modal;
mod mouse_area;
mod overlay;
mod pane_grid;
mod pick_list;
mod progress_bar;
mod radio;
mod rich_text;
mod scrollable;
mod slider;
mod table;
mod text;
mod text_editor;
mod text_input;
mod toggler;
mod tooltip;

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
    Entry::of::<as_llm_text::Specimens>("as_llm_text"),
    Entry::of::<scrollable::Shelves>("scrollable"),
    Entry::of::<mouse_area::Pad>("mouse_area"),
    Entry::of::<tooltip::Toolbar>("tooltip"),
    Entry::of::<image::Pictures>("image"),
    Entry::of::<canvas::Board>("canvas"),
    Entry::of::<table::Pantry>("table"),
    Entry::of::<grid::Menu>("grid"),
    Entry::of::<pane_grid::Workbench>("pane_grid"),
    Entry::of::<float::Stickers>("float"),
    Entry::of::<modal::Account>("modal"),
    Entry::of::<hover::Snippet>("hover"),
    Entry::of::<lazy::Tally>("lazy"),
    Entry::of::<keyed::Basket>("keyed"),
    Entry::of::<many_rows::Ledger>("many_rows"),
    Entry::of::<rich_text::Consent>("rich_text"),
    Entry::of::<markdown::Guide>("markdown"),
    Entry::of::<component::Stepper>("component"),
    Entry::of::<custom::Lamp>("custom"),
    Entry::of::<overlay::Inbox>("overlay"),
];
