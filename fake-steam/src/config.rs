//! What the sidecar reads from its environment.

use crate::logger::Logger;
use dotnet::{
    Exception, Failure, json_class,
    system_text_json::{self, Options},
};
use runtime::Env;
use std::collections::BTreeSet;

const LANGUAGES: [&str; 12] = [
    "de-DE", "es-ES", "fr-FR", "hu-HU", "it-IT", "ja-JP", "ko-KR", "pt-BR", "ru-RU", "tr-TR",
    "zh-CN", "th-TH",
];

pub const DEFAULT_GAME_DIR: &str = "/data/game";

pub fn session_dir(env: &Env) -> &str {
    env.get("SESSION_DIR").unwrap_or("/data/steam-session").trim_end_matches('/')
}

pub fn game_dir(env: &Env) -> &str {
    env.get("GAME_DIR").unwrap_or(DEFAULT_GAME_DIR).trim_end_matches('/')
}

fn trimmed<'a>(env: &'a Env, name: &str) -> Option<&'a str> {
    env.get(name).map(str::trim).filter(|value| !value.is_empty())
}

#[derive(Default)]
pub struct Credentials {
    pub username: String,
    pub password: Option<String>,
    pub token: Option<String>,
}

json_class! {
    record "SteamAccountConfig" as struct Entry {
        "user" => user: Option<String>,
        "pass" => pass: Option<String>,
        "token" => token: Option<String>,
    }
}

/// The languages of `STEAM_KEEP_LANGUAGES`, in their own spelling.
pub fn kept_languages(env: &Env, logger: &Logger) -> Vec<&'static str> {
    let mut kept = Vec::new();
    let asked = env.get("STEAM_KEEP_LANGUAGES").unwrap_or_default().split(',').map(str::trim);
    for code in asked.filter(|code| !code.is_empty()) {
        match LANGUAGES.into_iter().find(|known| known.eq_ignore_ascii_case(code)) {
            Some(known) if kept.contains(&known) => {}
            Some(known) => kept.push(known),
            None => logger.service(format!(
                "WARN: STEAM_KEEP_LANGUAGES has unknown code '{code}' — ignoring. Valid codes: {}",
                LANGUAGES.join(", ")
            )),
        }
    }
    if !kept.is_empty() {
        logger.service(format!("Keeping localized content for: {}", kept.join(", ")));
    }
    kept
}

pub fn accounts(env: &Env, logger: &Logger) -> Result<Vec<Credentials>, Failure> {
    if let Some(json) = trimmed(env, "STEAM_ACCOUNTS") {
        return listed_accounts(json, logger);
    }
    let secret = |name| trimmed(env, name).map(str::to_owned);
    let single = trimmed(env, "STEAM_USERNAME").map(|username| Credentials {
        username: username.to_owned(),
        password: secret("STEAM_PASSWORD"),
        token: secret("STEAM_REFRESH_TOKEN"),
    });
    Ok(single.into_iter().collect())
}

fn listed_accounts(json: &str, logger: &Logger) -> Result<Vec<Credentials>, Failure> {
    let refuse = |cause: String| {
        logger.service(format!("ERROR: {cause}"));
        Err(Failure::Logged)
    };
    let options = Options { comments: true, trailing_commas: true, ..Options::STRICT };
    let entries = system_text_json::read::<Vec<Option<Entry>>>(json.as_bytes(), options)
        .map_err(|error| without_secrets(error.into(), json))?;
    let mut accounts = Vec::new();
    for (index, entry) in entries.into_iter().flatten().enumerate() {
        let Entry { user, pass, token } = entry.ok_or_else(|| {
            Exception::of(
                "System.NullReferenceException",
                "Object reference not set to an instance of an object.",
            )
        })?;
        let Some(username) = user.filter(|user| !user.is_empty()) else {
            return refuse(format!("STEAM_ACCOUNTS[{index}] missing 'user'"));
        };
        if pass.iter().chain(&token).all(String::is_empty) {
            return refuse(format!("STEAM_ACCOUNTS[{index}] needs 'pass' or 'token'"));
        }
        accounts.push(Credentials { username, password: pass, token });
    }
    let names: BTreeSet<_> =
        accounts.iter().map(|account| account.username.to_uppercase()).collect();
    if names.len() < accounts.len() {
        return refuse("Duplicate Steam usernames in STEAM_ACCOUNTS".into());
    }
    Ok(accounts)
}

/// .NET quotes all that follows a bad literal, passwords included. Only a variable of bare words is safe to repeat.
fn without_secrets(exception: Exception, json: &str) -> Exception {
    let bare_words = json.chars().all(|c| c.is_ascii_alphabetic() || c == ' ');
    match exception.message.rfind("' is an invalid JSON literal") {
        Some(end) if !bare_words => {
            Exception::of(exception.kind, format!("'***{}", &exception.message[end..]))
        }
        _ => exception,
    }
}
