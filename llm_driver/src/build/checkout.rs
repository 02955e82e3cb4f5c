//! The files of another commit, in a folder of ours. The user's tree, index and stash are only read.

use std::fs;
use std::path::{Path, PathBuf};

use super::mirror::Mirror;
use super::workspace::Workspace;
use crate::error::{Context, Result};
use crate::{disk, git, os};

/// Brings the checkout in `folder` to `commit`, and gives the manifest of `workspace` there. A file
/// that has not changed is not touched, so cargo builds only what has.
pub(super) fn update(workspace: &Workspace, commit: &str, folder: &Path) -> Result<PathBuf> {
    let ask = |args: &[&str]| git::ask(workspace.root(), args);
    let (repository, git_folder) = (
        PathBuf::from(ask(&["rev-parse", "--show-toplevel"])?),
        ask(&["rev-parse", "--absolute-git-dir"])?,
    );
    let place = Mirror { folder: folder.join("tree") };
    let tree = place.path(&repository);

    // A build script may ask git for the version.
    disk::update(&tree.join(".git"), &format!("gitdir: {git_folder}\n"))?;
    let mut read_tree = git::command(&tree);
    read_tree.env("GIT_INDEX_FILE", folder.join("index")).env("GIT_WORK_TREE", &tree);
    read_tree.args([
        "-c",
        "core.sparseCheckout=false",
        "-c",
        "core.splitIndex=false",
        "-c",
        "core.fsmonitor=false",
    ]);
    git::output(read_tree.args(["read-tree", "--reset", "-u", "--no-recurse-submodules", commit]))?;

    for original in borrowed(workspace, &repository)? {
        let copy = place.path(&original);
        // A submodule is an empty folder so far.
        let _ = fs::remove_dir(&copy);
        if copy.symlink_metadata().is_err() && !workspace.target_folder().starts_with(&original) {
            fs::create_dir_all(copy.parent().unwrap_or(&copy))
                .and_then(|()| match original.ends_with("Cargo.lock") {
                    true => fs::copy(&original, &copy).map(drop),
                    false => os::files::link(&original, &copy),
                })
                .cannot(format_args!("link {} into the base", original.display()))?;
        }
    }
    let within = ask(&["rev-parse", "--show-prefix"])?;
    Ok(tree.join(within).join("Cargo.toml"))
}

/// What a build may need and no commit holds: ignored files, submodules, and folders beside the repository.
fn borrowed(workspace: &Workspace, repository: &Path) -> Result<Vec<PathBuf>> {
    let ignored = git::run(
        repository,
        &["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"],
    )?;
    let tracked = git::run(repository, &["ls-files", "-z", "--stage"])?;
    let submodules = tracked.split_terminator('\0').filter(|entry| entry.starts_with("160000"));
    let inside = ignored
        .split_terminator('\0')
        .chain(submodules.filter_map(|entry| Some(entry.split_once('\t')?.1)));

    let dependencies = workspace.main.packages.iter().flat_map(|package| &package.dependencies);
    let beside = dependencies.filter_map(|dependency| {
        let folders = dependency.path.as_ref()?.as_std_path().ancestors();
        let outermost = folders.take_while(|folder| !repository.starts_with(folder)).last()?;
        (!outermost.starts_with(repository)).then(|| outermost.to_owned())
    });
    let is_output = |path: &PathBuf| path.ends_with("target");
    Ok(inside
        .map(|path| repository.join(path.trim_end_matches('/')))
        .filter(|path| !is_output(path))
        .chain(beside)
        .collect())
}
