//! Times calls on the bare service, so that none of the driver's own work is counted.

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use llm_schema::environment::{HOST, TOKEN};
use llm_schema::wire::{self, Token};
use tokio::net::TcpStream;
use tokio::task::{LocalSet, spawn_local};

use super::median;
use crate::{Result, apps};

/// The controls of the first row.
pub const CHECKBOX: &str = "checkbox nth 1";
const BUTTON: &str = "button nth 1";

/// The app with some rows, listening. Dropping it ends the app.
pub struct Host {
    pub process: Child,
    address: SocketAddr,
    token: Token,
}

impl Host {
    pub fn start(rows: usize) -> Result<Self> {
        let token = Token::random()?;
        let mut command = Command::new(apps::program("rows")?);
        command.arg(rows.to_string()).env(HOST, "headless").env(TOKEN, token.expose());
        let mut process = command.stderr(Stdio::piped()).spawn()?;

        let mut line = String::new();
        BufReader::new(process.stderr.as_mut().ok_or("no stderr")?).read_line(&mut line)?;
        let address = line.split_whitespace().last().ok_or("the app did not start")?.parse()?;
        Ok(Self { process, address, token })
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// The microseconds of an empty call, of a click on the first checkbox, and of one on its button.
pub fn times(rows: usize) -> Result<[f64; 3]> {
    let host = Host::start(rows)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;

    LocalSet::new().block_on(&runtime, async {
        let (system, gate) = wire::connect(TcpStream::connect(host.address).await?);
        spawn_local(system);
        let mut request = gate.open_request();
        request.get().set_token(host.token.expose());
        let app = request.send().promise.await?.get()?.get_app()?;
        app.screen_request().send().promise.await?;

        // The app has had no message yet, so there is none to list.
        let empty =
            time(async || Ok(app.messages_request().send().promise.await.map(drop)?)).await?;
        let click = async |target: &str| {
            let mut request = app.act_request();
            request.get().set_action(format!("click {target}"));
            request.get().init_options().set_allows_update(true);

            match request.send().promise.await?.get()?.get_outcome()?.get_messages()?.len() {
                1 => Ok(()),
                _ => Err("the click did not arrive".into()),
            }
        };
        let toggle = time(async || click(CHECKBOX).await).await?;
        let relabel = time(async || click(BUTTON).await).await?;
        Ok([empty, toggle, relabel])
    })
}

/// The median time of `call`.
async fn time(call: impl AsyncFn() -> Result<()>) -> Result<f64> {
    let (started, mut times) = (Instant::now(), Vec::new());

    while started.elapsed() < Duration::from_millis(500) || times.len() < 7 {
        let started = Instant::now();
        call().await?;
        times.push(started.elapsed().as_secs_f64() * 1e6);
    }
    Ok(median(times))
}
