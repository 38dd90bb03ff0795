//! The subcommands that give a program's shell completions and man pages.

use clap::{Command, Subcommand};
use clap_complete::Shell;
use std::{
    io::{self, Write},
    path::PathBuf,
};

#[derive(Subcommand)]
pub enum Manual {
    /// Print the completions for a shell
    Completions { shell: Shell },
    /// Write a man page for each command into a folder
    #[command(hide = true)]
    Man { folder: PathBuf },
}

impl Manual {
    pub fn write(self, mut program: Command) -> io::Result<()> {
        match self {
            Self::Completions { shell } => {
                // The generator panics if it cannot write, as to a closed pipe.
                let (name, mut script) = (program.get_name().to_owned(), Vec::new());
                clap_complete::generate(shell, &mut program, name, &mut script);
                io::stdout().write_all(&script)
            }
            Self::Man { folder } => clap_mangen::generate_to(program, folder),
        }
    }
}
