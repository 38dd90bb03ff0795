//! A webhook's other end, on loopback. It answers 200 unless it was told otherwise.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use smoke_core::reach::Endpoint;

#[derive(Default)]
struct Log {
    requests: Vec<String>,
    bodies: Vec<String>,
    answers: VecDeque<(&'static str, &'static str)>,
}

pub struct Receiver {
    address: SocketAddr,
    log: Arc<Mutex<Log>>,
}

impl Receiver {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let receiver = Self { address: listener.local_addr().unwrap(), log: Arc::default() };
        let log = receiver.log.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                serve(&stream, &log);
            }
        });
        receiver
    }

    pub fn endpoint(&self, path: &str) -> Endpoint {
        format!("http://{}{path}", self.address).parse().unwrap()
    }

    /// `head` is the status, and any headers.
    pub fn answer_next(&self, head: &'static str, body: &'static str) {
        self.log.lock().unwrap().answers.push_back((head, body));
    }

    pub fn requests(&self) -> Vec<String> {
        self.log.lock().unwrap().requests.clone()
    }

    pub fn bodies(&self) -> Vec<String> {
        self.log.lock().unwrap().bodies.clone()
    }
}

fn serve(mut stream: &TcpStream, log: &Mutex<Log>) {
    let mut reader = BufReader::new(stream);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let Some(request) = head.first() else { return };
    let mut log = log.lock().unwrap();
    log.requests.push(request.replace(" HTTP/1.1", ""));
    if let Some(length) = head.iter().find_map(|line| line.strip_prefix("Content-Length: ")) {
        log.bodies.push(std::io::read_to_string(reader.take(length.parse().unwrap())).unwrap());
    }
    let (head, body) = log.answers.pop_front().unwrap_or(("200 OK", "OK"));
    write!(stream, "HTTP/1.1 {head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
}
