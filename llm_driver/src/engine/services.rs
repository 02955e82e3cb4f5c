//! What the engine does for the monitors: it takes their steps, and launches their replays.

use std::{fs, mem};

use llm_schema::environment::HOST;
use llm_schema::{Action, Check, Screen, Source, Status};
use memchr::memmem;

use super::launcher::Launcher;
use super::watch::host;
use super::{Log, Player, Rules, Suspicion};
use crate::app::Address;
use crate::error::Result;
use crate::fingerprint::Fingerprint;
use crate::monitor::{Cue, Halt, Host, Lab, Moment, Probe, Replay, Sighting, Subject, Tries};
use crate::monitors::Kind;
use crate::record::{Author, Class, Record, Step, is_avoided};

impl Player {
    /// Lets the monitors take their own steps on this screen, as the audit does with Tab.
    pub fn provoke(&mut self) -> Result<()> {
        if !self.is_running() || !self.last.class.is_ok() {
            return Ok(());
        }
        let (kinds, screen) = (self.rules.kinds.clone(), Fingerprint::of(self.screen()).key());
        let (mut random, mut tries) = (fastrand::Rng::with_seed(0), Tries::default());
        let mut probe = Probe::new(self, &mut random, &mut tries, true);
        kinds.into_iter().try_for_each(|kind| {
            Halt::error(kind.monitor().provoke(Cue::Screen(screen), &mut probe))
        })
    }
}

impl Subject for Player {
    fn host(&self) -> Host {
        host(&self.session)
    }

    fn last(&self) -> &Record {
        &self.last
    }

    fn steps(&self) -> &[Step] {
        &self.steps
    }

    fn take(&mut self, action: &Action, author: Author) -> Result<Option<Class>> {
        let options = &mut self.session.app.options;
        if self.last.class == Class::Crashed
            || is_avoided(action, &self.last.outcome.screen, &options.avoid)
        {
            return Ok(None);
        }
        // Only the explorer's own steps may cut the app's work short.
        let is_quick = options.is_quick && author == Author::Explorer;
        let was_quick = mem::replace(&mut options.is_quick, is_quick);
        let played = self.play_all([action], author);
        self.session.app.options.is_quick = was_quick;
        played.map(|_| Some(self.last.class))
    }

    fn holds(&mut self, check: &Check) -> Result<bool> {
        Ok(match check {
            _ if !self.is_running() => false,
            Check::World(..) => {
                self.session.perform(&Action::Expect(check.clone()))?.status == Status::Held
            }
            _ => self.session.variables.evaluate(check, self.screen()).holds(),
        })
    }

    fn await_work(&mut self) -> Result<()> {
        let was_quick = mem::take(&mut self.session.app.options.is_quick);
        let awaited = Self::await_work(self);
        self.session.app.options.is_quick = was_quick;
        awaited
    }

    fn report(&mut self, sighting: Sighting) {
        self.suspect(Suspicion::of(Kind::BrokenProperty, sighting));
    }
}

impl Lab for Launcher<'_> {
    fn replay(&self, steps: &[Action]) -> Result<Replay> {
        let mut player =
            Player::start(self.app, &Rules::default().with(self.kind), Log::default())?;
        let mut moments = vec![Moment::new(0, &player.last, &Screen::default())];
        let mut is_through = true;

        for action in steps {
            let before = player.screen().clone();
            let class =
                if player.is_running() { player.take(action, Author::Explorer)? } else { None };
            is_through &= class.is_some_and(Class::is_ok);
            moments.push(Moment::new(player.steps.len(), &player.last, &before));
        }

        let own = player.raised.iter().filter(|raised| Some(raised.kind) == self.kind);
        let faulty = own.filter_map(|raised| raised.sighting.node.as_deref().cloned()).collect();
        self.suspects.borrow_mut().merge(player.take_run().suspects);
        Ok(Replay { moments, is_through: is_through && player.is_running(), faulty })
    }

    fn source(&self, source: &Source) -> Option<String> {
        fs::read_to_string(self.app.source_file(&source.file)?).ok()
    }

    fn has_literal(&self, text: &str) -> Option<bool> {
        let Address::Program(path) = &self.app.address else { return None };
        let program = self.program.get_or_init(|| fs::read(path).ok()).as_ref()?;
        let has = |text: &str| memmem::find(program, text.as_bytes()).is_some();
        // A script that only starts the app lacks what every driven program holds.
        let has_host = || has(HOST) && !program.starts_with(b"#!");
        if has(text) { Some(true) } else { has_host().then_some(false) }
    }
}
