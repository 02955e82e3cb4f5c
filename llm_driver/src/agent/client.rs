//! The model of a run, and the one way to ask it.

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::time::Instant;

use minijinja::{Value, context};
use serde::de::DeserializeOwned;
use tokio::sync::Semaphore;

use super::{Prompts, reply};
use crate::engine::{Log, Player};
use crate::error::{Error, Result};
use crate::model::{self, Manual, Model, Request, Schema};
use crate::report::Finding;
use crate::secrets;

const MOST_REQUESTS: usize = 4;
/// How often a question is asked, while its reply cannot be used.
const MOST_TRIES: usize = 2;

/// A model with its prompts, which all the cases of a run share.
pub struct ModelClient {
    pub model: Box<dyn Model>,
    pub prompts: Prompts,
    pub vision: bool,
    /// A permit for each request that may be under way.
    requests: Semaphore,
    /// The findings that it has reviewed, so that it reviews none twice and can tell duplicates.
    pub(super) reviewed: Mutex<Vec<Finding>>,
}

/// A question that needs no history, with a JSON object for an answer.
pub struct Question {
    /// The name of its template, without `.md`.
    pub name: &'static str,
    pub context: Value,
    /// The JSON Schema of each field of the answer, in the order in which to write them.
    pub fields: serde_json::Value,
    pub deadline: Option<Instant>,
}

impl ModelClient {
    pub fn new(
        model: Box<dyn Model>,
        prompts: Prompts,
        most_requests: Option<NonZeroUsize>,
    ) -> Self {
        let most = most_requests.map_or(MOST_REQUESTS, NonZeroUsize::get);
        let requests = Semaphore::new(most.min(Semaphore::MAX_PERMITS));
        Self { model, prompts, vision: false, requests, reviewed: Mutex::default() }
    }

    /// Whether a person is playing the model, who can attend to only one case at a time.
    pub fn is_manual(&self) -> bool {
        self.model.name() == Manual::NAME
    }

    /// A screenshot, if the user has asked for those and the app can still give one.
    pub fn picture(&self, player: &mut Player) -> Option<Vec<u8>> {
        self.vision.then(|| player.session.screenshot().ok()).flatten()
    }

    /// Sends `request` with no secret in it, other than passwords that the text `known` has. The
    /// inner error is about this one reply, after which it is worth asking again.
    pub fn ask(
        &self,
        mut request: Request,
        image: Option<Vec<u8>>,
        known: &str,
        log: &mut Log,
    ) -> Result<Result<String, model::Error>> {
        request.system += &self.prompts.notes;
        for text in [&mut request.system, &mut request.prompt] {
            *text = secrets::mask_unless(text, |value| known.contains(value));
        }
        request.image = image;
        log.request(self.model.name(), &request);

        let _permit = futures::executor::block_on(self.requests.acquire());
        match self.model.ask(&request) {
            Ok(reply) => {
                log.reply(&reply.text, reply.usage);
                Ok(Ok(reply.text))
            }
            Err(error) => {
                log.reply(&format!("(none: {error})"), error.usage());
                if error.is_bad_reply() { Ok(Err(error)) } else { Err(Error::new(error)) }
            }
        }
    }

    /// The answer to `question`, unless the reply is something else each time that it is asked.
    pub fn answer<T: DeserializeOwned>(
        &self,
        question: Question,
        player: &mut Player,
    ) -> Result<Option<T>> {
        let picture = self.picture(player);
        self.answer_with(question, picture, &mut player.log)
    }

    /// As [`answer`](Self::answer), with no app at hand.
    pub fn answer_with<T: DeserializeOwned>(
        &self,
        question: Question,
        picture: Option<Vec<u8>>,
        log: &mut Log,
    ) -> Result<Option<T>> {
        let system = self.prompts.render("question.md", context! { vision => self.vision })?;
        self.answer_under(system, question, picture, log)
    }

    /// As [`answer_with`](Self::answer_with), under these instructions.
    pub fn answer_under<T: DeserializeOwned>(
        &self,
        system: String,
        Question { name, context, fields, deadline }: Question,
        picture: Option<Vec<u8>>,
        log: &mut Log,
    ) -> Result<Option<T>> {
        let prompt = self.prompts.render(&format!("{name}.md"), context)?;
        let schema = Some(Schema { name, json: reply::object_schema(&fields) });
        let mut request = Request { schema, deadline, ..Request::new(system, &prompt) };

        for _ in 0..MOST_TRIES {
            let reply = self.ask(request.clone(), picture.clone(), "", log)?;
            let reason = match reply
                .map_err(|error| error.to_string())
                .and_then(|it| reply::first_object(&it))
            {
                Ok(answer) => return Ok(Some(answer)),
                Err(reason) => reason,
            };
            log.remark(&format!("The reply cannot be used: {reason}"));
            request.prompt = self.prompts.render("again.md", context! { prompt, reason })?;
        }
        Ok(None)
    }
}
