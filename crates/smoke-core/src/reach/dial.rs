//! Opens a byte stream, and speaks one HTTP/1.1 request on it.

use std::ffi::OsString;
use std::net::SocketAddr;
use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::{Arc, LazyLock};

use hyper::body::{Body, Incoming};
use hyper::client::conn::http1::{Builder, SendRequest};
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpStream, UnixStream};
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::ServerName;
use tokio_rustls::rustls::{ClientConfig, RootCertStore};

use super::{Failure, FailureKind, bare_host};

pub(super) trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

#[derive(Clone)]
pub enum Dial {
    Tcp(String, u16),
    Tls(String, u16),
    Unix(PathBuf),
    /// The program's standard input and output are the stream, once it has read `first_input`.
    Command {
        words: Vec<OsString>,
        first_input: String,
    },
}

#[expect(deprecated, reason = "the provider that rustls prefers needs cmake to build")]
static TLS: LazyLock<TlsConnector> = LazyLock::new(|| {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    let config = ClientConfig::builder_with_provider(ring::default_provider().into())
        .with_safe_default_protocol_versions()
        .expect("ring supports TLS 1.2 and 1.3");
    Arc::new(config.with_root_certificates(roots).with_no_client_auth()).into()
});

impl Dial {
    pub(super) fn to(url: &url::Url) -> Self {
        let host = bare_host(url).unwrap_or_default().to_owned();
        let port = url.port_or_known_default().unwrap_or_default();
        if url.scheme() == "https" { Self::Tls(host, port) } else { Self::Tcp(host, port) }
    }

    /// The stream ends after `read_limit` bytes, whatever the other side goes on sending.
    pub async fn send<B>(
        &self,
        request: Request<B>,
        read_limit: u64,
    ) -> Result<Response<Incoming>, Failure>
    where
        B: Body + Send + Unpin + 'static,
        B::Data: Send,
        B::Error: Into<Box<dyn std::error::Error + Send + Sync>>,
    {
        let (reader, writer) = tokio::io::split(self.open().await?);
        Ok(handshake(reader.take(read_limit), writer).await?.send_request(request).await?)
    }

    pub(super) async fn open(&self) -> Result<Box<dyn Stream>, Failure> {
        Ok(match self {
            Self::Tcp(host, port) => Box::new(tcp(host, *port).await?),
            Self::Tls(host, port) => {
                let name = ServerName::try_from(host.clone()).map_err(Failure::other)?;
                let stream = TLS.connect(name, tcp(host, *port).await?).await;
                Box::new(stream.map_err(tls_failure)?)
            }
            Self::Unix(path) => Box::new(UnixStream::connect(path).await?),
            Self::Command { words, first_input } => {
                // A pipe could not be half closed, which is how a command's input is ended.
                let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
                let (input, output) = (OwnedFd::from(theirs.try_clone()?), OwnedFd::from(theirs));
                command(words).stdin(input).stdout(output).stderr(Stdio::null()).spawn()?;
                ours.set_nonblocking(true)?;
                let mut ours = UnixStream::from_std(ours)?;
                ours.write_all(first_input.as_bytes()).await?;
                Box::new(ours)
            }
        })
    }
}

/// Its own group keeps Ctrl-C from it.
pub(super) fn command(words: &[OsString]) -> tokio::process::Command {
    let mut command = tokio::process::Command::new(&words[0]);
    command.args(&words[1..]).process_group(0);
    command
}

pub(super) async fn handshake<B>(
    reader: impl AsyncRead + Send + Unpin + 'static,
    writer: impl AsyncWrite + Send + Unpin + 'static,
) -> Result<SendRequest<B>, Failure>
where
    B: Body + Send + Unpin + 'static,
    B::Data: Send,
    B::Error: Into<Box<dyn std::error::Error + Send + Sync>>,
{
    let stream = TokioIo::new(tokio::io::join(reader, writer));
    let (sender, connection) = Builder::new().title_case_headers(true).handshake(stream).await?;
    tokio::spawn(connection.with_upgrades());
    Ok(sender)
}

/// A wrong certificate's error goes on to list its names, which are the host's other addresses.
fn tls_failure(error: std::io::Error) -> Failure {
    let text = error.to_string();
    Failure::new(FailureKind::Tls, text.split(';').next().unwrap_or_default())
}

/// Never empty.
pub(super) async fn resolve(host: &str, port: u16) -> Result<Vec<SocketAddr>, Failure> {
    let addresses = tokio::net::lookup_host((host, port)).await;
    let addresses: Vec<_> =
        addresses.map_err(|error| Failure::new(FailureKind::Unresolved, error))?.collect();
    if addresses.is_empty() {
        return Err(Failure::new(FailureKind::Unresolved, "the name has no address"));
    }
    Ok(addresses)
}

async fn tcp(host: &str, port: u16) -> Result<TcpStream, Failure> {
    let stream = TcpStream::connect(resolve(host, port).await?.as_slice()).await?;
    stream.set_nodelay(true)?;
    Ok(stream)
}
