//! A file that cannot be used, and why.

use std::path::Path;

#[derive(Debug, thiserror::Error)]
#[error("{file}: {cause}")]
pub struct LedgerError {
    pub file: String,
    pub cause: String,
}

impl LedgerError {
    pub(crate) fn at(path: &Path, cause: impl ToString) -> Self {
        Self { file: path.display().to_string(), cause: cause.to_string() }
    }
}
