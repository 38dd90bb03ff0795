//! As much HTTP as a proxy on loopback needs: one request for each connection.

use serde_json::Value;
use socket2::{Domain, SockAddr, Socket, Type};
use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::Shutdown,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread::Scope,
};

const HOP_BY_HOP: [&str; 3] = ["connection", "content-length", "transfer-encoding"];

/// A request or an answer.
#[derive(Clone)]
pub struct Message {
    pub first_line: String,
    /// Names in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Message {
    pub fn get(path: &str) -> Self {
        let headers = vec![("host".into(), "localhost".into())];
        Self { first_line: format!("GET {path} HTTP/1.1"), headers, body: Vec::new() }
    }

    pub fn answer(status: u16, kind: &str, body: impl Into<Vec<u8>>) -> Self {
        let headers = vec![("content-type".into(), kind.into())];
        Self { first_line: format!("HTTP/1.1 {status} X"), headers, body: body.into() }
    }

    pub fn of(status: u16, value: &Value) -> Self {
        Self::answer(status, "application/json", value.to_string())
    }

    /// A request's path and query, or an answer's status.
    pub fn target(&self) -> &str {
        self.first_line.split(' ').nth(1).unwrap_or_default()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|it| it.0 == name).map(|it| it.1.as_str())
    }

    pub fn set_header(&mut self, name: &str, value: Option<&str>) {
        self.headers.retain(|it| !it.0.eq_ignore_ascii_case(name));
        self.headers.extend(value.map(|value| (name.to_lowercase(), value.to_owned())));
    }

    fn read(from: &mut impl BufRead, has_body: bool) -> io::Result<Self> {
        let mut lines = from.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let first_line = lines.next().ok_or(io::ErrorKind::UnexpectedEof)?;
        let pair = |line: String| {
            line.split_once(':').map(|(name, value)| (name.to_lowercase(), value.trim().into()))
        };
        let mut it = Self { first_line, headers: lines.filter_map(pair).collect(), body: vec![] };
        if !has_body {
            return Ok(it);
        }
        if it.header("transfer-encoding").is_some() {
            let size = |line: String| u64::from_str_radix(&line, 16).ok();
            while let Some(size @ 1..) = from.lines().map_while(Result::ok).find_map(size) {
                from.take(size).read_to_end(&mut it.body)?;
            }
        } else if let Some(length) = it.header("content-length") {
            from.take(length.parse().unwrap()).read_to_end(&mut it.body)?;
        } else if it.first_line.starts_with("HTTP/") {
            from.read_to_end(&mut it.body)?;
        }
        Ok(it)
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut head = format!("{}\r\n", self.first_line);
        for (name, value) in self.headers.iter().filter(|it| !HOP_BY_HOP.contains(&&*it.0)) {
            head += &format!("{name}: {value}\r\n");
        }
        let connection = if self.header("upgrade").is_some() { "Upgrade" } else { "close" };
        head += &format!("connection: {connection}\r\ncontent-length: {}\r\n\r\n", self.body.len());
        [head.as_bytes(), &self.body].concat()
    }

    fn send_to(&self, address: &SockAddr) -> io::Result<Socket> {
        let mut socket = connect(address)?;
        socket.write_all(&self.bytes())?;
        Ok(socket)
    }

    pub fn ask(&self, address: &SockAddr) -> io::Result<Self> {
        let has_body = !self.first_line.starts_with("HEAD ");
        Self::read(&mut BufReader::new(self.send_to(address)?), has_body)
    }
}

fn connect(address: &SockAddr) -> io::Result<Socket> {
    let socket = Socket::new(address.domain(), Type::STREAM, None)?;
    socket.set_read_timeout(Some(e2e::PATIENCE))?;
    socket.connect(address)?;
    Ok(socket)
}

pub enum Reaction {
    Answer(Message),
    /// Passes the connection on as it is, with its half-closes.
    Tunnel(SockAddr),
    /// Writes these bytes, and takes what the caller still sends.
    Stream(Vec<u8>),
    Silence,
    Close,
}

pub struct Proxy {
    listener: Socket,
    is_over: AtomicBool,
}

/// Ends a proxy, after a panic too.
pub struct Serving<'a>(&'a Proxy);

impl Proxy {
    pub fn bind(address: &SockAddr) -> Self {
        let domain = if address.is_unix() { Domain::UNIX } else { Domain::IPV4 };
        let listener = Socket::new(domain, Type::STREAM, None).unwrap();
        listener.bind(address).and_then(|()| listener.listen(128)).unwrap();
        Self { listener, is_over: AtomicBool::new(false) }
    }

    pub fn address(&self) -> SockAddr {
        self.listener.local_addr().unwrap()
    }

    pub fn serve<'a>(
        &'a self,
        scope: &'a Scope<'a, '_>,
        react: &'a (impl Fn(&Message) -> io::Result<Reaction> + Sync),
    ) -> Serving<'a> {
        scope.spawn(move || {
            while let Ok((caller, _)) = self.listener.accept()
                && !self.is_over.load(Relaxed)
            {
                // A caller that has left, or a fake that is down, closes the connection.
                scope.spawn(move || handle(&caller, react).ok());
            }
        });
        Serving(self)
    }
}

impl Drop for Serving<'_> {
    fn drop(&mut self) {
        self.0.is_over.store(true, Relaxed);
        connect(&self.0.address()).ok();
    }
}

fn handle(mut caller: &Socket, react: impl Fn(&Message) -> io::Result<Reaction>) -> io::Result<()> {
    let mut incoming = BufReader::new(caller);
    let request = Message::read(&mut incoming, true)?;
    match react(&request)? {
        Reaction::Answer(mut answer) => {
            if request.first_line.starts_with("HEAD ") {
                answer.body.clear();
            }
            caller.write_all(&answer.bytes())
        }
        Reaction::Tunnel(address) => {
            let far = request.send_to(&address)?;
            std::thread::scope(|scope| {
                scope.spawn(|| {
                    io::copy(&mut incoming, &mut &far).ok();
                    far.shutdown(Shutdown::Write)
                });
                io::copy(&mut &far, &mut caller).ok();
                caller.shutdown(Shutdown::Write)
            })
        }
        Reaction::Stream(bytes) => {
            caller.write_all(&bytes)?;
            caller.shutdown(Shutdown::Write)?;
            io::copy(&mut incoming, &mut io::sink()).map(drop)
        }
        Reaction::Silence => io::copy(&mut incoming, &mut io::sink()).map(drop),
        Reaction::Close => Ok(()),
    }
}
