//! An [`App`] as the flags that would name it.

use std::ffi::OsString;

use llm_schema::wire::Options;

use super::{App, Origin};
use crate::shell;

impl App {
    /// The flags for this app, quoted for a shell, less its preset and setting, which a trace holds.
    pub(crate) fn flags(&self) -> String {
        let (launch, usual) = (&self.launch, Options::default());
        let mut words: Vec<OsString> = Vec::new();
        let mut flag = |name: &str, value: OsString| words.extend([name.into(), value]);

        self.secrets.iter().for_each(|name| flag("--secret", name.into()));
        launch.fixture.iter().for_each(|folder| flag("--fixture", folder.into()));
        for (name, value) in &launch.env {
            flag("--env", [name.clone(), value.clone()].join("=".as_ref()));
        }
        if launch.real_clock {
            flag("--clock", "real".into());
        }
        for (name, own, usual) in [
            ("--patience", self.options.patience, usual.patience),
            ("--hang-after", self.options.hang_after, usual.hang_after),
        ] {
            if own != usual {
                flag(name, format!("{}ms", own.as_millis()).into());
            }
        }

        let mut command = launch.args.clone();
        match (&self.package, &self.origin) {
            (Some(package), _) => {
                flag("-p", (&package.name).into());
                package.bin.iter().for_each(|bin| flag("--bin", bin.into()));
                package.features.iter().for_each(|feature| flag("--features", feature.into()));
                package.manifest_path.iter().for_each(|path| flag("--manifest-path", path.into()));
            }
            (_, Origin::Program(program)) => command.insert(0, program.into()),
            (_, Origin::Address(address)) => flag("--attach", address.into()),
        }

        let switches = [
            ("--window", launch.window),
            ("--desktop", launch.desktop),
            ("--", !command.is_empty()),
        ];
        words.extend(switches.into_iter().filter(|(_, is_on)| *is_on).map(|(name, _)| name.into()));
        let words = words.iter().chain(&command).map(|word| self.redact(&word.to_string_lossy()));
        words.map(shell::quote).collect::<Vec<_>>().join(" ")
    }
}
