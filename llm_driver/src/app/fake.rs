//! An app that is a plain function, so that the engine can be tested with no process.

use std::sync::Arc;
use std::time::Duration;

use llm_schema::wire::Options;
use llm_schema::{Action, Capabilities, Node, Outcome, Refusal, Role, Screen, Source, Status};

use super::backend::Backend;
use super::script::Script;
use super::{Address, App};
use crate::error::{Result, bail};

pub(super) struct Fake {
    script: Script,
    launch: usize,
    actions: Vec<Action>,
    screen: Screen,
}

impl App {
    pub(crate) fn scripted(
        view: impl Fn(usize, &[Action]) -> Result<Vec<Node>, llm_schema::Ending> + Send + Sync + 'static,
    ) -> Self {
        Self::new(Address::Fake(Script { view: Arc::new(view), launches: Arc::default() }))
    }
}

/// A widget whose id is its name in lower case, unless it is a text.
pub(crate) fn node(role: Role, name: &str) -> Node {
    let mut node = Node::new(role, name);
    node.depth = 1;
    node.bounds = llm_schema::Rect { x: 0.0, y: 0.0, width: 100.0, height: 20.0 };
    if role != Role::Text {
        node.id = name.to_lowercase();
        node.source = Some(Source::new("fake.rs", llm_schema::stable_hash(name) % 1000));
    }
    node
}

impl Script {
    pub(super) fn launch(&self) -> Fake {
        let launch = self.launches.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        Fake { script: self.clone(), launch, actions: Vec::new(), screen: Screen::default() }
    }
}

impl Fake {
    fn perform(&mut self, action: Action) -> Status {
        match (action.check(), action.target().map(|target| target.resolve(&self.screen))) {
            (Some(check), _) => return check.evaluate(&self.screen).into(),
            (_, Some(Err(refusal))) => return Status::Refused(refusal),
            (_, Some(Ok(index))) if self.screen[index].disabled => {
                return Status::Refused(Refusal::new("it is disabled"));
            }
            (_, Some(Ok(index))) => {
                let id = llm_schema::Target::Id(self.screen[index].id.clone());
                self.actions.push(action.aimed_at(id));
            }
            _ => self.actions.push(action),
        }
        Status::Done
    }
}

impl Backend for Fake {
    fn step(&mut self, action: Option<&str>, options: &Options) -> Result<Outcome> {
        self.actions.extend(options.fires_timers.then_some(Action::Wait(Duration::from_secs(10))));
        let text = action.unwrap_or_default();
        let parsed: Option<Result<Action, Refusal>> = action.map(str::parse);
        let spelling =
            parsed.clone().and_then(Result::ok).map_or(text.to_owned(), |it| it.to_string());

        let mut status = match ((self.script.view)(self.launch, &self.actions), parsed) {
            (Ok(_), Some(Ok(action))) => self.perform(action),
            (_, Some(Err(refusal))) => Status::Invalid(refusal),
            _ => Status::Done,
        };
        let before = self.screen.clone();
        match (self.script.view)(self.launch, &self.actions) {
            Ok(nodes) => {
                self.screen = Screen::new([vec![Node::new(Role::Window, "Fake")], nodes].concat())
            }
            Err(ending) => status = Status::Ended(ending),
        }

        let mut outcome = Outcome::new(spelling, status, self.screen.clone());
        if !before.nodes().is_empty() {
            outcome.changes = self.screen.changes_since(&before);
        }
        Ok(outcome)
    }

    fn restart(&mut self, app: &App) -> Result<Outcome> {
        *self = self.script.launch();
        self.step(None, &app.options)
    }

    fn screenshot(&mut self) -> Result<Vec<u8>> {
        bail!("a script has no picture")
    }

    fn state(&mut self) -> Result<serde_json::Value> {
        bail!("a script has no state")
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities::ALL
    }

    fn is_running(&self) -> bool {
        (self.script.view)(self.launch, &self.actions).is_ok()
    }

    fn output(&self) -> String {
        String::new()
    }
}
