//! The `meydan` binary.

fn main() -> std::process::ExitCode {
    meydan::cli::main()
}
