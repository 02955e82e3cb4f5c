//! Fits a screen into a number of bytes, and owns up to what it leaves out.

use std::collections::HashMap;
use std::ops::Range;

use crate::{Screen, Visibility};

/// So many widgets from one line of code tell what the rest are like, as the squares of a board do.
/// The rest give way to all else that is in view.
const MOST_ALIKE: usize = 8;

/// How one format writes its entries.
pub(super) trait Style {
    /// What stands between two entries.
    const SEPARATOR: char;

    /// Whether the node gets an entry of its own.
    fn shows(&self, screen: &Screen, index: usize) -> bool;

    /// The nodes that the entry for the one at `index` tells, which starts with that one.
    fn span(&self, _: &Screen, index: usize) -> Range<usize> {
        index..index + 1
    }

    /// The entry for a node that has `indent` shown ancestors, with no text longer than `longest`.
    fn entry(&self, screen: &Screen, index: usize, indent: usize, longest: usize) -> String;

    /// The entry that stands for widgets which were left out.
    fn gap(&self, summary: &str, indent: usize) -> String;
}

/// Writes the nodes in `wanted`, or the most useful of them that fit in `limit` bytes.
pub(super) fn fit<S: Style>(style: &S, screen: &Screen, wanted: &[usize], limit: usize) -> String {
    let page = Page::new(style, screen, wanted);

    if let Some(whole) = page.write(&vec![true; page.shown.len()], usize::MAX, limit) {
        return whole;
    }

    // What is in view matters most, then whatever is nearest to it.
    let in_view = |place: &usize| screen[page.shown[*place]].visibility == Visibility::Visible;
    let anchors: Vec<usize> = (0..page.shown.len()).filter(in_view).collect();
    let anchor = anchors.get(anchors.len() / 2).copied().unwrap_or(0);
    let mut order: Vec<usize> = (0..page.shown.len()).collect();
    let mut counts = HashMap::new();
    order.sort_by_cached_key(|place| {
        let (node, is_in_view) = (&screen[page.shown[*place]], in_view(place));
        let distance = if is_in_view { 0 } else { place.abs_diff(anchor) };
        let alike = counts.entry((node.role, &node.source, node.depth)).or_insert(0);
        *alike += usize::from(is_in_view && node.source.is_some());
        (node.covered, distance, *alike > MOST_ALIKE)
    });

    let longest = (limit / 16).max(16);
    let attempt = |count: usize| page.write(&page.choose(&order[..count]), longest, limit);
    let counts: Vec<usize> = (1..=order.len().min(limit)).collect();
    let fitting = counts.partition_point(|&count| attempt(count).is_some());

    // A limit too small even for the count of what is missing is exceeded by that count alone.
    attempt(fitting).or_else(|| page.write(&page.choose(&[]), 0, usize::MAX)).unwrap_or_default()
}

/// The entries to choose from. A place is an index into `shown`.
struct Page<'a, S> {
    style: &'a S,
    screen: &'a Screen,
    shown: Vec<usize>,
    parents: Vec<Option<usize>>,
}

impl<'a, S: Style> Page<'a, S> {
    fn new(style: &'a S, screen: &'a Screen, wanted: &[usize]) -> Self {
        let (mut shown, mut told) = (Vec::new(), 0..0);
        for &index in wanted {
            if !told.contains(&index) && style.shows(screen, index) {
                shown.push(index);
                told = style.span(screen, index);
            }
        }
        let parents = shown
            .iter()
            .map(|&index| screen.ancestors(index).find_map(|up| shown.binary_search(&up).ok()))
            .collect();

        Self { style, screen, shown, parents }
    }

    fn lineage(&self, place: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(place), |&place| self.parents[place])
    }

    fn choose(&self, places: &[usize]) -> Vec<bool> {
        let mut chosen = vec![false; self.shown.len()];
        for place in places.iter().flat_map(|&place| self.lineage(place)) {
            chosen[place] = true;
        }
        chosen
    }

    /// The chosen entries and the gaps between them, unless they need more than `limit` bytes.
    fn write(&self, chosen: &[bool], longest: usize, limit: usize) -> Option<String> {
        let mut text = String::new();
        let mut place = 0;

        while place < chosen.len() {
            let indent = self.lineage(place).count() - 1;
            let gap = chosen[place..].iter().take_while(|chosen| !**chosen).count();

            if place > 0 {
                text.push(S::SEPARATOR);
            }
            text += &match gap {
                0 => self.style.entry(self.screen, self.shown[place], indent, longest),
                _ => self.style.gap(&self.summary(&self.shown[place..place + gap]), indent),
            };
            if text.len() > limit {
                return None;
            }
            place += gap.max(1);
        }

        Some(text)
    }

    fn summary(&self, missing: &[usize]) -> String {
        let is_layout = |index: &usize| self.screen[*index].role.is_layout();
        let told = missing.iter().flat_map(|&index| self.style.span(self.screen, index));
        let rows = missing.iter().copied().filter(is_layout).count();
        let count = |n: usize, noun: &str| format!("{n} {noun}{}", if n == 1 { "" } else { "s" });
        let widgets = count(told.filter(|index| !is_layout(index)).count(), "widget");
        let place = if rows > 0 { format!(" in {}", count(rows, "row")) } else { String::new() };

        format!("{widgets}{place} left out; scroll or search to see more")
    }
}
