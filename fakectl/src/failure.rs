//! Why a command failed, and the exit status that says so.

use control::ClientError;
use runtime::{Error, printable};
use std::{io::Write, process::ExitCode};

const FAILED: u8 = 1;
const NO_STACK: u8 = 2;
pub const WRONG_USAGE: u8 = 64;

pub struct Failure {
    pub status: u8,
    pub message: String,
}

impl Failure {
    pub fn failed(message: impl ToString) -> Self {
        Self { status: FAILED, message: message.to_string() }
    }

    pub fn report(self) -> ExitCode {
        writeln!(std::io::stderr(), "error: {}", printable(&self.message)).ok();
        self.status.into()
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { status: error.exit_code(), message: error.to_string() }
    }
}

impl From<ClientError> for Failure {
    fn from(error: ClientError) -> Self {
        match error {
            ClientError::Answered(error) => error.into(),
            ClientError::NoStack { .. } => Self {
                status: NO_STACK,
                message: format!(
                    "{error}\nStart one with `fakectl up`, or name a running one with --ctl URL or FAKECTL_URL."
                ),
            },
        }
    }
}
