fn main() -> std::process::ExitCode {
    smoke::cli::main()
}
