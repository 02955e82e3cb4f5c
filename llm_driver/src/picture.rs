//! Pictures of a window, and where two of them differ.

use std::io::Cursor;

use png::{ColorType, Decoder, Encoder, Transformations};

use crate::error::{Context, Result};

/// How far a channel may be off. Processors round a little differently as they smooth an edge.
const TOLERANCE: u8 = 3;

/// The colour of what differs, and of the room between two pictures.
const RED: [u8; 3] = [240, 38, 60];
const GREY: [u8; 3] = [128; 3];
const GAP: usize = 12;

pub struct Picture {
    pub width: usize,
    pub height: usize,
    /// Red, green and blue, row by row.
    pixels: Vec<[u8; 3]>,
}

/// A part of a picture, in pixels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Area {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

impl Picture {
    pub fn decode(png: &[u8]) -> Result<Self> {
        let mut decoder = Decoder::new(Cursor::new(png));
        decoder.set_transformations(Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().cannot("read the picture")?;
        let mut bytes = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut bytes).cannot("read the picture")?;

        let is_grey = matches!(frame.color_type, ColorType::Grayscale | ColorType::GrayscaleAlpha);
        let pixel =
            |samples: &[u8]| [0, 1, 2].map(|index| samples[if is_grey { 0 } else { index }]);
        let pixels = bytes.chunks_exact(frame.color_type.samples()).map(pixel).collect();
        Ok(Self { width: frame.width as usize, height: frame.height as usize, pixels })
    }

    pub fn encode(&self) -> Result<Vec<u8>> {
        let mut png = Vec::new();
        let mut encoder = Encoder::new(&mut png, self.width as u32, self.height as u32);
        encoder.set_color(ColorType::Rgb);
        let written = encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(self.pixels.as_flattened()));
        written.cannot("write the picture").map(|()| png)
    }

    pub fn cropped(&self, area: Area) -> Self {
        Self::drawn(area.width, area.height, |x, y| self.at(area.x + x, area.y + y))
    }

    /// This picture, `other`, and a pale copy of that in which each pixel that differs is red.
    pub fn beside(&self, other: &Self) -> Self {
        let panel = self.width.max(other.width) + GAP;
        Self::drawn(3 * panel - GAP, self.height.max(other.height), |x, y| {
            match (x / panel, x % panel) {
                (0, x) => self.at(x, y),
                (1, x) => other.at(x, y),
                (_, x) if self.differs_at(other, x, y) => Some(RED),
                (_, x) => other.at(x, y).map(|pixel| pixel.map(|channel| 192 + channel / 4)),
            }
        })
    }

    fn drawn(width: usize, height: usize, pixel: impl Fn(usize, usize) -> Option<[u8; 3]>) -> Self {
        let pixels = places(width, height).map(|(x, y)| pixel(x, y).unwrap_or(GREY));
        Self { width, height, pixels: pixels.collect() }
    }

    fn at(&self, x: usize, y: usize) -> Option<[u8; 3]> {
        (x < self.width && y < self.height).then(|| self.pixels[y * self.width + x])
    }

    fn differs_at(&self, other: &Self, x: usize, y: usize) -> bool {
        let pair = self.at(x, y).zip(other.at(x, y));
        pair.is_none_or(|(a, b)| a.into_iter().zip(b).any(|(a, b)| a.abs_diff(b) > TOLERANCE))
    }

    /// The smallest area that holds each pixel in which it differs from `other`.
    pub fn difference(&self, other: &Self) -> Option<Area> {
        let (width, height) = (self.width.max(other.width), self.height.max(other.height));
        let differing = places(width, height).filter(|&(x, y)| self.differs_at(other, x, y));
        let [x, y, right, bottom] = differing
            .map(|(x, y)| [x, y, x + 1, y + 1])
            .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])?;
        Some(Area { x, y, width: right - x, height: bottom - y })
    }
}

/// The column and the row of each pixel, row by row.
fn places(width: usize, height: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_an_eye_could_see_is_a_difference() {
        let plain = Picture::drawn(8, 8, |_, _| Some([100; 3]));
        let other =
            Picture::drawn(8, 8, |x, y| Some([if (x, y) == (2, 5) { 110 } else { 101 }; 3]));
        let other = Picture::decode(&other.encode().unwrap()).unwrap();
        assert_eq!(plain.difference(&other), Some(Area { x: 2, y: 5, width: 1, height: 1 }));
    }
}
