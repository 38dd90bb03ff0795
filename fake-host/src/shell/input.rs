//! A command's standard input, which is read only if the command asks for it.

use super::{MAX_BYTES, Stop, within_limit};
use std::{io::Cursor, pin::Pin};
use tokio::io::{AsyncRead, AsyncReadExt};

#[derive(Default)]
pub(crate) struct Input(Option<Pin<Box<dyn AsyncRead + Send>>>);

impl Input {
    pub fn from_caller(stream: impl AsyncRead + Send + 'static) -> Self {
        Self(Some(Box::pin(stream)))
    }

    pub(super) fn piped(bytes: Vec<u8>) -> Self {
        Self::from_caller(Cursor::new(bytes))
    }

    pub(super) async fn read_all(&mut self) -> Result<Vec<u8>, Stop> {
        let mut bytes = Vec::new();
        if let Some(stream) = self.0.take() {
            let read = stream.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).await;
            read.map_err(|error| Stop::Failed(1, format!("standard input: {error}")))?;
        }
        within_limit(bytes.len()).map(|()| bytes)
    }
}
