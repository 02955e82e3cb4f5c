//! Picks the text to type into a field.

use fastrand::Rng;
use llm_schema::{Screen, lexicon};

use super::fields::Fields;
use super::source::{Source, Word};
use super::{mutate, shown, stock};
use crate::coverage::{Map, RegionId};
use crate::fingerprint::ControlKey;
use crate::search::corpus::{Corpus, Feature};
use crate::search::draw::draw;

/// How many lines past a region that has run its literals may stand, among code that has not.
const LONGEST_FRONTIER: u32 = 40;
/// How much likelier such literals are than those whose code has all run.
const FRONTIER_WEIGHT: f32 = 10.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// What the field is likely to accept.
    Sane,
    /// What the app is likely to have forgotten, or to treat apart.
    Odd,
    /// Ordinary words, but more of them than a layout expects.
    Long,
}

/// A text field, with all that is known of it.
pub struct Field<'a> {
    pub screen: &'a Screen,
    pub index: usize,
    pub key: ControlKey,
    pub fields: &'a Fields,
    pub corpus: &'a Corpus,
    pub source: &'a Source,
    pub map: Option<&'a Map>,
}

impl Field<'_> {
    pub fn text(&self, style: Style, random: &mut Rng) -> String {
        match style {
            Style::Sane => self.sane(random),
            Style::Odd => self.odd(random),
            Style::Long => stock::long(random),
        }
    }

    fn sane(&self, random: &mut Rng) -> String {
        let node = &self.screen[self.index];
        let held = node.value.as_deref().unwrap_or_default();
        let accepted = self.fields.accepted(self.key).iter().filter(|typed| typed.is_sane);
        let accepted = random.choice(Vec::from_iter(accepted)).map(|typed| typed.text.clone());

        // A placeholder is often an example, and a value that is there already was accepted once.
        let example = node.placeholder.trim_start_matches(lexicon::FOR_EXAMPLE).trim();
        let is_example = |text: &&str| text.contains('@') || text.starts_with(char::is_numeric);
        let example = [example, held].into_iter().find(is_example);

        // A filter that matches nothing hides the rows whose indices it could get wrong.
        let text = if lexicon::FILTERS.starts(&node.name) && random.u8(..4) > 0 {
            if !held.is_empty() && random.bool() {
                Some(String::new())
            } else {
                shown::label(self.screen, random)
            }
        } else {
            let digits = shown::digits_asked_for(self.screen, self.index);
            (accepted.filter(|_| random.bool()))
                .or_else(|| digits.filter(|_| random.bool()).map(stock::digits))
                .or_else(|| example.filter(|_| random.bool()).map(String::from))
                .or_else(|| {
                    shown::example(self.screen, self.index, random).filter(|_| random.u8(..8) == 0)
                })
                .or_else(|| stock::by_name(self.screen, self.index, random))
                .or_else(|| shown::label(self.screen, random).filter(|_| random.u8(..3) == 0))
        };
        text.unwrap_or_else(|| stock::word(random))
    }

    fn odd(&self, random: &mut Rng) -> String {
        let text = match random.u8(..10) {
            0..3 => self.around_literal(random),
            3..5 => Some(self.mutated(random)),
            5 => shown::example(self.screen, self.index, random),
            _ => None,
        };
        text.unwrap_or_else(|| stock::odd(random))
    }

    /// A text that has reached new code, or that the field holds, with one change.
    fn mutated(&self, random: &mut Rng) -> String {
        let held = self.screen[self.index].value.clone().filter(|text| !text.is_empty());
        let text = match random.choice(self.fields.accepted(self.key)) {
            Some(typed) if random.u8(..4) > 0 => typed.text.clone(),
            _ => held
                .filter(|_| !self.screen[self.index].secure)
                .unwrap_or_else(|| self.sane(random)),
        };
        let other = self.literal(random).filter(|_| random.u8(..3) > 0);
        mutate::text(&text, &other.unwrap_or_else(|| stock::word(random)), random)
    }

    /// A literal by itself, or where a parser might look for it.
    fn around_literal(&self, random: &mut Rng) -> Option<String> {
        let literal = self.literal(random)?;
        if let Ok(number) = literal.parse::<i128>() {
            let near = number.saturating_add(random.i128(-1..=1));
            // It may be a length.
            let length =
                usize::try_from(near).ok().filter(|length| *length <= 300 && random.u8(..3) == 0);
            return Some(length.map_or_else(|| near.to_string(), stock::digits));
        }
        let (sane, word) = (self.sane(random), stock::word(random));
        Some(match random.u8(..10) {
            0 => format!("{literal}{word}"),
            1 => format!("{sane}{literal}"),
            2 => format!("{sane}{literal}{word}"),
            3 => format!("{sane} {literal}{word}"),
            4 => format!("{literal}{}", self.literal(random)?),
            5 | 6 => mutate::widened(&literal, random),
            _ => literal,
        })
    }

    /// Mostly one from the code that reads this field, where that has branches left to take.
    fn literal(&self, random: &mut Rng) -> Option<String> {
        let map = self.map?;
        let near = self.fields.readers(self.key).map(|region| self.literals_after(region, map));
        let near = draw(near.filter(|(words, _)| !words.is_empty()), random);
        let words = near.filter(|_| random.u8(..5) > 0).or_else(|| {
            let files = self.source.all_literals().iter();
            draw(files.map(|words| (&words[..], (words.len() as f32).sqrt())), random)
        });
        random.choice(words?).map(|word| word.text.clone())
    }

    /// The literals of `region` and of the unreached ones that follow it, with their weight.
    fn literals_after(&self, region: RegionId, map: &Map) -> (&[Word], f32) {
        let own = &map.regions[region];
        let limit = own.lines.end() + LONGEST_FRONTIER;
        let following = map.regions.iter().enumerate().skip(region + 1);
        let unreached = following.take_while(|(id, next)| {
            next.file == own.file
                && *next.lines.start() <= limit
                && self.corpus.is_new(Feature::Region(*id))
        });
        let end = unreached.last().map(|(_, last)| *last.lines.start());

        let words =
            self.source.literals(own.file, *own.lines.start()..=end.unwrap_or(*own.lines.end()));
        (words, (words.len() as f32).sqrt() * if end.is_some() { FRONTIER_WEIGHT } else { 1.0 })
    }
}
