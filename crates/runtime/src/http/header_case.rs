//! Header names that hyper's title-casing would get wrong.
//!
//! hyper keeps exact case in a private extension. Its client attaches one to each response that it parses, so we
//! have it parse a template once, and copy the extensions.

use http_body_util::Empty;
use hyper::{HeaderMap, StatusCode, client::conn::http1, header, http::Extensions};
use hyper_util::rt::TokioIo;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    sync::OnceCell,
};

const TEMPLATE: &[u8] =
    b"HTTP/1.1 204 No Content\r\nWWW-Authenticate: x\r\nSec-WebSocket-Accept: x\r\nSec-WebSocket-Protocol: x\r\n\r\n";

pub(crate) fn is_needed(status: StatusCode, headers: &HeaderMap) -> bool {
    status == StatusCode::SWITCHING_PROTOCOLS
        || (status.is_client_error() && headers.contains_key(header::WWW_AUTHENTICATE))
}

pub(crate) async fn extensions() -> Extensions {
    static PARSED: OnceCell<Extensions> = OnceCell::const_new();
    PARSED.get_or_init(|| async { parse_template().await.unwrap_or_default() }).await.clone()
}

async fn parse_template() -> Option<Extensions> {
    let (ours, mut theirs) = tokio::io::duplex(1024);
    let (mut sender, connection) = http1::Builder::new()
        .preserve_header_case(true)
        .handshake(TokioIo::new(ours))
        .await
        .ok()?;
    let ask =
        async move { sender.send_request(hyper::Request::new(Empty::<bytes::Bytes>::new())).await };
    let answer = async {
        theirs.read_u8().await?;
        theirs.write_all(TEMPLATE).await
    };
    let (response, ..) = tokio::join!(ask, connection, answer);
    Some(response.ok()?.into_parts().0.extensions)
}
