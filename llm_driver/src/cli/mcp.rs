//! `llm-driver mcp`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{CallToolResult, ContentBlock, Implementation, ServerCapabilities, ServerConfig};
use rmcp::{ServerHandler, ServiceExt, schemars, tool, tool_handler, tool_router};
use serde::Deserialize;

use super::{AppArgs, Failure};
use crate::desk::{self, Clerk, Refused, Seat};
use crate::error::last_output;
use crate::explore::{Explorer, Options};
use crate::report::Verdict;
use crate::{Ending, Format, Outcome, Status, View, terminal};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Where `explore` leaves its report and traces
    #[arg(long, value_name = "DIR", default_value = "target/llm-driver")]
    out: PathBuf,

    #[command(flatten)]
    app: AppArgs,
}

pub(super) fn run(Args { out, app }: &Args) -> Result<Verdict, Failure> {
    super::clean_up_on_interrupt();
    let server = Server { clerk: Clerk::hire(app.source()), app: app.clone(), out: out.clone() };

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let served = runtime.block_on(async {
        server.serve(rmcp::transport::stdio()).await?.waiting().await?;
        Ok::<_, Failure>(())
    });
    // The app is on another thread, which may be in the middle of a call.
    crate::exit(served.map_err(super::print::error).map_or(2, |()| 0))
}

