//! A Docker engine: bollard over one of our streams, with a bound on every answer.

use std::io::Read;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use bollard::container::LogOutput;
use bollard::errors::Error;
use bollard::exec::StartExecResults;
use bollard::models::ExecConfig;
use bollard::query_parameters::DownloadFromContainerOptions;
use bollard::{API_DEFAULT_VERSION, BollardRequest, Docker};
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use futures_util::{Stream, StreamExt, TryFutureExt, TryStreamExt};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::header::{HOST, HeaderValue, USER_AGENT};
use hyper::{Request, Response};
use serde::de::DeserializeOwned;
use tokio::io::{AsyncWrite, AsyncWriteExt};

use super::dial::Dial;
use super::pool::Pool;
use super::{BODY_LIMIT, Failure, FailureKind};

const ANSWER_LIMIT: u64 = 32 << 20;
/// bollard wants a timeout of its own; the run's budget always ends a call sooner.
const A_DAY: u64 = 86_400;

/// Sends a request, and reads at most so many bytes of its answer.
type Transport = Arc<dyn Fn(BollardRequest, u64) -> Answered + Send + Sync>;
type Answered = BoxFuture<'static, Result<Response<Incoming>, Failure>>;

type Output = BoxStream<'static, Result<LogOutput, Error>>;
type Input = Pin<Box<dyn AsyncWrite + Send>>;

#[derive(Clone)]
pub struct Engine {
    pub docker: Docker,
    pub(super) transport: Transport,
}

pub struct ExecOutput {
    pub exit_code: i64,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl ExecOutput {
    pub fn complaint(&self, program: &str) -> String {
        let said = String::from_utf8_lossy(&self.stderr);
        format!("{program} exited with {}: {}", self.exit_code, said.trim())
    }
}

impl Engine {
    /// `spares` more connections are opened meanwhile, for the reads that follow side by side.
    pub(super) async fn connect(dial: Dial, spares: usize) -> Result<Self, Failure> {
        let transport = transport(dial, spares);
        let docker = client(transport.clone(), ANSWER_LIMIT, API_DEFAULT_VERSION)?;
        Ok(Self { docker: docker.negotiate_version().await?, transport })
    }

    #[cfg(test)]
    pub(crate) async fn at(socket: std::path::PathBuf) -> Self {
        Self::connect(Dial::Unix(socket), 0).await.unwrap()
    }

    /// For reading an image, which has no size that could be stated.
    pub fn unbounded(&self) -> Result<Docker, Failure> {
        client(self.transport.clone(), u64::MAX, &self.docker.client_version())
    }

    /// For the answers that smoke reads into types of its own.
    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, Failure> {
        Ok(self.get_and_ask_if_fake(path).await?.0)
    }

    /// Also gives whether the engine admits being a fake.
    pub async fn get_and_ask_if_fake<T: DeserializeOwned>(
        &self,
        path: &str,
    ) -> Result<(T, bool), Failure> {
        let path = format!("/v{}{path}", self.docker.client_version());
        let request = Request::get(path).header(observations::FAKE_HEADER, "?");
        let request = request.body(bollard::body_full(bytes::Bytes::new()));
        let response = (self.transport)(request.map_err(Failure::other)?, ANSWER_LIMIT).await?;
        let is_fake = response.headers().contains_key(observations::FAKE_HEADER);
        let (status_code, body) = (response.status().as_u16(), response.into_body());
        let body = body.collect().await?.to_bytes();
        if status_code != 200 {
            let message = String::from_utf8_lossy(&body).trim().to_owned();
            return Err(Error::DockerResponseServerError { status_code, message }.into());
        }
        Ok((serde_json::from_slice(&body).map_err(Error::from)?, is_fake))
    }

    /// Starts a command, and gives the id of its run, its output and its input.
    pub async fn attach(
        &self,
        container: &str,
        command: &[&str],
        has_input: bool,
    ) -> Result<(String, Output, Input), Failure> {
        let config = ExecConfig {
            cmd: Some(command.iter().map(|word| word.to_string()).collect()),
            attach_stdin: Some(has_input),
            attach_stdout: Some(true),
            attach_stderr: Some(true),
            ..Default::default()
        };
        let id = self.docker.create_exec(container, config).await?.id;
        let StartExecResults::Attached { output, input } =
            self.docker.start_exec(&id, None).await?
        else {
            return Err(Failure::other("Docker did not attach to the command"));
        };
        Ok((id, output, input))
    }

