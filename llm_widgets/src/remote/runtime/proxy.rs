//! What the driver's proxy says of the app's connections, in files of the launch.
//!
//! A connection alone does not tell whether an answer is on its way. The proxy knows, even of a
//! request for which no task waits.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::PathBuf;
use std::sync::LazyLock;

use llm_schema::proxy::{self, Busy};

/// Read from the environment, because `main` may send a request before it starts the host.
static FOLDER: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| std::env::var_os(proxy::FOLDER).map(PathBuf::from));

/// Whether the app's requests go through the proxy.
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux looks at sockets"))]
pub(crate) fn is_present() -> bool {
    FOLDER.is_some()
}

/// The numbers of the connections that the proxy is answering.
pub(crate) fn busy() -> Vec<u32> {
    // Kept open, because each scan reads it.
    thread_local! {
        static FILE: Option<File> =
            FOLDER.as_ref().and_then(|folder| File::open(folder.join(proxy::BUSY)).ok());
    }

    let mut busy = Busy::default();
    FILE.with(|file| file.as_ref().map(|mut file| file.rewind().and(file.read(&mut busy.0))));
    busy.numbers().collect()
}

/// Whether nothing will ever come on the connection from this `port`, as after `respond … timeout`.
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux looks at sockets"))]
pub(crate) fn is_silent(port: u16) -> bool {
    FOLDER.as_ref().is_some_and(|folder| folder.join(proxy::silent(port)).exists())
}
