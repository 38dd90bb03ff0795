//! A container's variables: those that it shows, and those that its fake runs with.

use super::Machine;
use crate::project::{ApiPort, Container, Kind};
use hyper::Uri;
use runtime::{Env, PortRole, Service};
use std::collections::BTreeMap;

/// A user's own `.env` may hold real ones, and a fake never serves those.
const MADE_UP: [(&str, &str); 3] = [
    ("STEAM_PASSWORD", "made-up-steam-secret"),
    ("STEAM_REFRESH_TOKEN", "made-up-steam-secret"),
    ("DISCORD_BOT_TOKEN", "made-up-discord-token"),
];
/// Nothing can listen on port 0.
const NOWHERE: &str = "http://127.0.0.1:0";

impl Machine {
    pub fn environment(&self, container: &Container) -> BTreeMap<String, String> {
        let mut variables = self.image(container).environment();
        variables.extend(container.spec.env.clone());
        // The list of accounts holds their secrets too.
        variables.remove("STEAM_ACCOUNTS");
        for (name, value) in MADE_UP {
            if container.spec.variable(name).is_some() {
                variables.insert(name.into(), value.into());
            }
        }
        if let (Kind::Server, ApiPort::Moved(port)) = (container.kind(), self.setup.lock().api_port)
        {
            variables.insert("API_PORT".into(), port.to_string());
        }
        variables
    }

    /// `None` for a container that the stack began with: its fake has the variables already.
    pub(super) fn variables_for_the_fake(&self, container: &Container) -> Option<Env> {
        let spec = Some(&container.spec).filter(|spec| !spec.is_preset)?;
        let mut env: Env = spec.env.iter().collect();
        if let Some(url) = spec.variable("STEAM_AUTH_URL") {
            env.set("STEAM_AUTH_URL", self.sidecar_behind(url).unwrap_or_else(|| NOWHERE.into()));
        }
        Some(env)
    }

    /// The sidecar's real address, if `url` names it.
    fn sidecar_behind(&self, url: &str) -> Option<String> {
        let url: Uri = url.parse().ok()?;
        let (host, port) = (url.host()?, url.port_u16().unwrap_or(80));
        let mut sidecars = self.containers();
        sidecars.retain(|container| container.kind() == Kind::Sidecar);
        let is_named = match &sidecars[..] {
            // It may be created after the server.
            [] => host == "steam-auth",
            all => all.iter().any(|it| it.answers_to(host) && self.api_port_inside(it) == port),
        };
        let address = self.slots_of(Service::Steam).next()?.fake.address(PortRole::Api)?;
        is_named.then(|| format!("http://{address}"))
    }
}
