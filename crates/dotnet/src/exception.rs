//! Exceptions as they show in answers and in output.

use crate::system_text_json::JsonError;
use std::{fmt, io};

/// It displays as its message, which is all that an HTTP answer or a log line gives.
#[derive(Clone, Debug)]
pub struct Exception {
    pub kind: &'static str,
    pub message: String,
    pub inner: Option<String>,
}

impl Exception {
    pub fn new(message: impl Into<String>) -> Self {
        Self::of("System.Exception", message)
    }

    pub fn of(kind: &'static str, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), inner: None }
    }

    pub fn invalid_operation(message: impl Into<String>) -> Self {
        Self::of(INVALID_OPERATION, message)
    }

    pub fn is_invalid_operation(&self) -> bool {
        self.kind == INVALID_OPERATION
    }

    pub fn io(error: &io::Error, path: &str) -> Self {
        let text = error.to_string();
        let cause = text.split(" (os error").next().unwrap_or_default();
        match error.kind() {
            io::ErrorKind::PermissionDenied => Self {
                kind: "System.UnauthorizedAccessException",
                message: format!("Access to the path '{path}' is denied."),
                inner: Some(format!("System.IO.IOException: {cause}")),
            },
            _ => Self::of("System.IO.IOException", format!("{cause} : '{path}'")),
        }
    }

    /// What the runtime prints to stderr before it aborts.
    pub fn report(&self) -> String {
        let inner = self.inner.as_ref().map(|inner| format!("\n ---> {inner}")).unwrap_or_default();
        format!(
            "Unhandled exception. {}: {self}{inner}\n   at Program.<Main>(String[] args)",
            self.kind
        )
    }
}

const INVALID_OPERATION: &str = "System.InvalidOperationException";

impl fmt::Display for Exception {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl From<JsonError> for Exception {
    fn from(error: JsonError) -> Self {
        Self {
            kind: "System.Text.Json.JsonException",
            message: error.to_string(),
            inner: error
                .syntax_message()
                .map(|message| format!("System.Text.Json.JsonReaderException: {message}")),
        }
    }
}

/// How a run of a program ends badly.
#[derive(Debug)]
pub enum Failure {
    /// It has said why, and exits with 1.
    Logged,
    Unhandled(Exception),
}

impl Failure {
    /// Passes an unhandled exception to `stderr`, and gives the exit status.
    pub fn report(self, stderr: impl FnOnce(&str)) -> u8 {
        const ABORTED: u8 = 134;
        match self {
            Self::Logged => 1,
            Self::Unhandled(exception) => {
                stderr(&exception.report());
                ABORTED
            }
        }
    }
}

impl From<Exception> for Failure {
    fn from(exception: Exception) -> Self {
        Self::Unhandled(exception)
    }
}
