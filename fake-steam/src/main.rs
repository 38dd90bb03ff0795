fn main() -> std::process::ExitCode {
    let arguments: Vec<_> = std::env::args_os()
        .skip(1)
        .map(|argument| argument.to_string_lossy().into_owned())
        .collect();
    fake_steam::cli::main(&arguments)
}