    pub async fn exec(
        &self,
        container: &str,
        command: &[&str],
        stdin: Option<&[u8]>,
        limit: usize,
    ) -> Result<ExecOutput, Failure> {
        let (id, mut output, mut input) = self.attach(container, command, stdin.is_some()).await?;
        if let Some(bytes) = stdin {
            input.write_all(bytes).await?;
            input.shutdown().await?;
        }
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        while let Some(frame) = output.try_next().await? {
            match frame {
                LogOutput::StdErr { message } => stderr.extend(message),
                other => stdout.extend(other.into_bytes()),
            }
            if stdout.len() + stderr.len() > limit {
                return Err(Failure::too_large(limit));
            }
        }
        // Connections may be few, and the next call needs one.
        drop((output, input));
        // The output can end a moment before Docker has noted the exit.
        loop {
            let state = self.docker.inspect_exec(&id).await?;
            if state.running != Some(true) {
                return Ok(ExecOutput { exit_code: state.exit_code.unwrap_or(-1), stdout, stderr });
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }

    /// A small file, without its byte order mark.
    pub async fn read_text(&self, container: &str, path: &str) -> Result<String, Failure> {
        let bytes = self.read_file(container, path, BODY_LIMIT).await?;
        Ok(String::from_utf8_lossy(&bytes).replace('\u{feff}', ""))
    }

    /// Works on a stopped container too, and starts no process in it.
    pub async fn read_file(
        &self,
        container: &str,
        path: &str,
        limit: usize,
    ) -> Result<Vec<u8>, Failure> {
        let options = DownloadFromContainerOptions { path: path.to_owned() };
        let archive = self.docker.download_from_container(container, Some(options));
        let archive = collect(archive, limit).await?;
        let mut archive = tar::Archive::new(archive.as_slice());
        let entry = archive.entries()?.next().ok_or_else(|| Failure::other("empty archive"))??;
        let mut content = Vec::new();
        entry.take(limit as u64).read_to_end(&mut content)?;
        Ok(content)
    }
}

fn transport(dial: Dial, spares: usize) -> Transport {
    let pool = Arc::new(Pool::new(dial, Duration::MAX));
    pool.open_spares(spares);
    Arc::new(move |mut request, limit| {
        if let Some(path) = request.uri().path_and_query() {
            *request.uri_mut() = path.clone().into();
        }
        request.headers_mut().insert(HOST, HeaderValue::from_static("docker"));
        request.headers_mut().insert(USER_AGENT, HeaderValue::from_static(super::USER_AGENT));
        let pool = pool.clone();
        Box::pin(async move { pool.send(request, limit).await })
    })
}

fn client(
    transport: Transport,
    limit: u64,
    version: &bollard::ClientVersion,
) -> Result<Docker, Failure> {
    let send = move |request| {
        transport(request, limit).map_err(|failure| Error::from(std::io::Error::other(failure)))
    };
    Ok(Docker::connect_with_custom_transport(send, Some("http://docker"), A_DAY, version)?)
}

async fn collect(
    chunks: impl Stream<Item = Result<bytes::Bytes, Error>>,
    limit: usize,
) -> Result<Vec<u8>, Failure> {
    let mut chunks = std::pin::pin!(chunks);
    let mut bytes = Vec::new();
    while let Some(chunk) = chunks.next().await {
        bytes.extend_from_slice(&chunk?);
        if bytes.len() > limit {
            return Err(Failure::too_large(limit));
        }
    }
    Ok(bytes)
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::IOError { err } => err.downcast().unwrap_or_else(Failure::from),
            Error::DockerResponseServerError { status_code: 404, message } => {
                Failure::new(FailureKind::NotFound, message)
            }
            // These quote the answer, and an inspected container's holds every password.
            Error::JsonDataError { .. } | Error::JsonSerdeError { .. } => {
                Failure::new(FailureKind::Malformed, "Docker's answer could not be read")
            }
            other => Failure::other(other),
        }
    }
}
