//! A Docker engine: bollard over one of our streams, with a bound on every answer.

use std::collections::HashMap;
use std::io::Read;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use bollard::container::LogOutput;
use bollard::errors::Error;
use bollard::exec::{StartExecOptions, StartExecResults};
use bollard::models::ExecConfig;
use bollard::query_parameters::DownloadFromContainerOptions;
use bollard::{API_DEFAULT_VERSION, BollardRequest, Docker};
use bytes::Bytes;
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use futures_util::{Stream, StreamExt, TryFutureExt, TryStreamExt};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::header::{ACCEPT_ENCODING, CONTENT_ENCODING, HOST, HeaderValue, USER_AGENT};
use hyper::{Request, Response};
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use tokio::io::{AsyncWrite, AsyncWriteExt};
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;

use super::dial::Dial;
use super::pool::{Pool, most_connections};
use super::{BODY_LIMIT, Failure, FailureKind};

const ANSWER_LIMIT: u64 = 32 << 20;
/// As many as one deployment is read through at once, and those that its commands use up.
const SPARE_CONNECTIONS: usize = 20;
/// bollard wants a timeout of its own; the run's budget always ends a call sooner.
const A_DAY: u64 = 86_400;
/// Several round trips on any link, and no longer than a pause between two looks at the world.
const A_MOMENT: Duration = Duration::from_secs(2);

/// Sends a request, and reads at most so many bytes of its answer.
type Transport = Arc<dyn Fn(BollardRequest, u64) -> Answered + Send + Sync>;
type Answered = BoxFuture<'static, Result<Response<Incoming>, Failure>>;

type Output = BoxStream<'static, Result<LogOutput, Error>>;
type Input = Pin<Box<dyn AsyncWrite + Send>>;

#[derive(Clone)]
pub struct Engine {
    pub docker: Docker,
    pub(super) transport: Transport,
    /// By path. Each serves the first [`Self::get`] of that path.
    asked_ahead: Arc<Mutex<HashMap<&'static str, AskedAhead>>>,
    contact: Arc<Mutex<Contact>>,
    /// Behind a forward of SSH.
    pub(super) is_far: bool,
    /// One for each command that can have a connection at the same time.
    pub(super) turns: Arc<Semaphore>,
}

type AskedAhead = JoinHandle<Result<Fetched, Failure>>;

struct Fetched {
    body: Bytes,
    is_fake: bool,
}

#[derive(Default)]
struct Contact {
    last_answer: Option<Instant>,
    has_failed: bool,
}

/// What a command printed. To learn how it ended takes another round trip.
pub struct Printed {
    run_id: String,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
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
    pub const INFO: &str = "/info";
    pub const CONTAINERS: &str = "/containers/json?all=1";

    pub(super) async fn connect(dial: Dial) -> Result<Self, Failure> {
        Self::new(dial, 0, &[])?.agree_on_a_version().await
    }

    /// Meanwhile asks what a visit asks first, and opens connections for the reads that follow.
    pub(super) async fn connect_from_afar(dial: Dial) -> Result<Self, Failure> {
        let engine = Self::new(dial, SPARE_CONNECTIONS, &[Self::CONTAINERS, Self::INFO])?;
        Self { is_far: true, ..engine }.agree_on_a_version().await
    }

