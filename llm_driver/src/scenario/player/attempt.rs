//! Takes one fresh app through the bullets of a scenario.

use llm_schema::{Action, Format};

use super::steps::{Halt, Player};
use crate::App;
use crate::hunt::Docket;
use crate::report::{self, Case, Finding, Played, Verdict};
use crate::rules::Rules;
use crate::scenario::file::Bullet;
use crate::scenario::plan::Entry;
use crate::scenario::{Error, Suite};
use crate::task::{Budget, Conclusion, Journal, Run, Stop};
use crate::trace::{Passage, Trace};

/// What all the attempts at a case have in common.
#[derive(Clone, Copy)]
pub(super) struct Cast<'a> {
    pub suite: &'a Suite,
    pub entry: &'a Entry,
    pub app: &'a App,
    pub rules: &'a Rules,
}

pub(super) struct Attempt {
    pub case: Case,
    pub findings: Vec<Finding>,
    pub docket: Docket,
    /// The steps that were taken for each bullet.
    pub passages: Vec<Passage>,
    /// Whether those hold anything that is in neither the scenario nor its trace.
    pub has_news: bool,
}

impl Cast<'_> {
    /// Plays the scenario by `trace`, or else with the model, which is given the `advice`.
    pub fn attempt(
        self,
        trace: Option<&Trace>,
        advice: Option<&str>,
        journal: &mut Journal<'_>,
    ) -> Result<Attempt, Error> {
        let (scenario, counsel) = (&self.entry.scenario, self.suite.counsel.as_ref());
        let mut session = self.app.watched().start()?;
        // An aim holds the message that its control sends.
        session.set_format(Format::Classic);

        let budget = Budget::start(&self.suite.options.run, counsel, scenario.bullets.len() as u32);
        let mut player =
            Player::new(self, Run::begin(session, budget, journal, self.rules)?, advice);

        let mut passages = Vec::new();
        let played = (0..scenario.bullets.len()).try_for_each(|place| {
            passages.push(player.bullet(place, trace.map(|trace| &trace.passages[place]))?);
            Ok(())
        });
        let stop = played.map_or_else(|Halt(reason)| Stop::Short(reason), |()| Stop::Finished);

        let goal = self.goal(passages.len());
        let Player { run, heals, has_news, .. } = player;
        let Conclusion { mut case, findings, docket } =
            run.conclude(stop, &goal, self.app, counsel);

        case.bullets = passages.iter().map(report::Bullet::from).collect();
        let stumbled = scenario.bullets.get(passages.len()).map(Bullet::unreached);
        case.bullets
            .extend(stumbled.map(|bullet| report::Bullet { status: case.status, ..bullet }));
        findings.iter().for_each(|finding| case.charge(finding, self.suite.options.run.fail_on));
        if case.status == Verdict::Passed {
            self.qualify(&mut case);
        }

        case.played = Some(match trace {
            _ if !heals.is_empty() => Played::Healed,
            Some(_) => Played::Replayed,
            None if has_news => Played::Recorded,
            None => Played::AsWritten,
        });
        case.first_attempt = (!heals.is_empty()).then_some(Verdict::Undecided);
        case.recoveries = heals.into_iter().map(|heal| heal.told).collect();
        Ok(Attempt { case, findings, docket, passages, has_news })
    }

    /// The scenario up to the bullet at `place`, for a reviewer.
    fn goal(self, place: usize) -> String {
        let scenario = &self.entry.scenario;
        let bullets = scenario.bullets.iter().take(place + 1).map(|bullet| format!("- {bullet}"));
        let head = [&self.entry.name].into_iter().chain(&scenario.notes).cloned();
        head.chain(bullets).collect::<Vec<_>>().join("\n")
    }

    /// Says what a pass rests on, where that is not checks.
    fn qualify(self, case: &mut Case) {
        if self.entry.setting.translated {
            case.reason = "every step was carried out; no check applies to a translation".into();
        } else if case.is_model_judged() && case.bullets.iter().all(|it| it.checks.is_empty()) {
            case.reason = "a model judged it true".into();
        }
    }
}

impl From<&Passage> for report::Bullet {
    fn from(passage: &Passage) -> Self {
        Self {
            text: passage.bullet.clone().unwrap_or_default(),
            status: Verdict::Passed,
            checks: passage.checks().map(Action::to_string).collect(),
            model_judged: passage.judged.is_some(),
        }
    }
}
