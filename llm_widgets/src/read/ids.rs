//! Gives each control an id that is unique on the screen and outlasts unrelated changes.
//!
//! An id starts as the author's, or as the control's name: `remove`. A control of a list, and one
//! whose id is taken, adds the text of its row: `remove-milk`. Where rows begin alike, the first
//! text in which they differ is added too. What still clashes gets an ordinal with the count of
//! its kind, `remove-milk~2of3`, which therefore names nothing once a row has come or gone.

use std::ops::Range;

use llm_schema::{Naming, Node, Role, Screen, Source};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Place;

/// The most characters that one text adds to an id.
const LONGEST_PART: usize = 28;
/// The most nodes that a list item has. Anything larger is a section of a page.
const LARGEST_ITEM: usize = 32;
/// How many of a row's texts are tried to tell it from its like.
const MOST_TEXTS: usize = 8;

/// What earlier screens showed, so that an id stays as it is when its rivals come and go.
#[derive(Debug, Default)]
pub(crate) struct Ids {
    /// The control that has each plain id.
    holders: FxHashMap<String, Identity>,
    /// The plain ids that one line of code has claimed for several controls at once.
    repeated: FxHashSet<(String, Option<Source>)>,
    /// For each id that several rows have shared, which of their texts told them apart.
    splits: FxHashMap<String, usize>,
}

#[derive(Debug, PartialEq)]
struct Identity {
    source: Option<Source>,
    row: Option<String>,
}

/// A node that needs an id.
struct Claim {
    index: usize,
    id: String,
    /// The nodes whose text can tell it from its rivals.
    scope: Range<usize>,
}

impl Ids {
    pub(super) fn assign(&mut self, screen: &mut Screen, places: &[Place]) {
        let claim =
            |(index, (node, place))| Some(Claim { index, id: plain(node, place)?, scope: 0..0 });
        let mut claims: Vec<Claim> =
            screen.nodes().iter().zip(places).enumerate().filter_map(claim).collect();

        for rivals in by_id(&mut claims) {
            self.qualify(screen, places, rivals);
        }
        for rivals in by_id(&mut claims) {
            self.split(screen, rivals);
        }
        for rivals in by_id(&mut claims).filter(|rivals| rivals.len() > 1) {
            let count = rivals.len();
            for (place, claim) in (1..).zip(rivals) {
                claim.id += &format!("~{place}of{count}");
            }
        }

        for Claim { index, id, .. } in claims {
            screen.nodes_mut()[index].id = id;
        }
    }

    /// Adds the text of its row to each claim but the one, if any, that keeps the plain id.
    fn qualify(&mut self, screen: &Screen, places: &[Place], rivals: &mut [Claim]) {
        let id = rivals[0].id.clone();
        let indices: Vec<usize> = rivals.iter().map(|claim| claim.index).collect();
        let mut sources: FxHashMap<&Option<Source>, usize> = FxHashMap::default();
        for &index in &indices {
            *sources.entry(&screen[index].source).or_default() += 1;
        }
        let repeats = sources.iter().filter(|(_, count)| **count > 1);
        self.repeated.extend(repeats.map(|(source, _)| (id.clone(), (*source).clone())));
        let repeated: FxHashSet<&Option<Source>> = sources
            .into_keys()
            .filter(|source| self.repeated.contains(&(id.clone(), (*source).clone())))
            .collect();

        let mut holder = None;
        let mut identities = Vec::with_capacity(rivals.len());
        for (place, claim) in rivals.iter_mut().enumerate() {
            let node = &screen[claim.index];
            let item =
                item(screen, places, claim.index).filter(|item| count_in(&indices, item) == 1);
            claim.scope =
                item.clone().unwrap_or_else(|| surroundings(screen, claim.index, &indices));

            let identity = Identity { source: node.source.clone(), row: row_text(screen, claim) };
            let is_repeated = repeated.contains(&node.source);
            let held = self.holders.get(&id).is_some_and(|holder| {
                holder.source == identity.source && (!is_repeated || holder.row == identity.row)
            });
            // The author's word comes first, then the past, then reading order.
            let rank = match (node.id.is_empty(), held) {
                (true, _) if item.is_some() && identity.row.is_some() => None,
                (_, false) if is_repeated => None,
                (is_derived, held) => Some((is_derived, !held, place)),
            };
            holder = holder.into_iter().chain(rank).min();
            identities.push(identity);
        }

        for (place, (claim, identity)) in rivals.iter_mut().zip(identities).enumerate() {
            if holder.is_some_and(|(_, _, holder)| holder == place) {
                self.holders.insert(id.clone(), identity);
            } else if let Some(row) = identity.row {
                claim.id = format!("{id}-{row}");
            }
        }
    }

