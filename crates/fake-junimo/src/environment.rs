//! Deals the user's variables out to the containers, as the real compose file does.

use runtime::Env;

pub(crate) const SETTINGS_PATH: &str = "/data/settings/server-settings.json";

const PRESETS: [(&str, &str); 4] = [
    ("STEAM_USERNAME", "junimo_host"),
    ("STEAM_PASSWORD", "made-up-steam-password"),
    ("ALLOW_INSECURE_SETUP", "true"),
    ("SETTINGS_PATH", SETTINGS_PATH),
];

pub(crate) struct Environment(Env);

fn is_the_sidecars(name: &str) -> bool {
    (name.starts_with("STEAM_") && name != "STEAM_AUTH_URL") || name == "FORCE_REDOWNLOAD"
}

impl Environment {
    pub(crate) fn new(given: &[(String, String)]) -> Self {
        let given = given.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        Self(PRESETS.into_iter().chain(given).collect())
    }

    pub(crate) fn api_port(&self) -> Option<u16> {
        self.0.parsed("API_PORT")
    }

    /// A real deployment's file names the sidecar by its compose name, which only Docker resolves.
    pub(crate) fn point_at_sidecar(&mut self, url: &str) {
        let given =
            self.0.iter().find(|(name, _)| *name == "STEAM_AUTH_URL").map(|(_, value)| value);
        if given.is_none_or(|given| given.starts_with("http://steam-auth")) {
            self.0.set("STEAM_AUTH_URL", url);
        }
    }

    fn those(&self, wanted: impl Fn(&str) -> bool) -> Env {
        self.0.iter().filter(|(name, _)| wanted(name)).collect()
    }

    pub(crate) fn server(&self) -> Env {
        self.those(|name| !is_the_sidecars(name))
    }

    pub(crate) fn sidecar(&self) -> Env {
        self.those(|name| is_the_sidecars(name) || name == "SDVD_ENV")
    }

    /// Account 0 is the server's, so the clients take the accounts after it.
    pub(crate) fn client(&self, index: u16, game_port: u16) -> Env {
        let mut env = self.those(|name| {
            name.starts_with("CLIENT_")
                || name.starts_with("SDVD_")
                || ["STEAM_AUTH_URL", "VNC_PASSWORD", "FAKE_NOVNC"].contains(&name)
        });
        env.set("SDVD_TEST_STEAM_ACCOUNT_INDEX", (index + 1).to_string());
        env.set("FAKE_GAME_PORT", game_port.to_string());
        env
    }
}
