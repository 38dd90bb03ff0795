//! The way to a server's API, and the key that opens it.

use super::api::read_known_api;
use super::views::Health;
use super::{Container, READ_ROUTES, read_api};
use crate::reach::Budget;
use crate::reach::{Answer, Api, Engine, Exchange, Failure, Host, Service};

const SECRETS_FOLDER: &str = "/run/secrets";
/// The base image turns the secret `CONT_ENV_X` into the variable `X`.
const KEY_SECRET: &str = "/run/secrets/CONT_ENV_API_KEY";
const MAX_SECRET_BYTES: usize = 16 << 10;

/// What became of asking the published port, if there is one and it can be reached from here.
pub type PublishedPort = Option<Result<(), String>>;

pub(super) struct Opened {
    pub api: Api,
    pub exchanges: Vec<Exchange>,
    pub published_port: PublishedPort,
}

/// Uses the published port if a server answers there, and goes inside otherwise. The key is sent
/// only after that, since something else may be listening on the host's port.
pub async fn server_api(host: &Host, server: &Container, budget: &Budget) -> (Api, PublishedPort) {
    let (key, port) = (server.variable("API_KEY"), server.api_port());
    let mut published_port = None;
    if let Some(port) = server.port(&format!("{port}/tcp"))
        && let Ok(api) =
            budget.step(host.published(Service::Server, port.bound_to, port.published)).await
    {
        // For the WebSocket. It comes second, as a boot responder takes one caller at a time.
        api.open_spares(usize::from(host.works_ahead()));
        match api.get(budget, "/health").await.json::<Health>() {
            Ok(_) => return (api.with_key(key), Some(Ok(()))),
            Err(why) => published_port = Some(Err(why)),
        }
    }
    let api = Api::on_port_inside(Service::Server, port, &host.engine, &server.id);
    (api.with_key(key), published_port)
}

/// Reads the API with the container's variable. Only a refusal in JunimoServer's own words has the
/// container's secret tried, and then the caller's key.
pub(super) async fn open(
    host: &Host,
    server: &Container,
    callers_key: Option<&str>,
    budget: &Budget,
) -> Opened {
    let (api, published_port) = server_api(host, server, budget).await;
    let is_known = host.works_ahead() && published_port == Some(Ok(()));
    if is_known {
        api.open_spares(READ_ROUTES.len());
    }
    // The server logs a WebSocket with a wrong key as a failed login.
    let exchanges = if is_known && has_one_key(server, callers_key) {
        read_known_api(&api, budget).await
    } else {
        read_api(&api, budget).await
    };
    let mut opened = Opened { exchanges, api, published_port };
    if opened.is_refused() {
        let secret = budget.step(read_secret(&host.engine, server)).await.ok();
        for key in secret.as_deref().into_iter().chain(callers_key) {
            if opened.is_refused() && opened.api.key() != Some(key) {
                opened.api = opened.api.with_key(Some(key));
                opened.exchanges = read_api(&opened.api, budget).await;
            }
        }
    }
    opened
}

impl Opened {
    fn is_refused(&self) -> bool {
        self.exchanges.iter().filter_map(Exchange::answer).any(Answer::is_key_refusal)
    }
}

/// The container has a key in its variable, and nothing hints at another.
fn has_one_key(server: &Container, callers_key: Option<&str>) -> bool {
    let key = server.variable("API_KEY");
    key.is_some() && callers_key.is_none_or(|it| Some(it) == key) && named_secret(server).is_none()
}

fn named_secret(server: &Container) -> Option<&str> {
    let mut mounts = server.mounts.iter().map(|mount| mount.destination.as_str());
    let mounted = mounts
        .find(|path| path.starts_with(SECRETS_FOLDER) && path.to_uppercase().ends_with("API_KEY"));
    server.variable("API_KEY_FILE").or(mounted)
}

async fn read_secret(engine: &Engine, server: &Container) -> Result<String, Failure> {
    let path = named_secret(server).unwrap_or(KEY_SECRET);
    let bytes = match engine.read_file(&server.id, path, MAX_SECRET_BYTES).await {
        Ok(bytes) if !bytes.is_empty() => bytes,
        // Docker's copy does not see into memory, where Swarm and Podman keep secrets.
        _ => engine.exec(&server.id, &["cat", path], None, MAX_SECRET_BYTES).await?.stdout,
    };
    let text = String::from_utf8_lossy(&bytes);
    let key = Some(text.trim_start_matches('\u{feff}').trim()).filter(|key| !key.is_empty());
    key.map(str::to_owned).ok_or_else(|| Failure::other("there is no secret"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gather::Mount;

    #[test]
    fn any_hint_at_another_key_makes_the_websocket_wait() {
        let with = |env: &[(&str, &str)]| Container {
            env: env.iter().map(|&(name, value)| (name.into(), value.into())).collect(),
            ..Container::default()
        };
        let mut server = with(&[("API_KEY", "k")]);
        assert!(has_one_key(&server, None) && has_one_key(&server, Some("k")));
        assert!(!has_one_key(&server, Some("other")));
        assert!(!has_one_key(&with(&[("API_KEY", "")]), None));
        assert!(!has_one_key(&with(&[("API_KEY", "k"), ("API_KEY_FILE", "/key")]), None));
        server.mounts.push(Mount { destination: KEY_SECRET.into(), ..Mount::default() });
        assert!(!has_one_key(&server, None));
    }
}
