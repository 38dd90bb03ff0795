//! What the game process takes from its environment.

use serde::{Deserialize, Serialize};

use crate::password::Password;
use crate::quirks::Quirks;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Config {
    pub seed: u64,
    /// How often the server has started before in this run. Each start draws other ids.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub earlier_boots: u64,
    /// The BUILD_ID that is being faked.
    pub build: String,
    pub server_version: String,
    pub game_version: String,
    /// `SERVER_PASSWORD`; none if it is empty.
    pub password: Option<Password>,
    /// `MAX_LOGIN_ATTEMPTS`.
    pub max_login_attempts: i32,
    /// `AUTH_TIMEOUT_SECONDS`, until `POST /auth/timeout` changes it.
    pub auth_timeout_seconds: i32,
    /// `SDVD_ENV=test`.
    pub test_mode: bool,
    /// `SERVER_FPS`.
    pub fps: u32,
    /// `HEALTH_CHECK_SECONDS`.
    pub health_check_seconds: u32,
    /// `VERBOSE_LOGGING`.
    pub verbose_logging: Option<bool>,
    /// `FORCE_NEW_DEBUG_GAME`.
    pub force_new_game: bool,
    /// `SDVD_TEST_FIXTURE_FARM_MOD`.
    pub fixture_farm_mod: bool,
    /// `SETTINGS_PATH`, as log lines show it.
    pub settings_path: String,
    /// How long the host takes to follow the last player to bed. Use 0 under a manual clock.
    pub host_bedtime_ms: u32,
    #[serde(flatten)]
    pub quirks: Quirks,
}

fn is_zero(number: &u64) -> bool {
    *number == 0
}

impl Default for Config {
    fn default() -> Self {
        Self {
            seed: 0,
            earlier_boots: 0,
            build: observations::DEFAULT_BUILD.to_owned(),
            server_version: "1.4.1".to_owned(),
            game_version: "1.6.15".to_owned(),
            password: None,
            max_login_attempts: 3,
            auth_timeout_seconds: 120,
            test_mode: false,
            fps: 0,
            health_check_seconds: 300,
            verbose_logging: None,
            force_new_game: false,
            fixture_farm_mod: false,
            settings_path: "/data/settings/server-settings.json".to_owned(),
            host_bedtime_ms: 500,
            quirks: Quirks::default(),
        }
    }
}
