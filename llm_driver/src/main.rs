//! The `llm-driver` command.

fn main() {
    llm_driver::cli::main()
}
