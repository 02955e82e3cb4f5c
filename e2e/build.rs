//! Stands in for the app that an example in the docs is about, so that the example compiles.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=CARGO_BIN_EXE_my_app=my_app");
}
