//! The thinnest blocking client, so that the servers make the difference.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

#[derive(Clone)]
pub struct Answer {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: String,
}

pub struct Client {
    address: String,
    stream: Option<TcpStream>,
}

impl Client {
    pub fn new(url: &str) -> Self {
        Self { address: url.trim_start_matches("http://").into(), stream: None }
    }

    pub fn stream(&mut self) -> &mut TcpStream {
        self.stream.get_or_insert_with(|| TcpStream::connect(&self.address).unwrap())
    }

    /// `line` is like `GET /status`, and each of `headers` ends in CRLF.
    pub fn send(&mut self, line: &str, headers: &str, body: &str) {
        let request = format!(
            "{line} HTTP/1.1\r\nHost: {}\r\n{headers}Content-Length: {}\r\n\r\n{body}",
            self.address,
            body.len()
        );
        self.stream().write_all(request.as_bytes()).unwrap();
    }

    pub fn receive(&mut self) -> Answer {
        let (mut received, mut buffer) = (Vec::new(), [0; 16384]);
        loop {
            let length = self.stream().read(&mut buffer).unwrap();
            assert!(length > 0, "the server hung up");
            received.extend(&buffer[..length]);
            let mut headers = [httparse::EMPTY_HEADER; 16];
            let mut head = httparse::Response::new(&mut headers);
            let httparse::Status::Complete(body_at) = head.parse(&received).unwrap() else {
                continue;
            };
            let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
            let header = |name: &str| {
                head.headers
                    .iter()
                    .find(|header| header.name.eq_ignore_ascii_case(name))
                    .map(|header| text(header.value))
            };
            if received.len()
                < body_at + header("content-length").map_or(0, |length| length.parse().unwrap())
            {
                continue;
            }
            if header("connection").is_some_and(|value| value == "close") {
                self.stream = None;
            }
            let headers = head
                .headers
                .iter()
                .map(|header| (header.name.into(), text(header.value)))
                .collect();
            return Answer {
                status: head.code.unwrap(),
                headers,
                body: text(&received[body_at..]),
            };
        }
    }

    #[track_caller]
    pub fn ask(&mut self, line: &str, body: &str) -> Answer {
        self.send(line, "", body);
        let answer = self.receive();
        assert_eq!(answer.status, 200, "{line}: {}", answer.body);
        answer
    }

    #[track_caller]
    pub fn get(&mut self, path: &str) -> Answer {
        self.ask(&format!("GET {path}"), "")
    }
}
