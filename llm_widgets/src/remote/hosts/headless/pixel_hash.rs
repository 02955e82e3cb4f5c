//! Tells whether a window looks different, without rasterising it.

use std::fmt::{self, Debug, Write};
use std::hash::{Hash, Hasher};

use iced_core::{Background, Color, Rectangle};
use iced_tiny_skia::Layer;
use iced_widget::graphics::Image;
use iced_widget::graphics::text::Text;
use rustc_hash::FxHasher;

struct PixelHasher(FxHasher);

/// A number that changes when the fills, the colours and places of texts, or the pictures do.
pub(super) fn of(layers: &[Layer], background: Color) -> u64 {
    let mut hasher = PixelHasher(FxHasher::default());
    hasher.color(background);

    for layer in layers {
        for (quad, fill) in &layer.quads {
            hasher.place(quad.bounds);
            hasher.color(quad.border.color);
            hasher.color(quad.shadow.color);
            hasher.numbers([quad.border.width, quad.border.radius.top_left]);
            match fill {
                Background::Color(color) => hasher.color(*color),
                Background::Gradient(gradient) => hasher.whole(gradient),
            }
        }
        for text in layer.text.iter().flat_map(|group| group.as_slice()) {
            hasher.place(text.visible_bounds().unwrap_or_default());
            match text {
                Text::Paragraph { paragraph, color, .. } => {
                    hasher.color(*color);
                    // An icon's code point is on no screen, and neither is a font.
                    if let Some(line) =
                        paragraph.upgrade().as_ref().and_then(|it| it.buffer().lines.first())
                    {
                        (line.text(), line.attrs_list().defaults()).hash(&mut hasher.0);
                    }
                }
                Text::Cached { content, color, size, font, .. } => {
                    hasher.color(*color);
                    (content, size.0.to_bits(), font).hash(&mut hasher.0);
                }
                other => hasher.whole(other),
            }
        }
        for image in &layer.images {
            hasher.place(image.bounds());
            match image {
                Image::Raster { image, .. } => {
                    hasher.whole(&(image.handle.id(), image.opacity, image.filter_method))
                }
                Image::Vector { svg, .. } => {
                    hasher.whole(&(svg.handle.id(), svg.opacity, svg.color))
                }
            }
        }
        layer.primitives.iter().for_each(|group| hasher.whole(group));
    }
    hasher.0.finish()
}

impl PixelHasher {
    fn numbers<const N: usize>(&mut self, numbers: [f32; N]) {
        numbers.map(f32::to_bits).hash(&mut self.0);
    }

    fn color(&mut self, Color { r, g, b, a }: Color) {
        self.numbers([r, g, b, a]);
    }

    fn place(&mut self, Rectangle { x, y, width, height }: Rectangle) {
        self.numbers([x, y, width, height]);
    }

    /// Takes in what has no `Hash`, and is rare enough for `Debug` not to be too slow.
    fn whole(&mut self, value: &impl Debug) {
        let _ = write!(self, "{value:?}");
    }
}

impl Write for PixelHasher {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.write(text.as_bytes());
        Ok(())
    }
}
