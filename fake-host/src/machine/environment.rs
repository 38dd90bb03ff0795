//! A container's variables, with the values that they have inside a real one.

use super::Machine;
use crate::project::Container;
use runtime::Service;
use std::collections::BTreeMap;

const STEAM_AUTH_URL: &str = "http://steam-auth:3001";

/// The compose file passes these even when `.env` does not name them.
const SERVER_DEFAULTS: &[(&str, &str)] = &[
    ("VNC_PASSWORD", ""),
    ("ALLOW_INSECURE_SETUP", "false"),
    ("SERVER_TPS", "60"),
    ("SERVER_FPS", "0"),
    ("SDVD_TPS_AGNOSTIC_PACING", "true"),
    ("SETTINGS_PATH", "/data/settings/server-settings.json"),
    ("API_ENABLED", "true"),
    ("API_KEY", ""),
    ("SERVER_PASSWORD", ""),
    ("MAX_LOGIN_ATTEMPTS", "3"),
    ("AUTH_TIMEOUT_SECONDS", "120"),
];
const SIDECAR_DEFAULTS: &[(&str, &str)] = &[
    ("STEAM_USERNAME", ""),
    ("STEAM_PASSWORD", ""),
    ("STEAM_REFRESH_TOKEN", ""),
    ("STEAM_KEEP_LANGUAGES", ""),
];

/// A user's own `.env` may hold real ones, and a fake never serves those.
const STEAM_SECRETS: [&str; 2] = ["STEAM_PASSWORD", "STEAM_REFRESH_TOKEN"];

impl Machine {
    pub fn environment(&self, container: &Container) -> BTreeMap<String, String> {
        let service = container.service();
        let defaults = match service {
            Service::Server => SERVER_DEFAULTS,
            Service::Steam => SIDECAR_DEFAULTS,
            _ => &[],
        };
        // The compose file does not pass the list of accounts, which holds their secrets too.
        let given = container.fake.env.iter().filter(|(key, _)| *key != "STEAM_ACCOUNTS");
        let given = given.map(|(key, value)| match key {
            _ if value.is_empty() => (key, value),
            "STEAM_AUTH_URL" => (key, STEAM_AUTH_URL),
            _ if STEAM_SECRETS.contains(&key) => (key, "made-up-steam-secret"),
            _ => (key, value),
        });
        let mut variables = self.image(container).environment();
        let passed = defaults.iter().copied().chain(given);
        variables.extend(passed.map(|(key, value)| (key.to_owned(), value.to_owned())));
        if service == Service::Server {
            variables.insert("API_PORT".into(), self.api_port_inside(container).to_string());
        }
        variables
    }
}
