/// A `JsonException`. It displays as that exception's message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause} Path: {path} | LineNumber: {line} | BytePositionInLine: {column}.")]
pub struct JsonError {
    pub(super) cause: Cause,
    pub(super) path: String,
    pub(super) line: usize,
    pub(super) column: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Cause {
    #[error("{0}")]
    Syntax(String),
    #[error("The JSON value could not be converted to {0}.")]
    Conversion(String),
}

impl JsonError {
    /// For text that is not JSON at all, the message of the inner `JsonReaderException`, which has no path.
    pub fn syntax_message(&self) -> Option<String> {
        let Self { cause, line, column, .. } = self;
        matches!(cause, Cause::Syntax(_))
            .then(|| format!("{cause} LineNumber: {line} | BytePositionInLine: {column}."))
    }
}
