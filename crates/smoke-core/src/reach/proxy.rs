//! What a reverse proxy in front of the API wants to see: a login, or headers of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use hyper::header::{AUTHORIZATION, HeaderName, HeaderValue, PROXY_AUTHORIZATION};
use hyper::header::{HeaderMap, WWW_AUTHENTICATE};
use hyper::{Response, StatusCode};

use super::http::basic_login;

const LOGIN: &str = "SMOKE_PROXY_LOGIN";
const HEADER_PREFIX: &str = "SMOKE_HEADER_";
const OWN_HEADERS: [&str; 6] =
    ["authorization", "connection", "content-length", "host", "transfer-encoding", "upgrade"];

#[derive(Clone, Default)]
pub struct Proxy {
    headers: HeaderMap,
    login: Option<HeaderValue>,
    secrets: Vec<String>,
    /// The proxy has asked for its login in `Authorization`, where the API's key would go.
    displaces_key: Arc<AtomicBool>,
}

impl Proxy {
    /// `names` are those of all the variables there are.
    pub fn from_variables(
        names: impl Iterator<Item = String>,
        variable: impl Fn(&str) -> Option<String>,
    ) -> Result<Self, String> {
        let mut proxy = Self::default();
        if let Some(login) = variable(LOGIN) {
            let (_, password) =
                login.split_once(':').ok_or(format!("{LOGIN} must be USER:PASSWORD"))?;
            proxy.login = HeaderValue::try_from(basic_login(login.as_bytes())).ok();
            proxy.secrets.extend([password.to_owned(), login.clone()]);
        }
        for name in names {
            let Some(header) = name.strip_prefix(HEADER_PREFIX) else { continue };
            let Some(value) = variable(&name) else { continue };
            let header = HeaderName::try_from(header.replace('_', "-"))
                .map_err(|_| format!("{name} does not end in a header's name"))?;
            if OWN_HEADERS.contains(&header.as_str()) {
                return Err(format!(
                    "{name}: smoke sets that header itself. A login goes in {LOGIN}, and the key in API_KEY"
                ));
            }
            let checked = HeaderValue::try_from(&value)
                .map_err(|_| format!("{name} holds a line break or control character"))?;
            proxy.headers.insert(header, checked);
            // A page may repeat the token of `Bearer TOKEN` or `session=TOKEN` by itself.
            let tokens = value.split([' ', ';', '=']).filter(|part| part.len() >= 8);
            proxy.secrets.extend(tokens.chain([value.as_str()]).map(str::to_owned));
        }
        Ok(proxy)
    }

    pub fn secrets(&self) -> impl Iterator<Item = &str> {
        self.secrets.iter().map(String::as_str)
    }

    /// The same, without what another target's proxy has asked for.
    pub(super) fn afresh(&self) -> Self {
        Self { displaces_key: Arc::default(), ..self.clone() }
    }

    pub(super) fn displaces_key(&self) -> bool {
        self.displaces_key.load(Relaxed)
    }

    /// The key keeps `Authorization` until the proxy asks for it.
    pub(super) fn add_to(&self, headers: &mut HeaderMap) {
        headers.extend(self.headers.clone());
        if let Some(login) = &self.login {
            headers.entry(PROXY_AUTHORIZATION).or_insert(login.clone());
            if self.displaces_key() || !headers.contains_key(AUTHORIZATION) {
                headers.insert(AUTHORIZATION, login.clone());
            }
        }
    }

    /// Whether this answer asks for the login in `Authorization`, and has not had it there yet.
    pub(super) fn takes_challenge<B>(&self, response: &Response<B>) -> bool {
        let is_basic =
            |value: &HeaderValue| value.as_bytes().to_ascii_lowercase().starts_with(b"basic");
        self.login.is_some()
            && response.status() == StatusCode::UNAUTHORIZED
            && response.headers().get_all(WWW_AUTHENTICATE).iter().any(is_basic)
            && !self.displaces_key.swap(true, Relaxed)
    }
}
