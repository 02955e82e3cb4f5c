//! The interfaces of `app.capnp`.

use std::cell::Cell;
use std::rc::Rc;

use capnp::private::capability::ClientHook;
use llm_schema::Capabilities;
use llm_schema::wire::app_capnp::{app, gate, options, outcome};
use llm_schema::wire::{Options, Token};

use super::{Call, Handle, Request};
use crate::remote::runtime::log::{StepReply, log};

/// Makes the app's own typed interface.
pub(crate) type Service = Box<dyn Fn(Handle) -> Box<dyn ClientHook> + Send>;

pub(super) fn gate(
    token: Token,
    capabilities: Capabilities,
    handle: Handle,
    service: Option<Rc<Service>>,
) -> gate::Client {
    capnp_rpc::new_client(Gate { token, capabilities, handle, service })
}

struct Gate {
    token: Token,
    capabilities: Capabilities,
    handle: Handle,
    service: Option<Rc<Service>>,
}

/// One client's way in.
struct App {
    /// The revision of the last screen that this client was given.
    known: Cell<Option<u64>>,
    handle: Handle,
    service: Option<Rc<Service>>,
}

impl gate::Server for Gate {
    async fn open(
        self: Rc<Self>,
        params: gate::OpenParams,
        mut results: gate::OpenResults,
    ) -> capnp::Result<()> {
        if !self.token.accepts(params.get()?.get_token()?.to_str()?) {
            return Err(capnp::Error::failed(
                "wrong token: each launch of the app has its own".into(),
            ));
        }
        let app = App {
            known: Cell::default(),
            handle: self.handle.clone(),
            service: self.service.clone(),
        };
        results.get().set_app(capnp_rpc::new_client(app));
        self.capabilities.write(results.get().init_capabilities());
        Ok(())
    }
}

impl App {
    async fn step(
        &self,
        request: Request,
        options: options::Reader<'_>,
        out: outcome::Builder<'_>,
    ) -> capnp::Result<()> {
        let options = Options::read(options)?;
        let (format, allows_update) = (options.format, options.allows_update);
        let StepReply { outcome, revision, updated } = self.handle.step(request, options).await;

        let has_the_last = self.known.replace(Some(revision)) == Some(revision - 1);
        outcome.write(format, updated.as_deref().filter(|_| allows_update && has_the_last), out)
    }
}

impl app::Server for App {
    async fn screen(
        self: Rc<Self>,
        params: app::ScreenParams,
        mut results: app::ScreenResults,
    ) -> capnp::Result<()> {
        self.step(Request::Look, params.get()?.get_options()?, results.get().init_outcome()).await
    }

    async fn act(
        self: Rc<Self>,
        params: app::ActParams,
        mut results: app::ActResults,
    ) -> capnp::Result<()> {
        let request = Request::Act(params.get()?.get_action()?.to_string()?);
        self.step(request, params.get()?.get_options()?, results.get().init_outcome()).await
    }

    async fn reset(
        self: Rc<Self>,
        params: app::ResetParams,
        mut results: app::ResetResults,
    ) -> capnp::Result<()> {
        self.step(Request::Reset, params.get()?.get_options()?, results.get().init_outcome()).await
    }

    async fn screenshot(
        self: Rc<Self>,
        _: app::ScreenshotParams,
        mut results: app::ScreenshotResults,
    ) -> capnp::Result<()> {
        let png = self.handle.fetch(Call::Screenshot).await?;
        results.get().set_png(&png);
        Ok(())
    }

    async fn state(
        self: Rc<Self>,
        _: app::StateParams,
        mut results: app::StateResults,
    ) -> capnp::Result<()> {
        let json = self.handle.fetch(Call::State).await?;
        results.get().set_json(json);
        Ok(())
    }

    async fn messages(
        self: Rc<Self>,
        _: app::MessagesParams,
        mut results: app::MessagesResults,
    ) -> capnp::Result<()> {
        results.get().set_messages(&log().messages(usize::MAX)[..])
    }

    async fn extension(
        self: Rc<Self>,
        _: app::ExtensionParams,
        mut results: app::ExtensionResults,
    ) -> capnp::Result<()> {
        let missing =
            || capnp::Error::unimplemented("this app serves no interface of its own".into());
        let service = self.service.as_ref().ok_or_else(missing)?;

        results.get().init_service().set_as_capability(service(self.handle.clone()));
        Ok(())
    }
}
