//! The steps that a walker takes for the monitors.

use llm_schema::{Action, Check};

use super::Walker;
use crate::error::Result;
use crate::monitor::widget::empty_inputs;
use crate::monitor::{Host, Sighting, Subject};
use crate::record::{Author, Class, Record, Step};
use crate::search::choices::Verb;
use crate::search::inputs::Style;

/// How many inputs are filled in for a monitor, which must remember each of those steps.
const MOST_FILLED: usize = 4;

impl Subject for Walker<'_> {
    fn host(&self) -> Host {
        self.player.host()
    }

    fn last(&self) -> &Record {
        &self.player.last
    }

    fn steps(&self) -> &[Step] {
        &self.player.steps
    }

    fn take(&mut self, action: &Action, author: Author) -> Result<Option<Class>> {
        // A property answers its own dialogs, and runs to its end.
        if author == Author::Explorer {
            self.answer_dialog()?;
            // An experiment that has hung the app would do so on each screen, for the whole timeout.
            if !self.can_step() || self.known.hangs.contains(action) {
                return Ok(None);
            }
        }
        let before = self.screen().clone();
        self.player.session.app.options.is_quick = true;
        let class = self.player.take(action, author)?;
        if class.is_some() {
            self.count(&before);
        }
        Ok(class)
    }

    fn holds(&mut self, check: &Check) -> Result<bool> {
        self.player.holds(check)
    }

    fn await_work(&mut self) -> Result<()> {
        Subject::await_work(self.player)?;
        self.look_around(None);
        Ok(())
    }

    fn report(&mut self, sighting: Sighting) {
        self.player.report(sighting);
    }

    fn roam(&mut self) -> Result<()> {
        self.answer_dialog()?;
        let moves = Vec::from_iter(self.choices.all.iter().map(|choice| choice.step));
        match self.pick(moves.into_iter()) {
            Some((index, _)) => self.operate_any(&self.choices.all[index].clone()),
            None => Ok(()),
        }
    }

    fn fill(&mut self) -> Result<()> {
        let ids = Vec::from_iter(
            empty_inputs(self.screen()).take(MOST_FILLED).map(|input| input.id.clone()),
        );
        for id in ids {
            if let Some((index, choice)) = self.choices.by_id(self.player.screen(), &id, Verb::Type)
            {
                self.operate(&choice, index, Style::Sane)?;
            }
        }
        Ok(())
    }

    fn end_launch(&mut self) {
        self.tally.is_ended = true;
    }
}