#[derive(Clone)]
struct Server {
    clerk: Clerk,
    app: AppArgs,
    out: PathBuf,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct Look {
    /// Show only the widgets that mention this text, with the rest of their rows.
    find: Option<String>,
    /// Show only this widget and what it holds, as in `#cart`.
    within: Option<String>,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct Act {
    /// Action strings, such as `click #save` and `expect text "Saved"`.
    actions: Vec<String>,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct Restart {
    /// Take the steps so far again, to get back to where you were.
    #[serde(default)]
    replay: bool,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct Explore {
    /// How many steps to take. The default is 1000.
    steps: Option<NonZeroUsize>,
    /// Another seed takes other steps.
    #[serde(default)]
    seed: u64,
    /// Names or #ids of controls to keep off.
    #[serde(default)]
    avoid: Vec<String>,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct Save {
    /// A .md file to add a scenario to, such as `scenarios/cart.md`, or a new .trace file.
    path: PathBuf,
    /// What the scenario shows, as its title.
    title: Option<String>,
}

#[tool_router]
impl Server {
    /// Read the app's screen. Each line is a widget: role, "name", #id, state. A long screen is cut
    /// to what is near the view, and `find` or `within` reaches the rest.
    #[tool(annotations(read_only_hint = true))]
    async fn look(&self, Parameters(Look { find, within }): Parameters<Look>) -> CallToolResult {
        self.text(move |seat| {
            let mut view = View::new(Format::Outline);
            view.find = find;
            view.within = within.map(|target| target.parse()).transpose().map_err(refused)?;

            let outcome = seat.look(Format::Outline)?;
            match outcome.status {
                Status::Ended(_) => Err(stumble(seat, &outcome, outcome.status.to_string())),
                _ => view.render(&outcome.screen).map_err(refused),
            }
        })
        .await
    }

    /// Operate the app with real input, and check it. The actions run in order, up to one that is
    /// refused or fails, and each answers with what changed.
    /// A target T is #id, "name", "name" in "text of its row", or "name" nth 2.
    /// Actions: click T | double-click T | right-click T | hover T | drag T to T | scroll T down |
    /// type T "text" | append T "text" | submit T | press ctrl+s | check T | uncheck T |
    /// select T "option" | set T 0.5 | wait 3s | resize 400x300 | window "title" | close.
    /// Checks: expect text "…" [in T] | expect no text "…" [in T] | expect T = "value" |
    /// expect T enabled/disabled/checked/unchecked/absent/covered | expect count T = 3 |
    /// expect order "A", "B". The app's time passes only on `wait`.
    #[tool]
    async fn act(&self, Parameters(Act { actions }): Parameters<Act>) -> CallToolResult {
        self.text(move |seat| {
            let mut told = Vec::new();
            for action in &actions {
                let outcome = seat.act(action, Format::Outline)?;
                told.push(desk::news(&outcome));
                if !outcome.status.is_ok() {
                    return Err(stumble(seat, &outcome, told.join("\n")));
                }
            }
            if told.is_empty() {
                Err(refused("give at least one action"))
            } else {
                Ok(told.join("\n"))
            }
        })
        .await
    }

    /// Get a picture of the window, for what text cannot show: colour, spacing, a canvas.
    #[tool(annotations(read_only_hint = true))]
    async fn screenshot(&self) -> CallToolResult {
        self.call(|seat| {
            Ok(ContentBlock::image(BASE64_STANDARD.encode(seat.screenshot()?), "image/png"))
        })
        .await
    }

    /// Start the app afresh, after a change to its code or a crash. A cargo package is built first.
    /// If that fails you get the compiler's errors, and the old app runs on.
    #[tool]
    async fn restart(&self, Parameters(Restart { replay }): Parameters<Restart>) -> CallToolResult {
        self.text(move |seat| {
            let last = seat.restart(replay)?;
            let step = if last.action.is_empty() { "restart" } else { &last.action };
            let told = format!("{step}: {}\n{}", last.status, last.screen.text(Format::Outline));
            if last.status.is_ok() { Ok(told) } else { Err(stumble(seat, &last, told)) }
        })
        .await
    }

    /// Hunt for crashes, hangs, dead controls and broken layout in fresh copies of the app, built
    /// from the present code. Each finding comes with its source line and the shortest steps to it.
    /// It clicks everything, and what the app then does to files and servers is real.
    #[tool]
    async fn explore(
        &self,
        Parameters(Explore { steps, seed, avoid }): Parameters<Explore>,
    ) -> CallToolResult {
        let Self { app, out, .. } = self.clone();
        self.text(move |_| {
            let steps = steps.or(NonZeroUsize::new(1000));
            let options =
                Options { steps, seed, avoid, out: Some(out.clone()), ..Options::default() };
            let report =
                Explorer::new(&options).map_err(refused)?.run(&app.app()?).map_err(refused)?;
            Ok(anstream::adapter::strip_str(&terminal::results(&report, Some(&out))).to_string())
        })
        .await
    }

    /// Save the steps since the last restart as a regression test, which `llm-driver test` runs with
    /// no model. Make some checks first. If the last one failed, the test ends with it.
    #[tool]
    async fn save(&self, Parameters(Save { path, title }): Parameters<Save>) -> CallToolResult {
        self.text(move |seat| seat.save(&path, title)).await
    }
}

impl Server {
    async fn call(
        &self,
        work: impl FnOnce(&mut Seat) -> Result<ContentBlock, Refused> + Send + 'static,
    ) -> CallToolResult {
        let clerk = self.clerk.clone();
        let worked = tokio::task::spawn_blocking(move || work(&mut Seat::Shared(clerk))).await;

        match worked.unwrap_or_else(|panic| Err(refused(panic))) {
            Ok(content) => CallToolResult::success(vec![content]),
            Err(Refused(reason)) => CallToolResult::error(vec![ContentBlock::text(reason)]),
        }
    }

    async fn text(
        &self,
        work: impl FnOnce(&mut Seat) -> Result<String, Refused> + Send + 'static,
    ) -> CallToolResult {
        self.call(|seat| work(seat).map(ContentBlock::text)).await
    }
}

#[tool_handler]
impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("llm-driver", env!("CARGO_PKG_VERSION")))
            .with_instructions(include_str!("../../templates/mcp.md"))
    }
}

/// What was `told` of a step that did not go through, and, if the app has ended, the way on.
fn stumble(seat: &mut Seat, outcome: &Outcome, told: String) -> Refused {
    Refused(match &outcome.status {
        Status::Ended(Ending::Exited { code: 0 }) => format!("{told}\nCall restart to go on."),
        Status::Ended(_) => {
            format!("{told}{}\nCall restart to go on.", last_output(&seat.output()))
        }
        _ => told,
    })
}

fn refused(reason: impl ToString) -> Refused {
    Refused(reason.to_string())
}
