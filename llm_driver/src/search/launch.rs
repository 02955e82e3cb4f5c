//! One launch of the search: the way to its start, and then one move after another.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::corpus::Way;
use super::inputs::Source;
use super::inputs::files::Samples;
use super::knowledge::{Knowledge, Lesson};
use super::provokers::Provokers;
use super::walker::{Lessons, Observer, Project, Walker};
use super::{approach, stages};
use crate::engine::Player;
use crate::error::Result;
use crate::monitor::Cue;
use crate::record::Author;

/// After this many steps with no control on the screen, the app is stuck.
const MOST_IDLE_STEPS: usize = 12;
/// How many times its patience a launch may last, if it keeps finding things.
const MOST_PATIENCES: usize = 6;
/// How many times as long as it took to get to its start a launch lasts at least, where time counts.
const LEAST_STAY: u32 = 3;

/// What is the same for each launch.
#[derive(Default)]
pub struct Settings {
    /// Whether each step is picked at random, with nothing learnt.
    pub is_uniform: bool,
    /// Whether the steps may depend on how long earlier ones took.
    pub is_timed: bool,
    project: OnceLock<Project>,
}

/// All that decides the steps of a launch.
pub struct Plan {
    pub(super) way: Way,
    pub(super) author: Author,
    /// Whether the way has been taken as it is before, so that a variation would tell more.
    pub(super) may_mutate: bool,
    /// How many steps with no find end it.
    pub(super) patience: usize,
    pub(super) known: Knowledge,
    pub(super) random: Rng,
}

impl Settings {
    pub fn new(is_uniform: bool, is_timed: bool) -> Self {
        Self { is_uniform, is_timed, project: OnceLock::new() }
    }
}

impl Plan {
    /// About the most steps that it takes.
    pub fn most_steps(&self) -> usize {
        self.way.len() + MOST_PATIENCES * self.patience
    }

    /// Takes its steps on `player`, which was `launched` then. The lessons hold even after an error.
    pub fn run(
        self,
        player: &mut Player,
        launched: Instant,
        settings: &Settings,
        helpers: (&mut dyn Observer, &mut Provokers),
    ) -> (Lessons, Result<()>) {
        let project = settings.project.get_or_init(|| match player.session.app.map() {
            Some(map) if !settings.is_uniform => {
                Project { source: Source::read(map), samples: Samples::of(&map.root) }
            }
            _ => Project::default(),
        });
        let most_steps = self.most_steps();
        let Self { way, author, may_mutate, patience, known, random } = self;
        let mut walker = Walker::new(
            player,
            project,
            (known, random),
            (helpers.0, helpers.1),
            settings.is_timed,
        );

        let mut walk = || {
            walker.is_free = way.is_empty();
            walker.cue(Cue::Start)?;
            walker.is_free = false;
            approach::follow(&mut walker, &way, author, may_mutate)?;

            let stay = if settings.is_timed {
                launched.elapsed() * (1 + LEAST_STAY)
            } else {
                Duration::ZERO
            };
            walker.tally.barren = 0;
            while walker.goes_on() && walker.tally.idle <= MOST_IDLE_STEPS {
                let is_spent =
                    walker.tally.barren >= patience + way.len() || walker.tally.steps >= most_steps;
                if is_spent && launched.elapsed() >= stay {
                    break;
                }
                advance(&mut walker, settings)?;
            }
            Ok(())
        };
        let walked = walk();
        (walker.finish(), walked)
    }
}

/// Makes the next move, unless a monitor takes steps instead.
fn advance(walker: &mut Walker<'_>, settings: &Settings) -> Result<()> {
    walker.is_free = true;
    walker.answer_dialog()?;
    if !walker.can_step() || walker.cue(Cue::Screen(walker.choices.place))? {
        return Ok(());
    }

    let mut offers = stages::offers(walker);
    let index = if settings.is_uniform {
        offers.retain(|offer| offer.is_plain);
        walker.random.usize(..offers.len())
    } else {
        let moves = || offers.iter().map(|offer| offer.step);
        let (index, appeal) = walker.pick(moves()).expect("waiting is always on offer");
        let place = walker.choices.place;
        let moves = walker.known.moves.at(place).unwrap_or_else(|| moves().collect());
        walker.learn(Lesson::Rated { place, moves, appeal });
        index
    };
    offers.swap_remove(index).run(walker)
}
