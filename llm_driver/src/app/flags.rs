//! An [`App`] as the flags that would name it.

use std::ffi::OsString;

use llm_schema::wire::Options;

use super::{Address, App};
use crate::text::shell;

impl App {
    /// The flags that replay a trace on this app, quoted for a shell. Variables go by name alone,
    /// as their values may be credentials.
    pub(crate) fn flags(&self) -> String {
        let (launch, usual) = (&self.launch, Options::default());
        let mut words: Vec<OsString> = Vec::new();
        let mut flag = |name: &str, values: &mut dyn Iterator<Item = OsString>| {
            words.extend(values.flat_map(|value| [name.into(), value]));
        };

        flag("--secret", &mut self.secrets.iter().map(Into::into));
        flag("--allow-write", &mut launch.allow_write.iter().map(Into::into));
        flag(
            "--allow-host",
            &mut launch.network.allowed.iter().map(|host| host.to_string().into()),
        );
        flag(
            "--har",
            &mut launch.network.recording.iter().flat_map(|har| &har.path).map(Into::into),
        );
        flag("--env", &mut launch.env.keys().cloned());
        for (name, own, usual) in [
            ("--patience", self.options.patience, usual.patience),
            ("--hang-after", self.options.hang_after, usual.hang_after),
        ] {
            flag(
                name,
                &mut (own != usual).then(|| format!("{}ms", own.as_millis()).into()).into_iter(),
            );
        }

        let mut command = launch.args.clone();
        if let Some(package) = &self.package {
            flag("-p", &mut package.name.iter().map(Into::into));
            flag("--profile", &mut package.profile.iter().map(Into::into));
            flag("--bin", &mut package.bin.iter().map(Into::into));
            flag("--features", &mut package.features.iter().map(Into::into));
            flag("--manifest-path", &mut package.manifest_path.iter().map(Into::into));
        } else if let Address::Socket(address) = &self.address {
            words.extend(["--attach".into(), address.into()]);
        } else if let Address::Program(program) = &self.address {
            command.insert(0, program.into());
        }

        words.extend(launch.allow_net.then(|| "--allow-net".into()));
        words.extend(launch.no_sandbox.then(|| "--no-sandbox".into()));
        words.extend(launch.window.then(|| "--window".into()));
        words.extend(launch.desktop.then(|| "--desktop".into()));
        words.extend((!command.is_empty()).then(|| "--".into()));
        words.iter().chain(&command).map(shell::quote).collect::<Vec<_>>().join(" ")
    }
}
