//! `curl`, which reaches the stack's own services by their names and ports in the project, and nothing else.

use super::{Ending, MAX_BYTES, Run, Shell, Stop, Stream, options::Options, programs::seconds};
use crate::machine::Unreachable;
use bytes::Bytes;
use http_body_util::{BodyExt, Full, Limited};
use hyper::{
    HeaderMap, Request, StatusCode, Uri,
    header::{self, HeaderName, HeaderValue},
    http::response::Parts,
};
use hyper_util::rt::TokioIo;
use std::time::Duration;

const OPTIONS: &[&str] = &[
    "s|silent",
    "S|show-error",
    "f|fail",
    "fail-with-body",
    "i|include",
    "X|request=",
    "H|header=",
    "d|data|data-binary=",
    "data-raw=",
    "o|output=",
    "w|write-out=",
    "m|max-time=",
    // These change nothing within the project's network.
    "connect-timeout=",
    "noproxy=",
    "L|location",
    "N|no-buffer",
    "g|globoff",
    "http1.1",
];

/// curl's exit code, and its words.
struct Failure(i32, String);

/// What has arrived so far.
#[derive(Default)]
struct Transfer {
    head: Option<Parts>,
    body: Bytes,
}

fn malformed() -> Stop {
    Stop::Failed(3, "(3) URL using bad/illegal format or missing URL".into())
}

/// hyper has lowered the names, which the services send with capitals.
fn capitalised(name: &HeaderName) -> String {
    let words = name.as_str().split_inclusive('-').map(|word| match word {
        "www-" => "WWW-".into(),
        "websocket-" => "WebSocket-".into(),
        _ => word[..1].to_ascii_uppercase() + &word[1..],
    });
    words.collect()
}

fn head_text(head: &Parts) -> Vec<u8> {
    let mut text = format!("{:?} {}\r\n", head.version, head.status).into_bytes();
    for (name, value) in &head.headers {
        text.extend([capitalised(name).as_bytes(), b": ", value.as_bytes(), b"\r\n"].concat());
    }
    text.extend(b"\r\n");
    text
}

