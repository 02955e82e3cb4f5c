//! Rewrites the committed code that the Cap'n Proto compiler generates.
//!
//! Run `cargo run -p regenerate` after editing a `.capnp` file. It needs `capnp` on the `PATH`.

use std::error::Error;
use std::path::Path;

/// Each schema's package, its file, and the module whose folder receives its code.
const SCHEMAS: [(&str, &str, &str); 2] =
    [("schema", "app.capnp", "wire"), ("counter_app", "counter.capnp", "service")];

fn main() -> Result<(), Box<dyn Error>> {
    std::env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."))?;

    for (package, schema, module) in SCHEMAS {
        let package = Path::new(package);

        capnpc::CompilerCommand::new()
            .src_prefix(package)
            .file(package.join(schema))
            .default_parent_module(vec![module.to_owned()])
            .output_path(package.join("src").join(module))
            .run()?;
    }

    Ok(())
}
