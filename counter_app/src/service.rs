//! The counter's own typed interface, which is served beside the generic one.

#[allow(dead_code, unused, clippy::all)]
#[rustfmt::skip]
mod counter_capnp;

use std::rc::Rc;

use capnp::Error;
use counter_capnp::{UiMessage, counter_service};
use iced::remote::{Action, Format, Handle, Outcome, Status, Target};

pub fn counter(app: Handle) -> counter_service::Client {
    capnp_rpc::new_client(Service { app })
}

struct Service {
    app: Handle,
}

impl counter_service::Server for Service {
    async fn get_text_ui(
        self: Rc<Self>,
        _: counter_service::GetTextUiParams,
        mut results: counter_service::GetTextUiResults,
    ) -> capnp::Result<()> {
        let screen = done(self.app.look().await)?.screen;
        results.get().set_ui_text(screen.text(Format::Classic));
        Ok(())
    }

    async fn send_message(
        self: Rc<Self>,
        params: counter_service::SendMessageParams,
        _: counter_service::SendMessageResults,
    ) -> capnp::Result<()> {
        let message = params.get()?.get_message()?;
        let (id, kind) = (message.get_id()?.to_str()?, message.get_action()?);
        let target = Target::Id(id.to_owned());

        let screen = done(self.app.look().await)?.screen;
        let index =
            target.resolve(&screen).map_err(|refusal| Error::failed(refusal.to_string()))?;

        let action = match kind {
            UiMessage::TextInputChanged => {
                Action::Type(target, message.get_text_value()?.to_str()?.into())
            }
            // A button's action is the name of its message, and the variants have the same names.
            _ if screen[index].action == format!("{kind:?}") => Action::Click(target),
            _ => return Err(Error::failed(format!("{} does not send {kind:?}", screen[index]))),
        };
        done(self.app.act(&action).await).map(drop)
    }
}

fn done(outcome: Outcome) -> capnp::Result<Outcome> {
    match &outcome.status {
        Status::Done => Ok(outcome),
        status => Err(Error::failed(status.to_string())),
    }
}
