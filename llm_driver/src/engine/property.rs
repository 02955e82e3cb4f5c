//! Checks what must hold in many states: `always:` after each step, and a property where it applies.

use std::mem;

use llm_schema::{Action, Check, Evaluation, Refusal, Status, Text};

use super::step::is_avoided;
use super::{Author, Class, Player};
use crate::app::App;
use crate::error::Result;
use crate::report::Kind;
use crate::rules::{Origin, Property, Suspicion};
use crate::text::brief;

/// What came of trying a property in one state.
#[derive(Debug, Clone, PartialEq)]
pub enum Trial {
    /// Its `when` does not hold.
    NotApplicable,
    Held,
    Broken,
    /// An action could not be taken, for this reason.
    Refused(String),
    /// A check could not be evaluated, for this reason.
    Unknown(String),
}

impl Player {
    /// Whether each of `checks` holds now. That takes no step.
    pub fn meets<'a>(&mut self, checks: impl IntoIterator<Item = &'a Check>) -> Result<bool> {
        for check in checks {
            let holds = match check {
                _ if !self.is_running() => false,
                Check::World(..) => {
                    self.session.act(&format!("expect {check}"))?.status == Status::Held
                }
                _ => self.session.variables.evaluate(check, self.screen()).holds(),
            };
            if !holds {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Runs `property` from here if it applies, and suspects it if it is broken.
    pub fn try_property(&mut self, property: &Property) -> Result<Trial> {
        let was_quick = mem::replace(&mut self.session.app.options.is_quick, false);
        let trial = self.run_property(property);
        self.session.app.options.is_quick = was_quick;
        trial
    }

    fn run_property(&mut self, property: &Property) -> Result<Trial> {
        // A check waits for the app's work, after which the `when` may no longer hold.
        if !self.last.outcome.busy.is_empty() {
            self.await_work()?;
        }
        if !self.meets(&property.when)? || !self.is_running() {
            return Ok(Trial::NotApplicable);
        }

        for (index, action) in property.steps.iter().enumerate() {
            let (screen, avoid) = (self.screen(), &self.session.app.options.avoid);
            let target = action.target().and_then(|target| target.resolve(screen).ok());
            if target.is_some_and(|target| is_avoided(screen, target, avoid)) {
                return Ok(Trial::Refused(format!(
                    "{} is on a control to avoid",
                    action.without_input()
                )));
            }
            self.play_all([action], Author::Borrowed, |_| Ok(()))?;

            let outcome = &self.last.outcome;
            let told = || brief(format_args!("{} {}", outcome.action, outcome.status));
            match self.last.class {
                Class::Done | Class::Held | Class::Quit => {}
                Class::Failed if action.check().is_some() => {
                    let (title, origin) = (&property.title, property.origin);
                    let steps = property.steps[..=index].to_vec();
                    self.suspect(Suspicion {
                        which: Some(told()),
                        property: Some(Property { steps, ..property.clone() }.into()),
                        ..Suspicion::new(
                            Kind::BrokenProperty,
                            origin,
                            title,
                            format!("Does not hold: {title}"),
                        )
                    });
                    return Ok(Trial::Broken);
                }
                Class::Unknown => return Ok(Trial::Unknown(told())),
                _ => return Ok(Trial::Refused(told())),
            }
        }
        Ok(Trial::Held)
    }

    pub(super) fn check_invariants(&mut self) {
        let is_declared = |text: &Text, app: &App| !matches!(text, Text::Secret(name) if !app.secrets.contains(name));

        for check in if self.is_running() { self.rules.always.clone() } else { Vec::new() } {
            let evaluation =
                match check.texts().iter().find(|it| !is_declared(it, &self.session.app)) {
                    Some(secret) => Evaluation::Unknown(Refusal::new(format!(
                        "{secret} is not a declared secret"
                    ))),
                    None => self.session.variables.evaluate(&check, self.screen()),
                };
            match evaluation {
                Evaluation::Holds => self.run.has_invariants = true,
                Evaluation::Unknown(why) => self.run.doubt(format_args!(
                    "`{check}` must always hold, but cannot be evaluated: {why}"
                )),
                Evaluation::Fails(why) => {
                    let title = format!("`{check}` must always hold, but {why}");
                    let suspicion = Suspicion::new(
                        Kind::FailedCheck,
                        Origin::Invariant,
                        check.to_string(),
                        title,
                    );
                    self.suspect(Suspicion { last_step: Some(Action::Expect(check)), ..suspicion });
                }
            }
        }
    }
}
