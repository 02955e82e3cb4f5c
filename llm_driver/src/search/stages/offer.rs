//! A move that a stage can make on this screen.

use crate::error::Result;
use crate::search::moves::Move;
use crate::search::walker::Walker;

type Run = Box<dyn FnOnce(&mut Walker<'_>) -> Result<()>>;

pub struct Offer {
    pub step: Move,
    /// Whether it needs nothing that was learnt, and so is part of a plain random walk.
    pub is_plain: bool,
    run: Run,
}

impl Offer {
    /// `run` credits the move itself, before any monitor follows it up.
    pub fn plain(
        step: Move,
        run: impl FnOnce(&mut Walker<'_>, Move) -> Result<()> + 'static,
    ) -> Self {
        Self { step, is_plain: true, run: Box::new(move |walker| run(walker, step)) }
    }

    /// Steps that belong together, so that no monitor starts an experiment between them.
    pub fn sequence(step: Move, run: impl FnOnce(&mut Walker<'_>) -> Result<()> + 'static) -> Self {
        let run: Run = Box::new(move |walker| {
            walker.attempt(step, |walker| {
                walker.is_free = false;
                run(walker)
            })
        });
        Self { step, is_plain: false, run }
    }

    pub fn run(self, walker: &mut Walker<'_>) -> Result<()> {
        (self.run)(walker)
    }
}
