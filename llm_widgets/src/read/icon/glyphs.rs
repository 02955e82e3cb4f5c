//! Looks up what a font calls a glyph.

use std::cell::RefCell;

use iced_core::font::Family;
use iced_widget::graphics::text::font_system;
use rustc_hash::FxHashMap;
use ttf_parser::gsub::SubstitutionSubtable;
use ttf_parser::{Face, GlyphId};

thread_local! {
    static NAMES: RefCell<FxHashMap<(char, Family), Option<String>>> = RefCell::default();
}

/// The name of `glyph` in `family`, or else in the first font that has it, as in `more vert`.
pub(super) fn name(glyph: char, family: Family) -> Option<String> {
    if let Some(known) = NAMES.with_borrow(|names| names.get(&(glyph, family)).cloned()) {
        return known;
    }

    let mut system = font_system().write().ok()?;
    let fonts = system.raw().db();
    let mut faces: Vec<_> = fonts.faces().collect();
    faces.sort_by_key(|face| {
        !face.families.iter().any(|(name, _)| matches!(family, Family::Name(it) if it == name))
    });

    // An app may load its font later, so nothing is remembered until some font has the glyph.
    let name = faces.iter().find_map(|face| {
        fonts.with_face_data(face.id, |font, index| {
            let face = Face::parse(font, index).ok()?;
            let id = face.glyph_index(glyph)?;
            let own = face.glyph_name(id).filter(|name| is_words(name)).map(str::to_owned);
            Some(own.or_else(|| ligature(&face, id)).map(|name| name.replace(['-', '_'], " ")))
        })?
    })?;
    NAMES.with_borrow_mut(|names| names.insert((glyph, family), name.clone()));
    name
}

/// Font tools name a glyph `uniE994` or `glyph12` where its author has not.
fn is_words(name: &str) -> bool {
    let is_number = |digits: &str| digits.chars().all(|c| c.is_ascii_hexdigit());
    name.len() > 1
        && !["uni", "u", "glyph"].iter().any(|it| name.strip_prefix(it).is_some_and(is_number))
}

/// The letters that the font draws as `icon`. Material Icons, for one, has no other names.
fn ligature(face: &Face<'_>, icon: GlyphId) -> Option<String> {
    let letters = ('a'..='z').chain('0'..='9').chain(['_', '-']);
    let letters: Vec<(GlyphId, char)> =
        letters.filter_map(|letter| Some((face.glyph_index(letter)?, letter))).collect();
    let letter = |id| letters.iter().find(|(glyph, _)| *glyph == id).map(|(_, letter)| *letter);

    for lookup in face.tables().gsub?.lookups {
        for table in lookup.subtables.into_iter::<SubstitutionSubtable<'_>>() {
            let SubstitutionSubtable::Ligature(table) = table else { continue };

            for &(first, _) in &letters {
                let set = table.coverage.get(first).and_then(|at| table.ligature_sets.get(at));
                if let Some(found) = set.into_iter().flatten().find(|it| it.glyph == icon) {
                    return std::iter::once(first).chain(found.components).map(letter).collect();
                }
            }
        }
    }
    None
}
