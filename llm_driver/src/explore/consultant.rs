//! Spends a model's calls where the search is blind.
//!
//! The search pauses a few times, and its clock stands still. In each pause the model may
//!
//! | | Sees | Gives |
//! |---|---|---|
//! | [read](reader) | what is new on the screens | bug reports, tests, and steps to try |
//! | [push the frontier](frontier) | source that has not run | steps to try |
//! | [review](reviews) | the replay of a failed test, or of a lead | whose fault it is |
//!
//! It only ever adds to what the search has, so a model that is of no use changes no step of it.

mod allowance;
mod desk;
mod frontier;
mod reader;
mod reviews;
mod source;
mod suite;
mod tour;
mod untested;
mod vet;

pub(super) use desk::State;
pub(super) use suite::Suite;

use self::desk::Desk;
use self::frontier::Frontier;
use self::reader::Reader;
use self::reviews::Reviews;
use super::campaign::Campaign;
use crate::agent::ModelClient;
use crate::app::App;
use crate::engine::{Run, Verified};
use crate::error::Result;
use crate::monitors::broken_property::Tally;
use crate::report::{Case, Stats};
use crate::text::count;

pub(super) struct Consultant<'a> {
    desk: Desk<'a>,
    reader: Reader,
    frontier: Frontier,
    reviews: Reviews,
    /// Whether the user has asked for a suite, so that a run which drafts none has not done its job.
    must_draft: bool,
}

impl<'a> Consultant<'a> {
    pub fn new(
        campaign: &'a Campaign,
        client: &'a ModelClient,
        app: &App,
        suite: Suite,
        must_draft: bool,
    ) -> Self {
        let desk = Desk::new(campaign, client, app);
        desk.announce();
        let (frontier, reviews) = Default::default();
        Self { desk, reader: Reader::new(suite), frontier, reviews, must_draft }
    }

    /// Takes its turn once this `share` of the search is done. An error ends its part in the run,
    /// and nothing else.
    pub fn consult(&mut self, share: f64, state: &mut State<'_, '_>) {
        let Campaign { clock, progress, .. } = self.desk.campaign;
        let consulted = progress.suspend(|| clock.pause(|| self.take_turn(share, state)));
        self.desk.note_loss(consulted);
    }

    fn take_turn(&mut self, share: f64, state: &mut State<'_, '_>) -> Result<()> {
        let Self { desk, reader, frontier, reviews, .. } = self;
        let is_last = share >= 1.0;

        reader.hear(reviews.counterexamples(desk, state));
        if !is_last {
            frontier.push(share, desk, state)?;
        }
        while desk.may_ask(share) && reader.read(desk, state)? {
            reader.hear(reviews.counterexamples(desk, state));
        }
        if is_last {
            reviews.leads(desk, state)?;
        }
        Ok(())
    }

    /// Adds the drafts that held or found a bug to the suite, and takes the others from `cases`.
    pub fn finish(
        self,
        tallies: &[Tally],
        findings: &[(Option<String>, Verified)],
        cases: &mut Vec<Case>,
        run: &mut Run,
        stats: &mut Stats,
    ) -> Result<()> {
        let Self { desk, reader, must_draft, .. } = self;
        let mut suite = reader.suite;
        suite.sift(tallies, findings, cases);
        let written = suite.write(&desk.campaign.opening, cases);

        let (calls, tokens) = (count(desk.log.stats.model_calls, "call"), desk.tokens_spent());
        desk.log.remark(&format!("The model took {calls} and {tokens}. {}", suite.summary()));
        let lack =
            (must_draft && suite.is_empty()).then_some("no draft of the model's could be kept");
        if let Some(reason) = desk.loss.as_deref().or(lack) {
            run.doubt(reason);
        }
        *stats += &desk.log.stats;
        written
    }
}
