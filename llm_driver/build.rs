//! Embeds the source of llm_widgets, so that the driver can build an app wherever it is installed.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use walkdir::WalkDir;

/// Each part's place in the workspace, and the link by which `cargo package` takes it in. No link
/// is called `Cargo.toml`, as cargo leaves out a folder that has one.
const PARTS: [(&str, &str); 6] = [
    ("Cargo.toml", "library/workspace.toml"),
    ("LICENSE", "LICENSE"),
    ("llm_widgets/Cargo.toml", "library/llm_widgets.toml"),
    ("llm_widgets/src", "library/llm_widgets"),
    ("schema/Cargo.toml", "library/schema.toml"),
    ("schema/src", "library/schema"),
];

fn main() -> Result<(), Box<dyn Error>> {
    let package = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    // Git makes no links on Windows by default, so a checkout is read without them.
    let checkout = package.parent().filter(|root| root.join("llm_widgets/src").is_dir());

    let mut files = String::new();
    for (place, link) in PARTS {
        let source = checkout.map_or_else(|| package.join(link), |root| root.join(place));
        println!("cargo::rerun-if-changed={}", source.display());

        for entry in WalkDir::new(&source).follow_links(true).sort_by_file_name() {
            let path = entry?.into_path();
            if path.is_file() {
                let name = Path::new(place).iter().chain(path.strip_prefix(&source)?);
                let name: Vec<_> = name.map(|part| part.to_string_lossy()).collect();
                writeln!(files, "({:?}, include_str!({path:?})),", name.join("/"))?;
            }
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("library.rs"), format!("&[{files}]"))?)
}
