//! Takes a launch's steps again with no result held back, to learn whether the timing matters.

use llm_schema::Action;

use super::step::Step;
use super::{Author, Log, Player};
use crate::relations::race;
use crate::report::Kind;
use crate::rules::{Rules, Suspicion};

/// The first `count` of `all`, and if the twin `is_prompt`, the others without `hold` and `release`.
pub(super) fn steps(all: &[Step], count: usize, is_prompt: bool) -> Vec<String> {
    let (first, rest) = all.split_at(count.min(all.len()));
    let is_kept =
        |step: &&Step| is_prompt && !matches!(step.action, Action::Hold | Action::Release(_));
    first.iter().chain(rest.iter().filter(is_kept)).map(|step| step.action.to_string()).collect()
}

impl Player {
    /// Compares the app with its twin, if held results have just been delivered.
    pub(super) fn race(&self) -> Option<Suspicion> {
        let app = &self.session.app;
        let count = race::steps_before_hold(&self.moments)
            .filter(|_| self.rules.kinds.contains(&Kind::Race) && app.can_replay())?;

        // Any relation makes a player keep its moments.
        let rules = Rules::default().with([Kind::Stuck]);
        let mut twin = Player::start(app, &rules, Log::default()).ok()?;
        let is_through = twin.play_all(steps(&self.steps, count, true), Author::Trace, |_| Ok(()));
        is_through.ok()?.then(|| race::check(&self.moments, &twin.moments, count))?
    }
}
