//! A mock of GitHub, written from its REST API's docs, with one repository and its pull request 7.

use serde_json::{Value, json};
use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard},
    time::{SystemTime, UNIX_EPOCH},
};
use tiny_http::{Header, Request, Response, Server};

pub const TOKEN: &str = "ghs_made_up";
pub const BOT: &str = "github-actions[bot]";
const MAX_COMMENT_LENGTH: usize = 65_536;

/// A status, its headers and its body.
pub type Answer = (u16, Vec<(&'static str, String)>, Value);

pub struct Repository {
    pub pull_request: Value,
    pub environment: Option<Value>,
    pub comments: Vec<Value>,
    pub reactions: Vec<(u64, String)>,
    pub requests: Vec<String>,
    /// Given in place of the next answers.
    pub interruptions: VecDeque<Answer>,
    /// Until this second of Unix time, the hour's requests are used up.
    pub exhausted_until: u64,
}

pub struct GitHub {
    pub url: String,
    server: Arc<Server>,
    repository: Arc<Mutex<Repository>>,
}

pub fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs()
}

pub fn user(login: &str) -> Value {
    json!({"login": login, "id": 1, "type": if login.ends_with("[bot]") { "Bot" } else { "User" }})
}

pub fn refusal(status: u16, message: &str) -> Answer {
    (status, vec![], json!({"message": message, "status": status.to_string()}))
}

impl GitHub {
    pub fn start() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let url = format!("http://{}", server.server_addr());
        let branch = |letter: &str| json!({"sha": letter.repeat(40), "repo": {"id": 1}});
        let repository = Arc::new(Mutex::new(Repository {
            pull_request: json!({"state": "open", "head": branch("a"), "base": branch("b")}),
            environment: None,
            comments: vec![],
            reactions: vec![],
            requests: vec![],
            interruptions: VecDeque::new(),
            exhausted_until: 0,
        }));
        let (serving, state, root) = (server.clone(), repository.clone(), url.clone());
        std::thread::spawn(move || {
            for mut request in serving.incoming_requests() {
                let (status, headers, body) = state.lock().unwrap().answer(&root, &mut request);
                let mut response = Response::from_string(body.to_string()).with_status_code(status);
                for (name, value) in headers {
                    response.add_header(Header::from_bytes(name, value).unwrap());
                }
                request.respond(response).ok();
            }
        });
        Self { url, server, repository }
    }

    pub fn repository(&self) -> MutexGuard<'_, Repository> {
        self.repository.lock().unwrap()
    }
}

impl Drop for GitHub {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl Repository {
    pub fn add_comment(&mut self, login: &str, body: &str) -> Value {
        let comment = json!({"id": self.comments.len(), "user": user(login), "body": body});
        self.comments.push(comment.clone());
        comment
    }

    fn answer(&mut self, root: &str, request: &mut Request) -> Answer {
        let (method, url) = (request.method().to_string(), request.url().to_owned());
        self.requests.push(format!("{method} {url}"));
        let header = |name| {
            let found = request.headers().iter().find(|header| header.field.equiv(name));
            found.map(|header| header.value.to_string())
        };
        if header("User-Agent").is_none() {
            return refusal(403, "Please make sure your request has a User-Agent header");
        }
        if header("Authorization") != Some(format!("Bearer {TOKEN}")) {
            return refusal(401, "Bad credentials");
        }
        if now() < self.exhausted_until {
            let reset = ("x-ratelimit-reset", self.exhausted_until.to_string());
            let limit = vec![("x-ratelimit-remaining", "0".into()), reset];
            return (403, limit, json!({"message": "API rate limit exceeded"}));
        }
        if let Some(interruption) = self.interruptions.pop_front() {
            return interruption;
        }
        let sent: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
        let text = sent["body"].as_str().unwrap_or_default();
        if text.chars().count() > MAX_COMMENT_LENGTH {
            return refusal(422, "Validation Failed");
        }
        let (path, query) = url.split_once('?').unwrap_or((&url, ""));
        let path =
            path.strip_prefix("/repos/owner/server/").or(path.strip_prefix("/repositories/1/"));
        let segments: Vec<_> = path.unwrap_or_default().split('/').collect();
        let (status, body) = match (method.as_str(), segments.as_slice()) {
            ("GET", ["collaborators", role, "permission"]) => {
                let permission = match *role {
                    "admin" => "admin",
                    "maintain" | "write" => "write",
                    "triage" | "read" => "read",
                    "none" => "none",
                    _ => return refusal(404, "Not Found"),
                };
                (200, json!({"permission": permission, "role_name": role, "user": user(role)}))
            }
            ("GET", ["pulls", "7"]) => (200, self.pull_request.clone()),
            ("GET", ["environments", "fork-pr"]) if self.environment.is_some() => {
                (200, json!(self.environment))
            }
            ("GET", ["issues", "7", "comments"]) => return self.page_of_comments(root, query),
            ("POST", ["issues", "7", "comments"]) => (201, self.add_comment(BOT, text)),
            ("PATCH", ["issues", "comments", id]) => {
                let comment = &mut self.comments[id.parse::<usize>().unwrap()];
                comment["body"] = text.into();
                (200, comment.clone())
            }
            ("POST", ["issues", "comments", id, "reactions"]) => {
                self.reactions
                    .push((id.parse().unwrap(), sent["content"].as_str().unwrap().into()));
                (201, sent)
            }
            _ => return refusal(404, "Not Found"),
        };
        (status, vec![], body)
    }

    fn page_of_comments(&self, root: &str, query: &str) -> Answer {
        let number =
            |name: &str| query.split('&').find_map(|it| it.strip_prefix(name)?.parse().ok());
        let (size, page) =
            (number("per_page=").unwrap_or(30).min(100), number("page=").unwrap_or(1));
        let last = self.comments.len().div_ceil(size);
        // GitHub's own links name the repository by its id.
        let link = |page: usize, relation| {
            format!(
                r#"<{root}/repositories/1/issues/7/comments?per_page={size}&page={page}>; rel="{relation}""#
            )
        };
        let links = [
            (page > 1).then(|| link(page - 1, "prev")),
            (page < last).then(|| link(page + 1, "next")),
            (page < last).then(|| link(last, "last")),
        ];
        let links = Vec::from_iter(links.into_iter().flatten()).join(", ");
        let headers = Vec::from_iter((!links.is_empty()).then_some(("link", links)));
        (200, headers, self.comments.iter().skip((page - 1) * size).take(size).cloned().collect())
    }
}
