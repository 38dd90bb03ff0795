//! Reaches a port that is not published, with the `curl` that the images' health checks use.

use hyper::header::HeaderValue;

use super::budget::STEP_LIMIT;
use super::request::ApiRequest;
use super::{Answer, Engine, Failure, FailureKind, USER_AGENT};

pub(super) async fn send(
    engine: &Engine,
    container: &str,
    call: &ApiRequest<'_>,
    url: &str,
    authorization: Option<HeaderValue>,
) -> Result<Answer, Failure> {
    // curl ends by itself, so a run leaves no process behind. After an upgrade only this ends it.
    let seconds = if call.is_upgrade() { 1 } else { STEP_LIMIT.as_secs() - 1 }.to_string();
    let headers: Vec<_> =
        call.headers.iter().map(|(name, value)| format!("{name}: {value}")).collect();
    let mut command = vec!["curl", "-sS", "-i", "--noproxy", "*", "--max-time", &seconds];
    let agent = format!("user-agent: {USER_AGENT}");
    command.extend(["-H", &agent]);
    if call.method != hyper::Method::GET {
        command.extend(["-X", call.method.as_str()]);
    }
    command.extend(headers.iter().flat_map(|header| ["-H", header]));
    // Arguments show in `ps` and in Docker's events, so standard input carries the key, or else the
    // body, which may hold a password.
    let mut input = authorization.map(|it| [b"Authorization: ", it.as_bytes(), b"\n"].concat());
    if input.is_some() {
        command.extend(["-H", "@-"]);
    }
    if !call.body.is_empty() {
        command.extend(["-d", if input.is_some() { call.body } else { "@-" }]);
        input.get_or_insert_with(|| call.body.into());
    }
    command.push(url);

    let limit = call.body_limit();
    let printed = engine.output_of(container, &command, input.as_deref(), limit).await?;
    if let Some(answer) =
        parse(&printed.stdout).filter(|it| printed.stderr.is_empty() && is_whole(it))
    {
        return Ok(answer);
    }
    let output = engine.wait_for_exit(printed).await?;
    let kind = match (output.exit_code, parse(&output.stdout)) {
        (code, Some(answer)) if code == 0 || answer.status == 101 => return Ok(answer),
        (0 | 1 | 8, _) => FailureKind::Malformed,
        (6, _) => FailureKind::Unresolved,
        (7, _) => FailureKind::Refused,
        (28, _) => FailureKind::TimedOut,
        (18 | 52 | 56, _) => FailureKind::Closed,
        _ => FailureKind::Other,
    };
    Err(Failure::new(kind, output.complaint("curl")))
}

/// A byte that is not UTF-8 has become three, and could make up for two that are missing.
fn is_whole(answer: &Answer) -> bool {
    let length = answer.header("content-length").and_then(|length| length.parse().ok());
    length == Some(answer.body.len()) && !answer.body.contains(char::REPLACEMENT_CHARACTER)
}

fn parse(output: &[u8]) -> Option<Answer> {
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut head = httparse::Response::new(&mut headers);
    let httparse::Status::Complete(length) = head.parse(output).ok()? else { return None };
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Some(Answer {
        status: head.code?,
        headers: head.headers.iter().map(|h| (h.name.to_lowercase(), text(h.value))).collect(),
        body: text(&output[length..]),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_body_of_the_announced_length_needs_no_exit_code() {
        let is_whole =
            |rest: &[u8]| is_whole(&parse(&[b"HTTP/1.1 200 OK\r\n", rest].concat()).unwrap());
        assert!(is_whole("Content-Length: 4\r\n\r\n\"я\"".as_bytes()));
        assert!(!is_whole(b"Content-Length: 4\r\n\r\n\"a"));
        assert!(!is_whole(b"Content-Length: 4\r\n\r\n\"\xd1"));
        assert!(!is_whole(b"Transfer-Encoding: chunked\r\n\r\n{}"));
    }
}
