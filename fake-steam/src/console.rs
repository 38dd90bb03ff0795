//! Whoever sits at the sidecar's terminal.

use dotnet::Exception;
use runtime::{Process, http::BoxFuture};
use std::future::pending;

pub trait Console: Send + Sync {
    fn shows_colour(&self) -> bool;
    /// Prints `prompt` without a line end. The answer is trimmed, and empty at the end of input.
    fn ask(&self, prompt: &str) -> BoxFuture<'static, String>;
    fn ask_password(&self, prompt: &str) -> BoxFuture<'static, Result<String, Exception>>;
    fn print_error(&self, process: &Process, text: &str);
}

/// A container's terminal that nobody has attached to. Logs hold whole lines only, so a prompt never shows.
pub struct Unattended;

impl Console for Unattended {
    fn shows_colour(&self) -> bool {
        false
    }

    fn ask(&self, _: &str) -> BoxFuture<'static, String> {
        Box::pin(pending())
    }

    fn ask_password(&self, _: &str) -> BoxFuture<'static, Result<String, Exception>> {
        Box::pin(pending())
    }

    fn print_error(&self, process: &Process, text: &str) {
        process.log(text);
    }
}
