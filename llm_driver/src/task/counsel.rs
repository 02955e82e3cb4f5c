//! The model of a run, and the one way to ask it.

use std::num::NonZeroUsize;
use std::sync::{Condvar, Mutex, PoisonError};

use minijinja::{Value, context};
use serde::de::DeserializeOwned;
use serde_json::json;

use super::{Error, Journal, Options, Prompts};
use crate::Session;
use crate::model::{self, Manual, Model, Request, Schema};
use crate::report::Finding;

/// How often a question is asked, while its reply cannot be used.
const MOST_TRIES: usize = 2;

/// A model with its prompts, which all the cases of a run share.
pub(crate) struct Counsel {
    model: Box<dyn Model>,
    pub prompts: Prompts,
    pub vision: bool,
    /// How many more requests may be under way.
    free: Mutex<usize>,
    freed: Condvar,
    /// The findings that it has reviewed, so that it reviews none twice and can tell duplicates.
    pub(super) reviewed: Mutex<Vec<Finding>>,
}

/// A question that needs no history, with a JSON object for an answer.
pub(crate) struct Question {
    /// The name of its template, without `.md`.
    pub name: &'static str,
    pub context: Value,
    /// The JSON Schema of each field of the answer, in the order in which to write them.
    pub fields: serde_json::Value,
}

impl Counsel {
    pub fn new(model: Box<dyn Model>, prompts: Prompts, options: &Options) -> Self {
        Self {
            model,
            prompts,
            vision: options.vision,
            free: Mutex::new(usize::MAX),
            freed: Condvar::new(),
            reviewed: Mutex::default(),
        }
    }

    pub fn with_most_requests(self, most: NonZeroUsize) -> Self {
        Self { free: Mutex::new(most.get()), ..self }
    }

    pub fn name(&self) -> &str {
        self.model.name()
    }

    /// Whether a person is playing the model, who can attend to only one case at a time.
    pub fn is_manual(&self) -> bool {
        self.name() == Manual::NAME
    }

    /// Sends `request` without its secrets, and with a screenshot if the user has asked for those.
    /// The inner error is about this one reply, after which it is worth asking again.
    pub fn ask(
        &self,
        mut request: Request,
        session: &mut Session,
        journal: &mut Journal<'_>,
    ) -> Result<Result<String, model::Error>, Error> {
        request.system = session.redact(&request.system);
        request.prompt = session.redact(&request.prompt);
        request.image = match self.vision.then(|| session.screenshot()) {
            // An app that has ended has no picture, and the text tells of that.
            Some(Err(crate::Error::Ended { .. } | crate::Error::Declined { .. })) => None,
            image => image.transpose()?,
        };

        journal.asking(self.name(), &request)?;
        match self.in_turn(|| self.model.ask(&request)) {
            Ok(reply) => {
                journal.answered(&session.redact(&reply.text), reply.usage)?;
                Ok(Ok(reply.text))
            }
            Err(error) => {
                journal.answered(&session.redact(&format!("(none: {error})")), error.usage())?;
                if error.is_bad_reply() { Ok(Err(error)) } else { Err(error.into()) }
            }
        }
    }

    /// The answer to `question`, unless the reply is something else each time that it is asked.
    pub fn answer<T: DeserializeOwned>(
        &self,
        Question { name, context, fields }: Question,
        session: &mut Session,
        journal: &mut Journal<'_>,
    ) -> Result<Option<T>, Error> {
        let system = self.prompts.render("question.md", context! { vision => self.vision })?;
        let prompt = self.prompts.render(&format!("{name}.md"), context)?;
        let mut request = Request::new(system, &prompt);

        let required: Vec<_> = fields.as_object().into_iter().flat_map(|it| it.keys()).collect();
        let json = json!({
            "type": "object",
            "properties": fields,
            "required": required,
            "additionalProperties": false,
        });
        request.schema = Some(Schema { name, json });

        for _ in 0..MOST_TRIES {
            let reason = match self.ask(request.clone(), session, journal)? {
                Ok(reply) => match first_object(&session.redact(&reply)) {
                    Ok(answer) => return Ok(Some(answer)),
                    Err(reason) => reason,
                },
                Err(error) => session.redact(&error.to_string()),
            };
            journal.remark(&format!("The reply cannot be used: {reason}"));
            request.prompt = self.prompts.render("again.md", context! { prompt, reason })?;
        }
        Ok(None)
    }

    fn in_turn<T>(&self, ask: impl FnOnce() -> T) -> T {
        let free = || self.free.lock().unwrap_or_else(PoisonError::into_inner);
        let turn = self.freed.wait_while(free(), |free| *free == 0);
        *turn.unwrap_or_else(PoisonError::into_inner) -= 1;

        let asked = ask();
        *free() += 1;
        self.freed.notify_one();
        asked
    }
}

/// The JSON object that a reply holds, whatever reasoning or code fences stand around it.
fn first_object<T: DeserializeOwned>(reply: &str) -> Result<T, String> {
    let reply = reply.rsplit_once("</think>").map_or(reply, |(_, answer)| answer);
    let start = reply.find('{').ok_or("it holds no JSON object")?;
    T::deserialize(&mut serde_json::Deserializer::from_str(&reply[start..]))
        .map_err(|error| error.to_string())
}
