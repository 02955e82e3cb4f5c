//! One launch of the search: the way to its start, and then one move after another.

use std::time::{Duration, Instant};

use fastrand::Rng;

use super::knowledge::{Knowledge, Lesson};
use super::scheduler::Start;
use super::settings::Settings;
use super::walker::{Lessons, Tally, Walker, Watched};
use super::{approach, stages};
use crate::error::Result;
use crate::monitor::Cue;

/// After this many steps with no control on the screen, the app is stuck.
const MOST_IDLE_STEPS: usize = 12;
/// How many times its patience a launch may last, if it keeps finding things.
const MOST_PATIENCES: usize = 6;
/// How many times as long as it took to get to its start a launch lasts at least, where time counts.
const LEAST_STAY: u32 = 3;

/// How many times sooner a step counts as hung once the app has. A replay still waits in full.
const HASTE_AFTER_A_HANG: u32 = 4;

/// All that decides the steps of a launch.
pub struct Plan {
    pub(super) start: Start,
    pub(super) known: Knowledge,
    pub(super) random: Rng,
}

impl Plan {
    /// About the most steps that it takes.
    pub fn most_steps(&self) -> usize {
        most_steps(&self.start)
    }

    /// Takes its steps on `app`, which was `launched` then. The lessons hold even after an error.
    pub fn run(
        self,
        app: Watched<'_>,
        launched: Instant,
        settings: &Settings,
    ) -> (Lessons, Result<()>) {
        let (Self { start, known, random }, Watched { player, observer, provokers }) = (self, app);
        let patience = player.session.app.options.hang_after;
        if settings.is_timed && !known.hangs.is_empty() {
            player.session.app.options.hang_after /= HASTE_AFTER_A_HANG;
        }
        let app = Watched { player, observer, provokers };
        let mut walker = Walker::new(app, settings, known, random);

        let approached = approach::follow(&mut walker, &start);
        let replayed = start.stored.filter(|_| approached.is_ok() && walker.goes_on());
        let walked = approached.and_then(|()| walk(&mut walker, &start, launched, settings));
        walker.player.session.app.options.hang_after = patience;
        (Lessons { replayed, ..walker.finish() }, walked)
    }
}

fn most_steps(start: &Start) -> usize {
    start.way.len() + MOST_PATIENCES * start.patience
}

/// Makes moves until they have found nothing for long enough.
fn walk(
    walker: &mut Walker<'_>,
    start: &Start,
    launched: Instant,
    settings: &Settings,
) -> Result<()> {
    let stay =
        if settings.is_timed { launched.elapsed() * (1 + LEAST_STAY) } else { Duration::ZERO };
    walker.tally.barren = 0;

    while walker.goes_on() && walker.tally.idle <= MOST_IDLE_STEPS {
        let Tally { barren, steps, .. } = walker.tally;
        let is_spent = barren >= start.patience + start.way.len() || steps >= most_steps(start);
        if is_spent && launched.elapsed() >= stay {
            break;
        }
        advance(walker, settings)?;
    }
    Ok(())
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
