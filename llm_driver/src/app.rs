//! How to get an app: run a program, build a package, or attach to one that runs.

mod backend;
mod base;
mod checks;
mod connection;
mod desktop;
#[cfg(test)]
pub(crate) mod fake;
mod flags;
mod home;
mod launch;
mod link;
mod options;
mod output;
mod pictures;
mod process;
mod proof;
#[cfg(test)]
mod script;
mod service;
mod session;
mod setting;
mod world;

pub(crate) use base::Base;
pub(crate) use home::{LARGEST_SAVED, is_transient};
pub(crate) use options::{LaunchOptions, Service};
pub(crate) use pictures::{FOLDER as PICTURES, Pictures};
pub use session::Session;
pub(crate) use setting::Setting;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use std::{env, thread};

use llm_schema::{Action, Check, World, wire};

use crate::build::{self, Built, Package};
use crate::coverage::{Counters, Map};
use crate::cutoff::Cutoff;
use crate::error::{Context, Result, bail};
use crate::network::{Recorder, Recording};
use crate::os::sandbox;

/// How to get an app. One `App` can [`start`](Self::start) any number of sessions, on any thread.
///
/// By default a launch is headless, on a virtual clock, in a fresh home, and in a sandbox.
/// An app that is [attached](Self::attach) to runs already, so the builders that shape a launch do
/// not affect it.
#[derive(Debug, Clone)]
#[must_use]
pub struct App {
    pub(crate) address: Address,
    /// The package that the program was built from, if it was.
    package: Option<Package>,
    /// The root of that package's workspace.
    pub(crate) root: Option<PathBuf>,
    pub(crate) launch: LaunchOptions,
    pub(crate) secrets: Vec<String>,
    pub(crate) options: wire::Options,
    /// From when each launch and each call fails, even one that is under way.
    pub(crate) cutoff: Cutoff,
    pub(crate) pictures: Pictures,
    /// The build that it is compared with.
    pub(crate) base: Option<Arc<Base>>,
    /// Read once for all clones, when the first of them asks which regions have run.
    map: Arc<OnceLock<Option<Map>>>,
}

#[derive(Debug, Clone)]
pub(crate) enum Address {
    Program(PathBuf),
    Socket(String),
    #[cfg(test)]
    Fake(script::Script),
}

impl Package {
    /// Builds the binary, with cargo's progress on stderr. No file of the project changes.
    ///
    /// # Errors
    ///
    /// If the package or its binary is not found, is not on iced 0.14, or does not compile.
    pub fn build(&self) -> Result<App> {
        let Built { program, root } = build::build(self)?;
        Ok(App { package: Some(self.clone()), root: Some(root), ..App::program(program) })
    }
}

impl App {
    /// A program that was built with llm_widgets' `remote` feature, or a command that runs one.
    pub fn program(path: impl Into<PathBuf>) -> Self {
        Self::new(Address::Program(path.into()))
    }

    /// A package of a cargo workspace, to [`build`](Package::build) so that it can be driven.
    pub fn package(name: impl Into<String>) -> Package {
        Package { name: Some(name.into()), ..Package::default() }
    }

    /// An app that listens on a loopback address, such as `127.0.0.1:4000`.
    ///
    /// Its token comes from `LLM_WIDGETS_TOKEN`, or else from the file that the app saved.
    pub fn attach(address: impl ToString) -> Self {
        Self::new(Address::Socket(address.to_string()))
    }

    fn new(address: Address) -> Self {
        Self {
            address,
            package: None,
            root: None,
            launch: LaunchOptions::default(),
            secrets: Vec::new(),
            options: wire::Options::default(),
            cutoff: Cutoff::default(),
            pictures: Pictures::default(),
            base: None,
            map: Arc::default(),
        }
    }

    /// Adds arguments for the program.
    pub fn args(mut self, args: impl IntoIterator<Item: Into<OsString>>) -> Self {
        self.launch.args.extend(args.into_iter().map(Into::into));
        self
    }

