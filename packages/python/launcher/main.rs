//! `fakectl` under the package's name, which is the program that `uvx` and `pipx run` look for.

use std::{env, io, os::unix::process::CommandExt, process::Command};

fn main() -> io::Result<()> {
    let fakectl = env::current_exe()?.canonicalize()?.with_file_name("fakectl");
    Err(Command::new(fakectl).args(env::args_os().skip(1)).exec())
}
