//! Tells icons from words.

use iced_core::Font;
use iced_core::font::Family;

/// What the makers of icon fonts put in their names.
const SIGNS: [&str; 12] = [
    "icon",
    "symbol",
    "awesome",
    "glyph",
    "bootstrap",
    "lucide",
    "feather",
    "phosphor",
    "tabler",
    "fontello",
    "icomoon",
    "dingbat",
];

/// Whether `text` is drawn as a picture. An icon font may map its icons onto any characters.
pub(crate) fn is_in_icon_font(text: &str, font: Font) -> bool {
    let Family::Name(family) = font.family else {
        return false;
    };

    text.trim().chars().count() == 1 && {
        let family = family.to_lowercase();
        SIGNS.iter().any(|sign| family.contains(sign))
    }
}

/// Whether all of `text` is in Unicode's private areas, where most icon fonts live.
pub(crate) fn is_private(text: &str) -> bool {
    !text.trim().is_empty() && text.trim().chars().all(is_private_char)
}

pub(super) fn is_private_char(c: char) -> bool {
    matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}