    pub(super) fn new(dial: Dial, spares: usize, ahead: &[&'static str]) -> Result<Self, Failure> {
        let turns = Semaphore::new(most_connections(&dial)).into();
        let contact = Arc::<Mutex<Contact>>::default();
        let transport = transport(dial, spares, contact.clone());
        // The version is not agreed yet. Without one, the engine answers in its own.
        let ask =
            |path: &&'static str| (*path, tokio::spawn(fetch(transport.clone(), path.to_string())));
        let asked_ahead = Arc::new(Mutex::new(ahead.iter().map(ask).collect()));
        let docker = client(transport.clone(), ANSWER_LIMIT, API_DEFAULT_VERSION)?;
        Ok(Self { docker, transport, asked_ahead, contact, is_far: false, turns })
    }

    async fn agree_on_a_version(self) -> Result<Self, Failure> {
        Ok(Self { docker: self.docker.negotiate_version().await?, ..self })
    }

    /// Whether it answered a moment ago, and has never failed to.
    pub(super) fn has_just_answered(&self) -> bool {
        let contact = self.contact.lock();
        !contact.has_failed && contact.last_answer.is_some_and(|at| at.elapsed() < A_MOMENT)
    }

    #[cfg(test)]
    pub(crate) async fn at(socket: std::path::PathBuf) -> Self {
        Self::connect(Dial::Unix(socket)).await.unwrap()
    }

    /// For reading an image, which has no size that could be stated.
    pub fn unbounded(&self) -> Result<Docker, Failure> {
        client(self.transport.clone(), u64::MAX, &self.docker.client_version())
    }

    /// The same engine, asked for gzip. The flag is set once it has answered with that.
    pub(super) fn offering_gzip(&self) -> (Self, Arc<AtomicBool>) {
        let (plain, is_gzip) = (self.transport.clone(), Arc::<AtomicBool>::default());
        let noted = is_gzip.clone();
        let transport: Transport = Arc::new(move |mut request, limit| {
            request.headers_mut().insert(ACCEPT_ENCODING, HeaderValue::from_static("gzip"));
            let noted = noted.clone();
            Box::pin(plain(request, limit).inspect_ok(move |response| {
                let encoding = response.headers().get(CONTENT_ENCODING);
                noted.store(encoding.is_some_and(|it| it == "gzip"), Relaxed);
            }))
        });
        (Self { transport, ..self.clone() }, is_gzip)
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
        let read = |Fetched { body, is_fake }| {
            Ok((serde_json::from_slice(&body).map_err(Error::from)?, is_fake))
        };
        // Docker may one day refuse a path without a version, so only a good answer counts.
        let ahead = self.asked_ahead.lock().remove(path);
        if let Some(ahead) = ahead
            && let Ok(Ok(answer)) = ahead.await.map(|fetched| fetched.and_then(read))
        {
            return Ok(answer);
        }
        let path = format!("/v{}{path}", self.docker.client_version());
        fetch(self.transport.clone(), path).await.and_then(read)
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
        // Without options, bollard would spend a round trip on asking whether it has a terminal.
        let StartExecResults::Attached { output, input } =
            self.docker.start_exec(&id, Some(StartExecOptions::default())).await?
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
        self.wait_for_exit(self.output_of(container, command, stdin, limit).await?).await
    }

    /// For a command whose output can show by itself that it is whole.
    pub async fn output_of(
        &self,
        container: &str,
        command: &[&str],
        stdin: Option<&[u8]>,
        limit: usize,
    ) -> Result<Printed, Failure> {
        let (run_id, mut output, mut input) =
            self.attach(container, command, stdin.is_some()).await?;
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
        Ok(Printed { run_id, stdout, stderr })
    }

    pub async fn wait_for_exit(&self, printed: Printed) -> Result<ExecOutput, Failure> {
        let Printed { run_id, stdout, stderr } = printed;
        // The output can end a moment before Docker has noted the exit.
        loop {
            let state = self.docker.inspect_exec(&run_id).await?;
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

async fn fetch(transport: Transport, path: String) -> Result<Fetched, Failure> {
    let request = Request::get(path).header(observations::FAKE_HEADER, "?");
    let request = request.body(bollard::body_full(Bytes::new()));
    let response = transport(request.map_err(Failure::other)?, ANSWER_LIMIT).await?;
    let is_fake = response.headers().contains_key(observations::FAKE_HEADER);
    let (status_code, body) = (response.status().as_u16(), response.into_body());
    let body = body.collect().await?.to_bytes();
    if status_code != 200 {
        let message = String::from_utf8_lossy(&body).trim().to_owned();
        return Err(Error::DockerResponseServerError { status_code, message }.into());
    }
    Ok(Fetched { body, is_fake })
}

fn transport(dial: Dial, spares: usize, contact: Arc<Mutex<Contact>>) -> Transport {
    let pool = Arc::new(Pool::new(dial, Duration::MAX));
    pool.open_spares(spares);
    Arc::new(move |mut request, limit| {
        if let Some(path) = request.uri().path_and_query() {
            *request.uri_mut() = path.clone().into();
        }
        request.headers_mut().insert(HOST, HeaderValue::from_static("docker"));
        request.headers_mut().insert(USER_AGENT, HeaderValue::from_static(super::USER_AGENT));
        let (pool, contact) = (pool.clone(), contact.clone());
        Box::pin(async move {
            let answered = pool.send(request, limit).await;
            match answered {
                Ok(_) => contact.lock().last_answer = Some(Instant::now()),
                Err(_) => contact.lock().has_failed = true,
            }
            answered
        })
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
    chunks: impl Stream<Item = Result<Bytes, Error>>,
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
