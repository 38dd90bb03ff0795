//! The peers, holding the routes, headers and bodies that our server gives.

use crate::{
    children::Child,
    client::{Answer, Client},
};
use fake_junimo::{Farm, Stack};
use std::{
    fs,
    net::{TcpListener, TcpStream},
    path::Path,
    process::Command,
    sync::LazyLock,
    time::Duration,
};
use wiremock::matchers::{method, path};

pub const READ_ROUTES: [&str; 8] = [
    "/status",
    "/players",
    "/health",
    "/farmhands",
    "/cabins",
    "/settings",
    "/stats",
    "/invite-code",
];

/// The rest of the production server. The load never asks for them, but a mock must hold them.
const OTHER_ROUTES: [(&str, &str); 17] = [
    ("GET", "/rendering"),
    ("GET", "/auth"),
    ("GET", "/screenshot"),
    ("GET", "/diagnostics/state"),
    ("GET", "/diagnostics/handler-timing"),
    ("GET", "/wait/status"),
    ("GET", "/wait/players"),
    ("GET", "/wait/farmhands"),
    ("GET", "/wait/health"),
    ("POST", "/rendering"),
    ("POST", "/auth/timeout"),
    ("POST", "/time"),
    ("POST", "/clock-speed"),
    ("POST", "/roles/admin"),
    ("POST", "/newgame"),
    ("POST", "/reload"),
    ("DELETE", "/farmhands"),
];

pub struct Canned {
    pub method: &'static str,
    pub path: &'static str,
    pub answer: Answer,
}

/// In the order of their paths, since a mock tries one after the other.
pub static ROUTES: LazyLock<Vec<Canned>> = LazyLock::new(|| {
    let stack = Stack::builder().farm(Farm::Sample).start().unwrap();
    stack.join("Alice").unwrap();
    let mut client = Client::new(stack.server_url());
    let mut canned = |method, path, asked| {
        let mut answer = client.get(asked);
        answer.headers.retain(|(name, _)| !["Date", "Content-Length"].contains(&name.as_str()));
        Canned { method, path, answer }
    };
    let mut routes = Vec::from(READ_ROUTES.map(|path| canned("GET", path, path)));
    routes.extend(OTHER_ROUTES.map(|(method, path)| canned(method, path, "/rendering")));
    routes.sort_by_key(|route| route.path);
    routes
});

pub fn load_httpmock<'a>(
    server: &'a httpmock::MockServer,
    routes: &[Canned],
) -> Vec<httpmock::Mock<'a>> {
    let mock = |route: &Canned| {
        server.mock(|when, then| {
            when.method(route.method).path(route.path);
            let then = route
                .answer
                .headers
                .iter()
                .fold(then, |then, (name, value)| then.header(name, value));
            then.status(200).body(&route.answer.body);
        })
    };
    routes.iter().map(mock).collect()
}

pub async fn load_wiremock(server: &wiremock::MockServer, routes: &[Canned]) {
    for route in routes {
        let answer = wiremock::ResponseTemplate::new(200).set_body_bytes(route.answer.body.clone());
        let answer = route.answer.headers.iter().fold(answer, |answer, (name, value)| {
            answer.insert_header(name.as_str(), value.as_str())
        });
        wiremock::Mock::given(method(route.method))
            .and(path(route.path))
            .respond_with(answer)
            .mount(server)
            .await;
    }
}

/// Runs in a child process, so that its CPU time can be read.
pub fn serve(peer: &str, port: u16) {
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        if peer == "httpmock" {
            // What its standalone binary does with --disable-access-log.
            let server =
                httpmock::server::HttpMockServerBuilder::new().port(port).print_access_log(false);
            return server.build().unwrap().start().await.unwrap();
        }
        let server = wiremock::MockServer::builder()
            .listener(TcpListener::bind(("127.0.0.1", port)).unwrap())
            .start()
            .await;
        load_wiremock(&server, &ROUTES).await;
        std::future::pending().await
    });
}

pub struct Peer {
    pub process: Child,
    pub url: String,
}

impl Peer {
    fn start(command: impl FnOnce(u16) -> Command) -> Self {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let process = Child::spawn(&mut command(port));
        let listens = (0..1000).any(|_| {
            std::thread::sleep(Duration::from_millis(50));
            TcpStream::connect(("127.0.0.1", port)).is_ok()
        });
        assert!(listens, "a peer did not start");
        Self { process, url: format!("http://127.0.0.1:{port}") }
    }

    pub fn mock(name: &str) -> Self {
        let peer = Self::start(|port| {
            let mut command = Command::new(std::env::current_exe().unwrap());
            command.args(["serve", name, &port.to_string()]);
            command
        });
        if name == "httpmock" {
            let remote = httpmock::MockServer::connect(peer.url.trim_start_matches("http://"));
            load_httpmock(&remote, &ROUTES);
            std::mem::forget(remote);
        }
        peer
    }

    /// One process without an access log, closing each connection after 101 answers as the real server does.
    pub fn nginx(folder: &Path) -> Self {
        let location = |route: &Canned| {
            let extra = route
                .answer
                .headers
                .iter()
                .filter(|(name, _)| !["Server", "Content-Type"].contains(&name.as_str()));
            let extra: String =
                extra.map(|(name, value)| format!("add_header {name} '{value}'; ")).collect();
            format!("location = {} {{ {extra}return 200 '{}'; }}\n", route.path, route.answer.body)
        };
        let locations: String =
            ROUTES.iter().filter(|route| route.method == "GET").map(location).collect();
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path .;"))
            .join(" ");
        Self::start(|port| {
            let configuration = format!(
                "daemon off; master_process off; pid nginx.pid; events {{}}\n\
                 http {{ access_log off; default_type application/json; keepalive_requests 101; {temporary}\n\
                 server {{ listen 127.0.0.1:{port};\n{locations} }} }}"
            );
            fs::write(folder.join("nginx.conf"), configuration).unwrap();
            let mut command = Command::new("nginx");
            command.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(folder);
            command
        })
    }
}
