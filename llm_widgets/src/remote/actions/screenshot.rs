//! A picture of the current window, with no secret in it.

use iced_core::window::Screenshot;
use iced_core::{Rectangle, Size};

use super::Performer;
use crate::remote::hosts::Alive;
use crate::remote::runtime::log::log;

const GREY: [u8; 4] = [128, 128, 128, 255];

impl Performer {
    pub(super) fn png(&mut self) -> Alive<Result<Vec<u8>, String>> {
        let shot = self.current.map(|window| self.host.screenshot(window)).transpose()?.flatten();
        let Some(Screenshot { rgba, size, scale_factor }) = shot else {
            return Ok(Err("the app has no window open".to_owned()));
        };

        let mut rgba = rgba.to_vec();
        for area in self.secret_areas() {
            blank(&mut rgba, size, area.expand(1.0) * scale_factor);
        }

        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, size.width, size.height);
        encoder.set_color(png::ColorType::Rgba);
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&rgba));
        Ok(written
            .map(|()| png)
            .map_err(|error| format!("the screenshot has no PNG form: {error}")))
    }

    /// Where the current window shows a secret. A tooltip may be drawn anywhere in it.
    fn secret_areas(&self) -> Vec<Rectangle> {
        let (screen, places) = (&self.reading.screen, &self.reading.places);
        let Some(&(_, window)) = self.windows.iter().find(|(id, _)| Some(*id) == self.current)
        else {
            return Vec::new();
        };
        let secrets = &log().secrets;

        let area = |index: usize| {
            let (node, visible) = (&screen[index], places[index].visible?);
            if self.cursor.is_over(visible) && secrets.is_in(&node.tip) {
                return places[window].visible;
            }
            node.shown().any(|text| secrets.is_in(text)).then_some(visible)
        };
        screen.subtree(window).filter_map(area).collect()
    }
}

fn blank(rgba: &mut [u8], size: Size<u32>, area: Rectangle) {
    let span = |start: f32, length: f32, end: u32| {
        (start as usize).min(end as usize)..((start + length).ceil() as usize).min(end as usize)
    };
    let pixels = rgba.as_chunks_mut().0;

    for row in span(area.y, area.height, size.height) {
        pixels[row * size.width as usize..][span(area.x, area.width, size.width)].fill(GREY);
    }
}
