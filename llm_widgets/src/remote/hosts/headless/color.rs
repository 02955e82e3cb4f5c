//! Sums on colours.

use iced_core::Color;

/// The word for a colour that has a meaning of its own.
pub(super) fn hue(color @ Color { r, g, b, .. }: Color) -> &'static str {
    let degrees = (3_f32.sqrt() * (g - b)).atan2(2.0 * r - g - b).to_degrees();

    match degrees {
        _ if chroma(color) < 0.25 => "",
        -22.0..18.0 => "red",
        18.0..65.0 => "yellow",
        80.0..165.0 => "green",
        _ => "",
    }
}

/// `top` as it shows over `bottom`.
pub(super) fn blend(top: Color, bottom: Color) -> Color {
    let mix = |top_part: f32, bottom_part: f32| top_part * top.a + bottom_part * (1.0 - top.a);
    Color { r: mix(top.r, bottom.r), g: mix(top.g, bottom.g), b: mix(top.b, bottom.b), a: 1.0 }
}

/// How far it is from grey, from 0 to 1.
pub(super) fn chroma(Color { r, g, b, .. }: Color) -> f32 {
    r.max(g).max(b) - r.min(g).min(b)
}

/// The greatest difference in red, green or blue.
pub(super) fn distance(a: Color, b: Color) -> f32 {
    (a.r - b.r).abs().max((a.g - b.g).abs()).max((a.b - b.b).abs())
}
