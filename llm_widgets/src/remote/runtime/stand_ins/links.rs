//! Links and files that an app opens are listed for the driver.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Write};
use std::process::Command;

use crate::remote::runtime::dialog::FOLDER;
use crate::remote::runtime::os;

/// With `--desktop`, the link is opened too.
fn note(link: impl AsRef<OsStr>) -> io::Result<()> {
    let folder = FOLDER.as_ref().ok_or(io::ErrorKind::Unsupported)?;
    let mut opened = File::options().create(true).append(true).open(folder.join("opened"))?;
    opened.write_all(format!("{}\0", link.as_ref().display()).as_bytes())?;
    if folder.join("real").exists() {
        Command::new(os::OPENER).arg(link).status()?;
    }
    Ok(())
}

pub mod open {
    use std::ffi::OsStr;
    use std::io;
    use std::thread::{self, JoinHandle};

    pub use self::{that as that_detached, with as with_detached};

    pub fn that(link: impl AsRef<OsStr>) -> io::Result<()> {
        super::note(link)
    }

    pub fn with(link: impl AsRef<OsStr>, _program: impl Into<String>) -> io::Result<()> {
        that(link)
    }

    pub fn that_in_background(link: impl AsRef<OsStr>) -> JoinHandle<io::Result<()>> {
        let noted = that(link);
        thread::spawn(|| noted)
    }

    pub fn with_in_background<T: AsRef<OsStr>>(
        link: T,
        _program: impl Into<String>,
    ) -> JoinHandle<io::Result<()>> {
        that_in_background(link)
    }
}

pub mod opener {
    use std::error::Error;
    use std::ffi::OsStr;
    use std::path::Path;
    use std::{fmt, io};

    pub use self::open as open_browser;

    #[derive(Debug)]
    #[non_exhaustive]
    pub enum OpenError {
        Io(io::Error),
    }

    impl fmt::Display for OpenError {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            let Self::Io(error) = self;
            error.fmt(f)
        }
    }

    impl Error for OpenError {}

    pub fn open<P: AsRef<OsStr>>(link: P) -> Result<(), OpenError> {
        super::note(link).map_err(OpenError::Io)
    }

    pub fn reveal<P: AsRef<Path>>(path: P) -> Result<(), OpenError> {
        open(path.as_ref())
    }
}

pub mod webbrowser {
    use std::io;

    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub enum Browser {
        #[default]
        Default,
        Chrome,
        Firefox,
        InternetExplorer,
        Opera,
        Safari,
        WebPositive,
    }

    pub fn open(link: &str) -> io::Result<()> {
        super::note(link)
    }

    pub fn open_browser(_: Browser, link: &str) -> io::Result<()> {
        open(link)
    }
}
