//! Reading a record a line at a time.

use std::io::{BufRead, Read};

use serde::de::DeserializeOwned;

use crate::format::{FormatError, without_bom};

const MAX_LINE_BYTES: u64 = 64 << 20;

pub(super) struct Lines<R> {
    record: R,
    number: usize,
    text: String,
}

impl<R: BufRead> Lines<R> {
    pub fn new(record: R) -> Self {
        Self { record, number: 0, text: String::new() }
    }

    pub fn number(&self) -> usize {
        self.number
    }

    /// Moves to the next line that is not blank, if there is one.
    pub fn advance(&mut self) -> Result<bool, FormatError> {
        loop {
            self.text.clear();
            self.number += 1;
            let read = self.record.by_ref().take(MAX_LINE_BYTES).read_line(&mut self.text);
            match read.map_err(|error| self.error(error.to_string()))? as u64 {
                0 => return Ok(false),
                MAX_LINE_BYTES => return Err(self.error("the line is longer than 64 MiB")),
                _ if self.line().is_empty() => {}
                _ => return Ok(true),
            }
        }
    }

    pub fn require(&mut self, if_missing: &str) -> Result<&str, FormatError> {
        if self.advance()? { Ok(self.line()) } else { Err(self.error(if_missing)) }
    }

    fn line(&self) -> &str {
        without_bom(&self.text).trim()
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, FormatError> {
        serde_json::from_str(self.line())
            .map_err(|error| self.error(FormatError::from_json(&error).cause))
    }

    pub fn error(&self, cause: impl Into<String>) -> FormatError {
        FormatError { line: self.number, cause: cause.into() }
    }
}
