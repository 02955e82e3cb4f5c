//! The `llm-driver` command.

fn main() -> std::process::ExitCode {
    llm_driver::cli::main()
}
