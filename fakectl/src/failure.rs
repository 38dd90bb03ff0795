//! Why a command failed, and the exit status that says so.

use control::{ClientError, stdio};
use runtime::{Error, printable};

const FAILED: u8 = 1;
const NO_STACK: u8 = 2;

pub struct Failure {
    pub status: u8,
    pub message: String,
}

impl Failure {
    pub fn failed(message: impl ToString) -> Self {
        Self { status: FAILED, message: message.to_string() }
    }

    pub fn report(self) -> u8 {
        stdio::eprint(format!("error: {}", printable(&self.message)));
        self.status
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let advice = match error {
            Error::PortInUse(_) => "; stop what holds it, or take free ports with --ports auto",
            _ => "",
        };
        Self { status: error.exit_code(), message: format!("{error}{advice}") }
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
