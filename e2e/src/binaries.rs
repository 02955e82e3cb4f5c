//! Builds the workspace's binaries, once for each test process.

use std::collections::HashMap;
use std::env::consts::EXE_EXTENSION;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, io};

use cargo_metadata::Message;

/// No run of the tests takes this long, so a link that was last wanted before then is unused.
const STALE: Duration = Duration::from_hours(1);

/// Names a folder that has the binaries already, for a system with no cargo, such as Wine.
const PREBUILT: &str = "E2E_BINARIES";

/// A failure is kept too, so that each test can report it.
static BINARIES: LazyLock<io::Result<HashMap<String, PathBuf>>> =
    LazyLock::new(|| env::var_os(PREBUILT).map_or_else(build, |folder| list(folder.as_ref())));

/// The root folder of the workspace.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("e2e is within the workspace")
}

/// The up-to-date binary with this name, at a path that no later build will touch.
#[track_caller]
pub fn binary(name: &str) -> &'static Path {
    match BINARIES.as_ref().map(|binaries| (binaries.get(name), binaries.keys())) {
        Ok((Some(path), _)) => path,
        Ok((None, names)) => panic!("the workspace has no binary {name:?}, only {names:?}"),
        Err(error) => panic!("cannot build the binaries: {error}"),
    }
}

fn list(folder: &Path) -> io::Result<HashMap<String, PathBuf>> {
    let files = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    let programs = files.filter(|path| path.extension().unwrap_or_default() == EXE_EXTENSION);
    Ok(programs.filter_map(|path| Some((path.file_stem()?.to_str()?.to_owned(), path))).collect())
}

fn build() -> io::Result<HashMap<String, PathBuf>> {
    // This test binary is at PROFILE/deps/NAME.
    let test = env::current_exe()?;
    let store = test.ancestors().nth(2).expect("tests run from the target folder").join("e2e");
    fs::create_dir_all(&store)?;

    // Under cargo-nextest each test is a process, and they must not sweep each other's links.
    let lock = File::create(store.with_extension("lock"))?;
    lock.lock()?;
    sweep(&store)?;

    // Naming a test brings in the dev-dependencies, and so the features that `cargo test` chose.
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--workspace", "--bins", "--test", "e2e"]).current_dir(workspace());
    cargo.args(["--message-format", "json-render-diagnostics"]);
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_about_e2e)) {
        cargo.env_remove(name);
    }

    let output = cargo.output()?;
    if !output.status.success() {
        return Err(io::Error::other(String::from_utf8_lossy(&output.stderr)));
    }

    let mut binaries = HashMap::new();
    for message in Message::parse_stream(&output.stdout[..]) {
        if let Message::CompilerArtifact(built) = message?
            && let Some(path) = built.executable.filter(|_| built.target.is_bin())
        {
            binaries.insert(built.target.name, link(path.as_std_path(), &store)?);
        }
    }
    Ok(binaries)
}

/// What cargo tells a test about its package. Build scripts that watch these would run again.
pub(crate) fn is_about_e2e(variable: &str) -> bool {
    ["CARGO_PKG_", "CARGO_MANIFEST_", "OUT_DIR"].iter().any(|prefix| variable.starts_with(prefix))
}

/// A build with other features replaces `original`, but not the file that a link to it holds.
fn link(original: &Path, store: &Path) -> io::Result<PathBuf> {
    let metadata = original.metadata()?;
    let mut version = DefaultHasher::new();
    (original, metadata.modified()?, metadata.len()).hash(&mut version);

    let folder = store.join(format!("{:016x}", version.finish()));
    let link = folder.join(original.file_name().expect("a binary has a name"));
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("wanted"), "now")?;
    if !link.exists() {
        fs::hard_link(original, &link)?;
    }
    Ok(link)
}

fn sweep(store: &Path) -> io::Result<()> {
    for entry in fs::read_dir(store)? {
        let folder = entry?.path();
        let wanted = fs::metadata(folder.join("wanted")).and_then(|file| file.modified());
        if wanted.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > STALE)) {
            fs::remove_dir_all(folder)?;
        }
    }
    Ok(())
}
