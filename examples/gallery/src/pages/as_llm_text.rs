//! Each widget beside its `as_llm_text`. Only wrappers have that, so this page always uses them.

use iced::Element;
use iced::widget::{
    Column, button, checkbox, combo_box, container, pick_list, progress_bar, radio, row,
    scrollable, slider, text, text_editor, text_input, toggler, vertical_slider,
};

use crate::page::Page;

const SIZES: [&str; 2] = ["S", "M"];

pub struct Specimens {
    sizes: combo_box::State<&'static str>,
    note: text_editor::Content,
}

#[derive(Debug, Clone)]
pub struct Used;

impl Default for Specimens {
    fn default() -> Self {
        Self {
            sizes: combo_box::State::new(SIZES.into()),
            note: text_editor::Content::with_text("Ring\ntwice"),
        }
    }
}

macro_rules! specimens {
    ($($widget:expr,)*) => {
        Column::new()$(.push({
            let widget = $widget;
            let caption = text(widget.as_llm_text()).size(12);
            row![container(widget).width(140), caption].spacing(10)
        }))*
    };
}

impl Page for Specimens {
    type Message = Used;

    fn view(&self) -> Element<'_, Used> {
        let specimens = specimens![
            text("Hello"),
            button("Pay").on_press(Used),
            button(row![text("Pay"), text("later")].spacing(5)),
            text_input("Name", "Ada").on_input(|_| Used).on_submit(Used),
            text_editor(&self.note).placeholder("Note").on_action(|_| Used),
            checkbox(true).label("Milk").id("dairy").on_toggle(|_| Used),
            toggler(false).label("Sound"),
            radio("Large", 1, Some(1), |_| Used),
            slider(0.0..=1.0, 0.1_f32, |_| Used).llm_name("Gain"),
            vertical_slider(0..=9, 3, |_| Used).height(40).llm_name("Bass"),
            pick_list(SIZES, Some("M"), |_| Used).placeholder("Shirt"),
            combo_box(&self.sizes, "Hat", Some(&"S"), |_| Used),
            progress_bar(0.0..=8.0, 2.0).llm_name("Upload"),
        ];
        scrollable(specimens.spacing(10)).into()
    }
}