    /// Sets an environment variable, beside those that the program inherits. It inherits no model
    /// provider's key.
    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.launch.env.insert(name.into(), value.into());
        self
    }

    /// Shows the app's real window while it is driven.
    pub fn window(mut self, window: bool) -> Self {
        self.launch.window = window;
        self
    }

    /// Boots from the iced `Preset` with this name.
    pub fn preset(mut self, name: impl Into<String>) -> Self {
        self.launch.preset = Some(name.into());
        self
    }

    /// Lets the app's time pass by itself, instead of only on `wait`.
    pub fn real_clock(mut self, real: bool) -> Self {
        self.launch.real_clock = real;
        self
    }

    /// Fills each fresh home with a copy of this folder.
    pub fn fixture(mut self, folder: impl Into<PathBuf>) -> Self {
        self.launch.fixture = Some(folder.into());
        self
    }

    /// Gives the app the user's own home, files and all. A [`fixture`](Self::fixture) overrides it.
    pub fn real_home(mut self, real: bool) -> Self {
        self.launch.real_home = real;
        self
    }

    /// Lets a headless app reach the display, the session bus, the browser and the system's fonts.
    pub fn desktop(mut self, desktop: bool) -> Self {
        self.launch.desktop = desktop;
        self
    }

    /// Lets the app's writes in `folder` be real.
    pub fn allow_write(mut self, folder: impl Into<PathBuf>) -> Self {
        self.launch.allow_write.push(folder.into());
        self
    }

    /// Lets the app reach the network.
    pub fn allow_net(mut self, allow: bool) -> Self {
        self.launch.allow_net = allow;
        self
    }

    /// Lets the app reach this host alone, as in `api.example.org` or `localhost:8080`.
    ///
    /// # Errors
    ///
    /// If `host` is more than a host and a port.
    pub fn allow_host(mut self, host: &str) -> Result<Self> {
        self.launch.network.allowed.push(host.parse().cannot(format_args!("allow {host}"))?);
        Ok(self)
    }

    /// Answers the app's requests from this HAR file.
    ///
    /// # Errors
    ///
    /// If the file is missing or damaged.
    pub fn har(mut self, path: impl AsRef<Path>) -> Result<Self> {
        self.launch.network.recording = Some(Arc::new(Recording::read(path.as_ref())?));
        Ok(self)
    }

    /// Records the app's traffic in this HAR file, as each session ends.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn save_har(mut self, path: impl AsRef<Path>) -> Result<Self> {
        self.launch.network.recorder = Some(Arc::new(Recorder::new(path.as_ref())?));
        Ok(self)
    }

    /// Whether the app is kept from files and the network, which it is by default.
    pub fn sandbox(mut self, sandbox: bool) -> Self {
        self.launch.no_sandbox = !sandbox;
        self
    }

    /// Declares the environment variable `name` a secret, which is typed and shown as `$NAME`.
    pub fn secret(mut self, name: impl Into<String>) -> Self {
        self.secrets.push(name.into());
        self
    }

    /// Sets the longest real time that a step waits for the app's work. The default is 2 seconds.
    pub fn patience(mut self, patience: Duration) -> Self {
        self.options.patience = patience;
        self
    }

    /// Sets how long the app may go without progress before it counts as hung. The default is 10
    /// seconds.
    pub fn hang_after(mut self, limit: Duration) -> Self {
        self.options.hang_after = limit;
        self
    }

    /// Sets how long the program may take to call back. The default is 30 seconds, or 30 minutes
    /// if the program is cargo, which may have to build first.
    pub fn start_timeout(mut self, limit: Duration) -> Self {
        self.launch.timeout = Some(limit);
        self
    }

    fn needs_sandbox(&self) -> bool {
        matches!(self.address, Address::Program(_)) && !self.launch.no_sandbox
    }

    /// Fails if the app would run with no sandbox, unless that was asked for.
    fn require_sandbox(&self) -> Result<()> {
        match self.needs_sandbox().then(proof::fault).flatten() {
            Some(fault) => bail!(
                "the sandbox cannot be enforced, as {fault}; to let the app write files and use the network for real, pass --no-sandbox"
            ),
            None => Ok(()),
        }
    }

    /// Fails if steps that no person has chosen could reach the network, unless that was allowed.
    pub(crate) fn require_cut_off(&self) -> Result<()> {
        self.require_sandbox()?;
        if self.needs_sandbox() && !self.launch.allow_net && !sandbox::CUTS_NETWORK {
            bail!(
                "this system cannot cut the app off from the network, and steps that no person has chosen may send anything; to take them all the same, pass --allow-net"
            );
        }
        Ok(())
    }

    /// Whether nothing that the app does can have an effect outside its launch.
    pub(crate) fn is_confined(&self) -> bool {
        self.launch.is_confined() && self.can_replay()
    }

    /// A replay proves something only from a fresh start, and must not redo steps in the user's home.
    pub(crate) fn can_replay(&self) -> bool {
        !matches!(self.address, Address::Socket(_)) && self.launch.has_fresh_home()
    }

    /// How many copies may run: as many as were `asked` for, or else one for each core.
    pub(crate) fn jobs(&self, asked: Option<NonZeroUsize>) -> usize {
        let jobs = asked.or_else(|| thread::available_parallelism().ok());
        jobs.filter(|_| self.can_run_in_parallel()).map_or(1, NonZeroUsize::get)
    }

    /// Copies that share a home, a process or a screen would disturb each other.
    pub(crate) fn can_run_in_parallel(&self) -> bool {
        let shares_ports = !self.launch.is_routed() && !self.launch.services.is_empty();
        self.can_replay() && !self.launch.window && !shares_ports
    }

    /// The same app, ready to take `steps` first. Those at their start that shape the network are in
    /// force before it starts.
    pub(crate) fn opening_with(mut self, steps: &[Action]) -> Self {
        if !matches!(self.address, Address::Socket(_)) {
            let opening = steps.iter().take_while(|step| step.shapes_network());
            self.launch.network.opening = opening.cloned().collect();
        }
        self.ready_for(steps)
    }

    /// The same app, with a network on which `steps` can be taken at some time.
    pub(crate) fn ready_for(mut self, steps: &[Action]) -> Self {
        let network = &mut self.launch.network;
        network.has_steps |= steps.iter().any(Action::shapes_network);
        network.checked.extend(steps.iter().filter_map(|step| match step.check()? {
            Check::World(World::Request(pattern) | World::RequestText(_, pattern), _) => {
                Some(pattern.clone())
            }
            _ => None,
        }));
        self
    }

    /// The same app, on which all work is given up at `cutoff`.
    pub(crate) fn until(self, cutoff: Cutoff) -> Self {
        Self { cutoff, ..self }
    }

    /// The same app, whose screens tell the message of each button.
    pub(crate) fn with_messages(mut self) -> Self {
        self.options.with_messages = true;
        self
    }

    /// Another `program`, launched as this app is.
    pub(crate) fn as_program(&self, program: &Path) -> Self {
        let address = Address::Program(program.to_owned());
        let mut other = Self { address, base: None, map: Arc::default(), ..self.clone() };
        // It has a proxy if this one does, but its traffic is not this app's.
        other.launch.network.has_steps = self.launch.has_proxy();
        other.launch.network.recorder = None;
        other
    }

    /// The same app with itself for its base.
    pub(crate) fn beside_itself(&self) -> Self {
        let (Address::Program(program), Some(base)) = (&self.address, &self.base) else {
            return self.clone();
        };
        Self { base: Some(Arc::new(base.replaced_by(program.clone()))), ..self.clone() }
    }

    /// Builds its package as that is in `commit`, and gives the program.
    pub(crate) fn build_at(&self, commit: &str) -> Result<PathBuf> {
        let Some(package) = &self.package else {
            bail!(
                "only a package can be built at another commit; leave out the program, or pass --base-program"
            );
        };
        build::build_at(package, commit)
    }

    /// The same app under `setting` too.
    pub(crate) fn under(mut self, setting: &Setting) -> Self {
        self.launch.setting = self.launch.setting.and(setting);
        self
    }

    /// What its counters mean, if it is instrumented and has been measured.
    pub(crate) fn map(&self) -> Option<&Map> {
        self.map.get()?.as_ref()
    }

    fn load_map(&self, counters: &Counters) -> Option<&Map> {
        let Address::Program(program) = &self.address else { return None };
        self.map.get_or_init(|| Map::read(program, &counters.path)).as_ref()
    }

    /// The name of its program with the arguments, which is the same on another machine.
    pub(crate) fn name(&self) -> String {
        let program = match &self.address {
            Address::Program(program) => program.file_stem(),
            _ => None,
        };
        let words = program.into_iter().chain(self.launch.args.iter().map(|arg| &**arg));
        Vec::from_iter(words.map(|word| word.to_string_lossy())).join(" ")
    }

    /// Finds a source file by the path that the compiler saw, which starts at its workspace.
    pub(crate) fn source_file(&self, file: &str) -> Option<PathBuf> {
        let program =
            if let Address::Program(program) = &self.address { Some(program) } else { None };
        let near = self.root.iter().chain(program).cloned().chain(env::current_dir());

        near.flat_map(path::absolute)
            .find_map(|start| start.ancestors().map(|root| root.join(file)).find(|it| it.is_file()))
    }
}
