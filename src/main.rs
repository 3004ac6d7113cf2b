//! The `henshubu` program.

fn main() -> std::process::ExitCode {
    henshubu::cli::main()
}
