//! Lets a refusal reach a caller who is still sending.

use std::time::Duration;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, copy, sink};

const MAX_DURATION: Duration = Duration::from_secs(5);

/// Closing a socket with unread input resets it, and the caller then sees a broken pipe instead of the answer.
pub async fn linger(mut stream: impl AsyncRead + AsyncWrite + Unpin) {
    let discard = async {
        stream.shutdown().await?;
        copy(&mut stream, &mut sink()).await
    };
    tokio::time::timeout(MAX_DURATION, discard).await.ok();
}