    /// Adds the first text in which the rows of `rivals` all differ, if there is one.
    fn split(&mut self, screen: &Screen, rivals: &mut [Claim]) {
        let known = self.splits.get(&rivals[0].id).copied();
        if rivals.len() == 1 && known.is_none() {
            return;
        }

        let texts: Vec<Vec<String>> = (rivals.iter())
            .map(|claim| others(screen, claim).flat_map(told).take(MOST_TEXTS).map(slug).collect())
            .collect();
        let tells_apart = |column: &usize| {
            let distinct: FxHashSet<_> = texts.iter().filter_map(|row| row.get(*column)).collect();
            distinct.len() == texts.len() && !distinct.contains(&String::new())
        };

        if let Some(column) = known.into_iter().chain(0..MOST_TEXTS).find(tells_apart) {
            self.splits.insert(rivals[0].id.clone(), column);
            for (claim, row) in rivals.iter_mut().zip(&texts) {
                claim.id = format!("{}-{}", claim.id, row[column]);
            }
        }
    }
}

/// The claims that share an id, each group in reading order.
fn by_id(claims: &mut [Claim]) -> impl Iterator<Item = &mut [Claim]> {
    claims.sort_by(|a, b| a.id.cmp(&b.id).then(a.index.cmp(&b.index)));
    claims.chunk_by_mut(|a, b| a.id == b.id)
}

/// The id that a node would have if it were alone. Most that are only read need none.
fn plain(node: &Node, place: &Place) -> Option<String> {
    if !node.id.is_empty() {
        // The tilde is kept for ordinals, so that no id can pass for one.
        return Some(node.id.replace('~', "-"));
    }

    let name = match node.role {
        Role::Dialog | Role::Menu | Role::Scrollable | Role::Table
            if node.naming != Naming::Author =>
        {
            ""
        }
        Role::Image if node.name.is_empty() => return None,
        // The caption of a gauge often includes its reading.
        Role::Slider | Role::Progress if node.naming == Naming::Neighbour => node
            .name
            .split(char::is_numeric)
            .find(|part| part.contains(char::is_alphabetic))
            .unwrap_or(""),
        Role::Window | Role::Row | Role::Group | Role::Grid | Role::Text => return None,
        _ => without_count(&node.name),
    };

    let mut slugs = [name, &node.tip, &place.purpose, node.role.as_str()].into_iter().map(slug);
    slugs.find(|slug| !slug.is_empty())
}

/// `Cart` of `Cart (3)`.
fn without_count(name: &str) -> &str {
    let counted = name.strip_suffix(')').and_then(|name| name.rsplit_once('('));
    counted.filter(|(_, count)| count.parse::<u64>().is_ok()).map_or(name, |(name, _)| name)
}

fn slug(text: &str) -> String {
    let mut slug = String::new();

    for word in text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        if !slug.is_empty() && slug.len() + word.len() >= LONGEST_PART {
            break;
        }
        if !slug.is_empty() {
            slug.push('-');
        }
        slug.extend(
            word.chars()
                .take(LONGEST_PART)
                .flat_map(char::to_lowercase)
                .filter(|c| c.is_alphanumeric()),
        );
    }
    slug
}

fn count_in(sorted: &[usize], range: &Range<usize>) -> usize {
    sorted.partition_point(|&index| index < range.end)
        - sorted.partition_point(|&index| index < range.start)
}

/// The list item that a node is, or is in.
fn item(screen: &Screen, places: &[Place], index: usize) -> Option<Range<usize>> {
    let item =
        std::iter::once(index).chain(screen.ancestors(index)).find(|&node| places[node].is_item)?;
    Some(screen.subtree(item))
        .filter(|item| item.len() <= LARGEST_ITEM || screen[item.start].role == Role::Pane)
}

/// The smallest subtree around a node that has a title, or else the largest with none of its rivals.
fn surroundings(screen: &Screen, index: usize, rivals: &[usize]) -> Range<usize> {
    let mut scope = index..index + 1;

    for wider in screen.ancestors(index).map(|ancestor| screen.subtree(ancestor)) {
        if count_in(rivals, &wider) > 1 {
            break;
        }
        scope = wider;
        if scope.clone().take(LARGEST_ITEM).any(|other| other != index && is_title(&screen[other]))
        {
            break;
        }
    }
    scope
}

fn is_title(node: &Node) -> bool {
    matches!(
        node.role,
        Role::Text | Role::Checkbox | Role::Switch | Role::Radio | Role::Link | Role::Area
    ) && node.naming == Naming::Label
        && node.name.contains(char::is_alphabetic)
}

/// The text that names a claim's row, unless that is the control's own name.
fn row_text(screen: &Screen, claim: &Claim) -> Option<String> {
    let own = &screen[claim.index];
    let title = claim
        .scope
        .clone()
        .take(LARGEST_ITEM)
        .map(|index| &screen[index])
        .find(|node| is_title(node))?;

    Some(slug(without_count(&title.name)))
        .filter(|_| own.name.is_empty() || !title.name.starts_with(&own.name))
}

/// The other nodes of a claim's scope.
fn others<'a>(screen: &'a Screen, claim: &Claim) -> impl Iterator<Item = &'a Node> {
    let own = claim.index;
    claim.scope.clone().filter(move |&index| index != own).map(|index| &screen[index])
}

/// What a node tells of the row that it is in.
fn told(node: &Node) -> impl Iterator<Item = &str> {
    node.shown().chain(Some(node.name.as_str()).filter(|_| node.role == Role::Window))
}
