//! What can be asked of a deployment, over HTTP or otherwise.

pub const OPENAPI: &str = "GET /swagger/v1/swagger.json";
/// Starts a request that the boot responder answered, and not the mod.
pub const BOOT: &str = "BOOT ";
pub const DISCOVERY: &str = "UDP discovery";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Question {
    pub service: &'static str,
    /// As in `GET /status`, `WS ping` or `FILE /data/…`, without a query.
    pub request: String,
}

impl Question {
    pub fn to_server(request: impl Into<String>) -> Self {
        Self { service: "server", request: request.into() }
    }

    pub fn of_file(path: &str) -> Self {
        Self::to_server(format!("FILE {path}"))
    }

    /// Whether one of the three web servers answers it.
    pub fn is_http(&self) -> bool {
        let others = ["WS ", "FILE ", "LOG ", "SAVE ", "UDP ", BOOT];
        !others.iter().any(|start| self.request.starts_with(start))
    }
}

impl std::fmt::Display for Question {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.service {
            "server" => out.write_str(&self.request),
            service => write!(out, "{service} {}", self.request),
        }
    }
}
