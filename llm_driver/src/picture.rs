//! Pictures of a window, and where two of them differ.

use std::io::Cursor;

use png::{ColorType, Decoder, Transformations};

use crate::error::{Context, Result};

/// How far a channel may be off. Processors round a little differently as they smooth an edge.
const TOLERANCE: u8 = 3;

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
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let differing = places.filter(|&(x, y)| self.differs_at(other, x, y));
        let [x, y, right, bottom] = differing
            .map(|(x, y)| [x, y, x + 1, y + 1])
            .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])?;
        Some(Area { x, y, width: right - x, height: bottom - y })
    }
}
