//! The container's variables, as the mod reads them.

use crate::SETTINGS_FILE;
use farm::{Config, Password};
use runtime::{ClockMode, Process};

const MAX_TICKS_A_SECOND: i32 = 60;

pub struct Environment {
    pub api_enabled: bool,
    pub api_key: Option<String>,
    pub test_mode: bool,
    pub ticks_a_second: u32,
    pub steam_auth_url: Option<String>,
    pub steam_account: i32,
    /// Width and height.
    pub display: runtime::Size,
}

impl Environment {
    pub fn of(process: &Process) -> Self {
        let env = process.env();
        let ticks = env.parsed("SERVER_TPS").unwrap_or(MAX_TICKS_A_SECOND);
        Self {
            api_enabled: env.flag("API_ENABLED").unwrap_or(true),
            api_key: env.get("API_KEY").map(str::to_owned),
            test_mode: is_test_mode(process),
            ticks_a_second: ticks.clamp(1, MAX_TICKS_A_SECOND).unsigned_abs(),
            steam_auth_url: env.get("STEAM_AUTH_URL").map(str::to_owned),
            steam_account: env.parsed("SDVD_TEST_STEAM_ACCOUNT_INDEX").unwrap_or(0),
            display: runtime::Size::of_display(env),
        }
    }
}

pub fn is_test_mode(process: &Process) -> bool {
    process.env().get("SDVD_ENV").is_some_and(|name| name.eq_ignore_ascii_case("test"))
}

pub fn farm_config(process: &Process) -> Config {
    let (env, shared, default) = (process.env(), process.shared(), Config::default());
    let not_negative = |name| env.parsed::<i32>(name).map(|number| number.max(0).unsigned_abs());
    let (server_version, game_version) =
        shared.build.split_once('_').unwrap_or((&default.server_version, &default.game_version));
    // An image that was built from a commit reports the version in the mod's manifest.
    let from_a_commit = server_version.starts_with("git-");
    Config {
        seed: shared.seed,
        earlier_boots: 0,
        build: shared.build.clone(),
        server_version: if from_a_commit { &default.server_version } else { server_version }.into(),
        game_version: game_version.into(),
        password: env.get("SERVER_PASSWORD").and_then(Password::new),
        max_login_attempts: env.parsed("MAX_LOGIN_ATTEMPTS").unwrap_or(default.max_login_attempts),
        auth_timeout_seconds: env
            .parsed("AUTH_TIMEOUT_SECONDS")
            .unwrap_or(default.auth_timeout_seconds),
        test_mode: is_test_mode(process),
        fps: not_negative("SERVER_FPS").unwrap_or(default.fps),
        health_check_seconds: not_negative("HEALTH_CHECK_SECONDS")
            .unwrap_or(default.health_check_seconds),
        verbose_logging: env.flag("VERBOSE_LOGGING"),
        force_new_game: env.flag("FORCE_NEW_DEBUG_GAME").unwrap_or(false),
        fixture_farm_mod: env.get("SDVD_TEST_FIXTURE_FARM_MOD") == Some("true"),
        // Nobody would advance a manual clock just to see the host to bed.
        host_bedtime_ms: if process.clock().mode() == ClockMode::Manual {
            0
        } else {
            default.host_bedtime_ms
        },
        quirks: default.quirks,
        settings_path: env.get("SETTINGS_PATH").unwrap_or(SETTINGS_FILE).into(),
    }
}
