//! What is the same for each launch of a search.

use std::sync::OnceLock;

use super::inputs::Source;
use super::inputs::files::Samples;
use crate::coverage::Map;

#[derive(Default)]
pub struct Settings {
    /// Whether each step is picked at random, with nothing learnt.
    pub is_uniform: bool,
    /// Whether the steps may depend on how long earlier ones took.
    pub is_timed: bool,
    /// Whether it keeps ways for a model to be shown.
    pub keeps_sights: bool,
    project: OnceLock<Project>,
}

/// What the app's project offers as inputs.
#[derive(Default)]
pub struct Project {
    pub source: Source,
    pub samples: Samples,
}

impl Settings {
    pub fn new(is_uniform: bool, is_timed: bool) -> Self {
        Self { is_uniform, is_timed, ..Self::default() }
    }

    /// That of the app with this `map`, which is read once.
    pub(super) fn project(&self, map: Option<&Map>) -> &Project {
        self.project.get_or_init(|| match map {
            Some(map) if !self.is_uniform => {
                Project { source: Source::read(map), samples: Samples::of(&map.root) }
            }
            _ => Project::default(),
        })
    }

    /// The path from the project and the text of each sample file, once a launch has run.
    pub fn samples(&self) -> impl Iterator<Item = (String, String)> {
        self.project.get().into_iter().flat_map(|project| project.samples.texts())
    }
}
