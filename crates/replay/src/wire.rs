//! A raw connection to a fake that runs on the manual clock.

use runtime::Background;
use std::{
    io::{ErrorKind, Read, Write},
    net::{SocketAddr, TcpStream},
    time::Duration,
};

const SMALLEST_STEP: Duration = Duration::from_millis(50);

#[derive(Clone, Debug, Default)]
pub struct WireAnswer {
    pub status: u16,
    pub reason: String,
    pub headers: Vec<(String, String)>,
    /// De-chunked.
    pub body: String,
    pub closed: bool,
    /// How far the clock had to move before it came, to within a twentieth.
    pub waited: Duration,
}

impl WireAnswer {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.body).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

pub struct Wire {
    /// Does not block.
    pub stream: TcpStream,
    /// What has arrived and is not part of an answer yet.
    pub received: Vec<u8>,
    pub closed: bool,
    awaits_head: bool,
}

impl Wire {
    pub fn connect(address: SocketAddr) -> std::io::Result<Self> {
        let stream = TcpStream::connect(address)?;
        stream.set_nodelay(true)?;
        stream.set_nonblocking(true)?;
        Ok(Self { stream, received: Vec::new(), closed: false, awaits_head: false })
    }

    /// Connects, sends, and waits up to five minutes of the fake's time.
    pub fn exchange(fakes: &Background, address: SocketAddr, request: &str) -> Option<WireAnswer> {
        let mut wire = Self::connect(address).ok()?;
        wire.send(request);
        wire.answer(fakes, Duration::from_secs(300))
    }

    /// A fake that has hung up is not an error here; the missing answer shows it.
    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.awaits_head = bytes.as_ref().starts_with(b"HEAD ");
        self.stream
            .set_nonblocking(false)
            .and_then(|()| self.stream.write_all(bytes.as_ref()))
            .ok();
        self.stream.set_nonblocking(true).ok();
    }

    /// Lets the fakes settle, and takes what they sent, until they send no more.
    pub fn receive(&mut self, fakes: &Background) {
        loop {
            fakes.run(|deployment| async move { deployment.shared.clock.settle().await });
            let before = self.received.len();
            self.closed = !self
                .stream
                .read_to_end(&mut self.received)
                .is_err_and(|error| error.kind() == ErrorKind::WouldBlock);
            if self.closed || self.received.len() == before {
                return;
            }
        }
    }

    /// Advances the clock, by at most `patience`, until a whole answer is there. `100 Continue` is skipped.
    pub fn answer(&mut self, fakes: &Background, patience: Duration) -> Option<WireAnswer> {
        let mut waited = Duration::ZERO;
        loop {
            self.receive(fakes);
            if let Some(answer) =
                std::iter::from_fn(|| self.take_answer()).find(|answer| answer.status != 100)
            {
                return Some(WireAnswer { waited, ..answer });
            }
            if self.closed || waited >= patience {
                return None;
            }
            let step = (waited / 20).max(SMALLEST_STEP).min(patience - waited);
            fakes.run(|deployment| async move { deployment.shared.clock.advance(step).await });
            waited += step;
        }
    }

    fn take_answer(&mut self) -> Option<WireAnswer> {
        let mut headers = [httparse::EMPTY_HEADER; 32];
        let mut head = httparse::Response::new(&mut headers);
        let httparse::Status::Complete(head_length) = head.parse(&self.received).ok()? else {
            return None;
        };
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let latin_1 = |bytes: &[u8]| bytes.iter().copied().map(char::from).collect();
        let mut answer = WireAnswer {
            status: head.code?,
            reason: head.reason?.into(),
            headers: head
                .headers
                .iter()
                .map(|header| (header.name.into(), latin_1(header.value)))
                .collect(),
            closed: self.closed,
            ..WireAnswer::default()
        };
        let rest = &self.received[head_length..];
        let (body, length) = if self.awaits_head || answer.status < 200 || answer.status == 204 {
            (Vec::new(), 0)
        } else if let Some(length) = answer.header("content-length") {
            let length = length.parse().ok()?;
            (rest.get(..length)?.to_vec(), length)
        } else if answer.header("transfer-encoding").is_some() {
            dechunk(rest)?
        } else {
            self.closed.then(|| (rest.to_vec(), rest.len()))?
        };
        answer.body = text(&body);
        self.received.drain(..head_length + length);
        Some(answer)
    }
}

/// The body and its length on the wire, once it is whole.
fn dechunk(wire: &[u8]) -> Option<(Vec<u8>, usize)> {
    let (mut body, mut at) = (Vec::new(), 0);
    loop {
        let httparse::Status::Complete((skipped, size)) =
            httparse::parse_chunk_size(wire.get(at..)?).ok()?
        else {
            return None;
        };
        let size = size as usize;
        body.extend(&wire.get(at + skipped..at + skipped + size + 2)?[..size]);
        at += skipped + size + 2;
        if size == 0 {
            return Some((body, at));
        }
    }
}
