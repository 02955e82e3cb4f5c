//! Gives controls the names that a person would, and keeps their plain names as aliases.
//!
//! The plain name of a control is its whole label, its placeholder or its message. Many have a
//! better one: the title of a row, the caption of a field, the place of a cell. Steps find a control
//! by either name, and by the id that follows from either.

use std::{iter, mem};

use llm_schema::{Naming, Role, Screen};
use rustc_hash::{FxHashMap, FxHashSet};

use super::captions::Captions;
use super::ids::{Candidate, Registry};
use super::names::Names;
use super::{Place, cells, labels, namesakes, ticks};
use crate::tree::{Original, Rename};

/// What earlier screens showed, so that names and ids last.
#[derive(Debug, Default)]
pub(crate) struct Ids {
    names: Names,
    captions: Captions,
    plain: Registry,
    /// It branches off `plain` at the first rename, so an app with none pays for one registry.
    renamed: Option<Registry>,
}

impl Ids {
    /// Gives each control of `screen` its name, its id, and their aliases.
    pub(super) fn assign(&mut self, screen: &mut Screen, places: &mut [Place]) {
        undo(screen, places);
        self.names.assign(screen, places);
        self.plain.ids(screen, places);

        apply(cells::renames(screen, places), screen, places);
        apply(ticks::renames(screen, places), screen, places);
        apply(self.captions.renames(screen, places), screen, places);
        apply(labels::renames(screen, places), screen, places);
        apply(namesakes::foreign_icons(screen, places), screen, places);
        apply(namesakes::renames(screen, places), screen, places);
        labels::add_stems(screen, places);

        let differs = |place: &Place| place.original.is_some() || place.stem.is_some();
        if self.renamed.is_none() && places.iter().any(differs) {
            self.renamed = Some(self.plain.clone());
        }
        let renamed = self.renamed.as_mut().map(|registry| registry.ids(screen, places));
        write_ids(self.plain.last_ids(), renamed.unwrap_or_default(), screen);
    }
}

/// Restores the nodes that were kept from the last screen.
fn undo(screen: &mut Screen, places: &mut [Place]) {
    for (index, place) in places.iter_mut().enumerate() {
        place.stem = None;
        if let Some(original) = place.original.take() {
            let node = screen.node_mut(index);
            Original {
                role: node.role,
                name: node.name,
                naming: node.naming,
                value: node.value,
                checked: node.checked,
                icon: node.icon,
            } = *original;
            (node.alias, node.toggles) = (String::new(), false);
            (node.id, node.alias_id) = (place.id.clone(), String::new());
        }
    }
}

/// Carries out `renames`, but for the nodes that the author or an earlier rule has named.
fn apply(renames: Vec<Rename>, screen: &mut Screen, places: &mut [Place]) {
    for Rename { index, name, naming, value, checked, icon, toggles } in renames {
        let place = &mut places[index];
        if place.original.is_some() || screen[index].naming == Naming::Author {
            continue;
        }

        let node = screen.node_mut(index);
        let original = Original {
            role: node.role,
            name: mem::replace(&mut node.name, name),
            naming: mem::replace(&mut node.naming, naming),
            value: node.value.clone(),
            checked: node.checked,
            icon: node.icon.clone(),
        };
        node.icon = icon.unwrap_or_else(|| mem::take(&mut node.icon));
        if original.name != node.name {
            node.alias.clone_from(&original.name);
        }
        if naming == Naming::Position && place.takes_clicks && node.role == Role::Image {
            node.role = Role::Button;
        }
        node.toggles = toggles;
        (node.value, node.checked) = (node.value.take().or(value), checked.or(node.checked));
        place.original = Some(original.into());
    }
}

/// Gives each node its `renamed` id, with its `plain` one as an alias. It keeps the plain one if the
/// other is a mere ordinal, or is the plain id of another node.
fn write_ids(plain: &[Candidate], renamed: &[Candidate], screen: &mut Screen) {
    let mut write = |index: usize, id: &str, alias: &str| {
        let old = &screen[index];
        let has_alias = !old.alias_id.is_empty() || !alias.is_empty();
        if old.id != id || has_alias && old.alias_id != alias {
            let node = screen.node_mut(index);
            (node.id, node.alias_id) = (id.to_owned(), alias.to_owned());
        }
    };
    let is_alike = |(a, b): (&Candidate, &Candidate)| a.index == b.index && a.id == b.id;
    let mut better = FxHashMap::default();
    if renamed.len() > plain.len() || !iter::zip(plain, renamed).all(is_alike) {
        let taken: FxHashSet<&str> = plain.iter().map(|own| &*own.id).collect();
        let fresh = renamed.iter().filter(|own| !taken.contains(&*own.id));
        better.extend(fresh.map(|own| (own.index, own.id.as_str())));
    }
    for Candidate { index, id: plain, .. } in plain {
        match better.remove(index).filter(|id| !id.contains('~') || plain.contains('~')) {
            Some(id) => write(*index, id, plain),
            None => write(*index, plain, ""),
        }
    }
    better.into_iter().for_each(|(index, id)| write(index, id, ""));
}