impl Shell<'_> {
    /// An option's own text, or with `@` a file's or standard input's.
    async fn curl_value(&self, value: &str, run: &mut Run<'_>) -> Result<Vec<u8>, Stop> {
        match value.strip_prefix('@') {
            None => Ok(value.into()),
            Some("-") => run.input.read_all().await,
            Some(path) => self
                .read(path)
                .map(Vec::from)
                .map_err(|cause| Stop::Failed(26, format!("{path}: {cause}"))),
        }
    }

    async fn curl_headers(
        &self,
        options: &Options<'_>,
        run: &mut Run<'_>,
    ) -> Result<HeaderMap, Stop> {
        let mut headers = HeaderMap::new();
        for option in options.values("H") {
            let text = String::from_utf8_lossy(&self.curl_value(option, run).await?).into_owned();
            for (name, value) in text.lines().filter_map(|line| line.split_once(':')) {
                let pair =
                    HeaderName::try_from(name).ok().zip(HeaderValue::try_from(value.trim()).ok());
                pair.and_then(|(name, value)| headers.try_append(name, value).ok())
                    .ok_or_else(|| Stop::NotModelled("a header that HTTP forbids".into()))?;
            }
        }
        Ok(headers)
    }

    async fn curl_request(
        &self,
        uri: &Uri,
        options: &Options<'_>,
        run: &mut Run<'_>,
    ) -> Result<Request<Full<Bytes>>, Stop> {
        let mut data: Vec<Vec<u8>> = options.values("data-raw").map(Vec::from).collect();
        for option in options.values("d") {
            data.push(self.curl_value(option, run).await?);
        }
        let body = data.join(&b'&');
        let mut request = Request::builder()
            .method(options.value("X").unwrap_or(if data.is_empty() { "GET" } else { "POST" }))
            .uri(uri.path_and_query().map_or("/", |it| it.as_str()))
            .header(header::HOST, uri.authority().ok_or_else(malformed)?.as_str())
            .header(header::USER_AGENT, "curl/8.14.1")
            .header(header::ACCEPT, "*/*");
        // Without data curl sends no length, even with POST, and the game server answers 411.
        if !data.is_empty() {
            request = request
                .header(header::CONTENT_LENGTH, body.len())
                .header(header::CONTENT_TYPE, "application/x-www-form-urlencoded");
        }
        let mut request = request.body(Full::from(body)).map_err(|_| malformed())?;
        request.headers_mut().extend(self.curl_headers(options, run).await?);
        Ok(request)
    }

    async fn transfer(
        &self,
        uri: &Uri,
        request: Request<Full<Bytes>>,
        got: &mut Transfer,
    ) -> Result<(), Failure> {
        let (host, port) = (uri.host().unwrap_or_default(), uri.port_u16().unwrap_or(80));
        let stream =
            self.machine.dial_from(self.container, host.trim_matches(['[', ']']), port).await;
        let stream = stream.map_err(|why| match why {
            Unreachable::UnknownHost => Failure(6, format!("Could not resolve host: {host}")),
            Unreachable::UnknownPort | Unreachable::Refused => Failure(
                7,
                format!(
                    "Failed to connect to {host} port {port} after 0 ms: Couldn't connect to server"
                ),
            ),
        })?;
        let no_reply = |_| Failure(52, "Empty reply from server".into());
        let mut builder = hyper::client::conn::http1::Builder::new();
        let handshake = builder.title_case_headers(true).handshake(TokioIo::new(stream));
        let (mut sender, connection) = handshake.await.map_err(no_reply)?;
        let exchange = async move {
            let (head, body) = sender.send_request(request).await.map_err(no_reply)?.into_parts();
            if got.head.insert(head).status == StatusCode::SWITCHING_PROTOCOLS {
                // curl reads on until its time is up.
                std::future::pending::<()>().await;
            }
            let body = Limited::new(body, MAX_BYTES).collect().await;
            got.body =
                body.map_err(|error| Failure(18, format!("transfer closed: {error}")))?.to_bytes();
            Ok(())
        };
        tokio::join!(exchange, connection).0
    }

    pub(super) async fn curl(&self, mut run: Run<'_>) -> Ending {
        let options = Options::parse(run.arguments, OPTIONS)?;
        let [url] = options.operands[..] else {
            return Err(Stop::NotModelled("any but one URL".into()));
        };
        let uri: Uri = match url.split_once("://") {
            None => format!("http://{url}").parse(),
            Some(("http", _)) => url.parse(),
            Some((scheme, _)) => return Err(Stop::NotModelled(format!("the scheme {scheme}"))),
        }
        .map_err(|_| malformed())?;
        let write_out = options.value("w").unwrap_or_default().replace("\\n", "\n");
        if write_out.replace("%{http_code}", "").contains("%{") {
            return Err(Stop::NotModelled("a variable of -w other than http_code".into()));
        }
        let limit = options.value("m").map(seconds).transpose()?;
        let limit = limit.filter(|limit| !limit.is_zero()).unwrap_or(Duration::MAX);
        let request = self.curl_request(&uri, &options, &mut run).await?;

        let mut got = Transfer::default();
        let ended = tokio::time::timeout(limit, self.transfer(&uri, request, &mut got)).await;
        let late = || {
            format!(
                "Operation timed out after {} milliseconds with 0 bytes received",
                limit.as_millis()
            )
        };
        let mut failure = ended.unwrap_or_else(|_| Err(Failure(28, late()))).err();
        let status = got.head.as_ref().map_or(0, |head| head.status.as_u16());
        if status >= 400 && (options.has("f") || options.has("fail-with-body")) {
            failure = Some(Failure(22, format!("The requested URL returned error: {status}")));
        }
        let mut shown =
            got.head.as_ref().filter(|_| options.has("i")).map(head_text).unwrap_or_default();
        if status < 400 || !options.has("f") {
            shown.extend(got.body);
        }
        match options.value("o").filter(|path| *path != "-") {
            Some(_) if got.head.is_none() => {}
            Some(path) => self.write(path, &shown, false).await?,
            None => run.print(shown)?,
        }
        if let Some(Failure(code, words)) =
            failure.as_ref().filter(|_| !options.has("s") || options.has("S"))
        {
            run.output.push((Stream::Err, format!("curl: ({code}) {words}\n").into()));
        }
        run.print(write_out.replace("%{http_code}", &format!("{status:03}")))?;
        Ok(failure.map_or(0, |Failure(code, _)| code))
    }
}
