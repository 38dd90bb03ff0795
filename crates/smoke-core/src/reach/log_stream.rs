//! A container's log as it arrives, without Docker's framing. bollard's reader would hold a whole
//! line in memory, however long it is.

use bytes::{Buf, Bytes};
use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming;
use hyper::{Request, StatusCode};
use jiff::Timestamp;

use super::{Engine, Failure, FailureKind};

const MAX_REFUSAL_BYTES: usize = 4096;
const HEADER_BYTES: usize = 8;

#[derive(Clone, Copy)]
pub enum LogPart {
    /// So many of the newest lines.
    Tail(usize),
    Since(Timestamp),
}

pub struct LogStream {
    body: Incoming,
    frames: Frames,
}

impl Engine {
    /// Each line comes behind Docker's timestamp.
    pub async fn log(&self, container: &str, part: LogPart) -> Result<LogStream, Failure> {
        let part = match part {
            LogPart::Tail(lines) => format!("tail={lines}"),
            LogPart::Since(time) => format!("since={}", time.as_second().max(0)),
        };
        let version = self.docker.client_version();
        let path = format!(
            "/v{version}/containers/{container}/logs?stdout=1&stderr=1&timestamps=1&{part}"
        );
        let request = Request::get(path).body(bollard::body_full(Bytes::new()));
        let response = (self.transport)(request.map_err(Failure::other)?, u64::MAX).await?;
        let (status, body) = (response.status(), response.into_body());
        if status == StatusCode::OK {
            return Ok(LogStream { body, frames: Frames::default() });
        }
        let said = Limited::new(body, MAX_REFUSAL_BYTES).collect().await.map_err(Failure::other)?;
        let said = String::from_utf8_lossy(&said.to_bytes()).trim().to_owned();
        Err(Failure::other(format!("Docker answered {}: {said}", status.as_u16())))
    }
}

impl LogStream {
    /// The next bytes, which may end anywhere in a line. `None` at the end.
    pub async fn next(&mut self) -> Result<Option<Vec<u8>>, Failure> {
        let Some(frame) = self.body.frame().await else {
            return self.frames.finish().map(|()| None);
        };
        self.frames.unwrap(frame?.into_data().unwrap_or_default()).map(Some)
    }
}

/// Without a terminal, Docker puts eight bytes before each piece: its stream, and its length.
#[derive(Default)]
struct Frames {
    /// The first byte tells: a timestamp starts with a digit, and a header with 1 or 2.
    is_framed: Option<bool>,
    header: Vec<u8>,
    payload_left: usize,
}

impl Frames {
    fn unwrap(&mut self, mut chunk: Bytes) -> Result<Vec<u8>, Failure> {
        let Some(&first) = chunk.first() else { return Ok(Vec::new()) };
        if !*self.is_framed.get_or_insert(matches!(first, 1 | 2)) {
            return Ok(chunk.into());
        }
        let mut payload = Vec::new();
        while chunk.has_remaining() {
            if self.payload_left > 0 {
                let piece = chunk.split_to(self.payload_left.min(chunk.len()));
                self.payload_left -= piece.len();
                payload.extend_from_slice(&piece);
                continue;
            }
            self.header.push(chunk.get_u8());
            if self.header.len() == HEADER_BYTES {
                let header = std::mem::take(&mut self.header);
                // Stream 3 carries the daemon's own error, as for a damaged log file.
                if !matches!(header[..4], [1 | 2, 0, 0, 0]) {
                    return Err(Failure::new(FailureKind::Malformed, "Docker broke off the log"));
                }
                self.payload_left = (&header[4..]).get_u32() as usize;
            }
        }
        Ok(payload)
    }

    fn finish(&self) -> Result<(), Failure> {
        if self.payload_left > 0 || !self.header.is_empty() {
            return Err(Failure::new(FailureKind::Closed, "it is cut in the middle of a line"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRAMED: &[u8] = b"\x01\0\0\0\0\0\0\x04one\n\x02\0\0\0\0\0\0\x04two\n";

    fn unwrapped(bytes: &[u8], chunk_size: usize) -> Result<Vec<u8>, Failure> {
        let (mut frames, mut payload) = (Frames::default(), Vec::new());
        for chunk in bytes.chunks(chunk_size) {
            payload.extend(frames.unwrap(Bytes::copy_from_slice(chunk))?);
        }
        frames.finish().map(|()| payload)
    }

    #[test]
    fn both_framings_give_the_same_bytes_however_they_arrive() {
        for size in 1..=FRAMED.len() {
            assert_eq!(unwrapped(FRAMED, size).unwrap(), b"one\ntwo\n");
            assert_eq!(unwrapped(b"one\n\x01two\n", size).unwrap(), b"one\n\x01two\n");
        }
    }

    #[test]
    fn a_cut_frame_and_the_daemons_error_are_failures() {
        for length in (1..FRAMED.len()).filter(|length| *length != 12) {
            assert_eq!(unwrapped(&FRAMED[..length], 5).unwrap_err().kind, FailureKind::Closed);
        }
        let error = [FRAMED, b"\x03\0\0\0\0\0\0\x01!"].concat();
        assert_eq!(unwrapped(&error, 99).unwrap_err().kind, FailureKind::Malformed);
    }
}
