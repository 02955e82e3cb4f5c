//! Tells which words of a text can be read, where some are cut away or have no colour.

use std::ops::Range;

use iced_core::Rectangle;
use iced_widget::graphics::text::Paragraph;
use iced_widget::graphics::text::cosmic_text::{Buffer, LayoutGlyph};

use crate::tree::FAINTEST;

/// The least share of a line's height from which its letters can be made out.
const LEAST_SHARE: f32 = 0.4;

/// What stands for words that cannot be read, so that those around them do not read as neighbours.
const GAP: &str = "\u{fffd}";

/// How many lines of `paragraph` are left out whole, as they do not fit in its widget's height.
pub(crate) fn dropped_lines(paragraph: &Paragraph) -> usize {
    let buffer = paragraph.buffer();
    let lines: usize = buffer.lines.iter().map(|line| line.layout_opt().map_or(1, Vec::len)).sum();
    let is_blank_end = buffer.lines.last().is_some_and(|line| line.text().trim().is_empty());
    (lines - usize::from(is_blank_end)).saturating_sub(buffer.layout_runs().count())
}

/// `name` without the words of `paragraph` of which no letter shows, if there are any. Only the
/// `shown` part of the paragraph, measured from its corner, is not cut away.
pub(crate) fn words(name: &str, paragraph: &Paragraph, shown: Rectangle) -> Option<String> {
    let buffer = paragraph.buffer();
    let (mut legible, mut rest) = (String::new(), name);

    for (index, line) in buffer.lines.iter().enumerate() {
        let letters = shown_letters(buffer, index, shown);
        let mut start = 0;
        for piece in line.text().split_inclusive(ends_word) {
            let word = piece.trim_end();
            let own = start..start + word.len();
            start += piece.len();

            let Some((before, after)) = rest.split_once(word).filter(|_| !word.is_empty()) else {
                continue;
            };
            let next = letters.partition_point(|letter| letter.end <= own.start);
            let is_shown = letters.get(next).is_some_and(|letter| letter.start < own.end);
            legible.extend([before, if is_shown { word } else { GAP }]);
            rest = after;
        }
    }
    legible += rest;
    let is_spare = |c: char| c.is_whitespace() || GAP.contains(c);
    (legible != name).then(|| legible.trim_matches(is_spare).to_owned())
}

/// Chinese and Japanese put no spaces between words.
fn ends_word(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{3040}'..='\u{9fff}')
}

/// The bytes of each glyph of the line at `index` that shows, in the order of the text.
fn shown_letters(buffer: &Buffer, index: usize, shown: Rectangle) -> Vec<Range<usize>> {
    let runs = buffer.layout_runs().filter(|run| {
        let bottom = (run.line_top + run.line_height).min(shown.y + shown.height);
        run.line_i == index && bottom - run.line_top.max(shown.y) >= LEAST_SHARE * run.line_height
    });
    let shows = |glyph: &&LayoutGlyph| {
        glyph.x < shown.x + shown.width
            && shown.x < glyph.x + glyph.w
            && glyph.color_opt.is_none_or(|color| f32::from(color.a()) / 255.0 >= FAINTEST)
    };
    let glyphs = runs.flat_map(|run| run.glyphs).filter(shows);
    let mut letters: Vec<_> = glyphs.map(|glyph| glyph.start..glyph.end).collect();
    letters.sort_by_key(|letter| letter.start);
    letters
}
