//! Compares the settings file. Its values are the operator's, so the questions are whether the mod
//! has written a key that the fake lacks, and whether both make the same of the file.

use fake_junimo::Stack;
use observations::Profile;
use serde_json::Value;

use super::excerpt::Room;
use super::finding::{Finding, Kind};
use super::redaction::{Redaction, has_a_mask};
use super::reference::Reference;
use super::sample::Seen;
use super::tour;
use smoke_core::mask::recording::SettingsFile;
use smoke_core::reach::Service;

const ROUTE: &str = "GET /settings";

pub async fn compare(
    redaction: &Redaction,
    reference: &Reference,
    seen: &Seen<'_>,
) -> Result<Vec<Finding>, String> {
    let file = seen.settings.ok_or(
        "no readable file was recorded; that takes a docker or ssh:// target that has one",
    )?;
    let written: Value = serde_json::from_str(&file.json).map_err(|_| "it is not JSON")?;
    let mut findings = new_keys(&reference.settings, &written, file);
    match readings(redaction, &reference.profile, written, file, seen).await {
        Ok(mut more) => findings.append(&mut more),
        Err(why) if findings.is_empty() => return Err(why.into()),
        Err(_) => {}
    }
    Ok(findings)
}

/// Each setting of a file or an answer, with its pointer.
fn leaves(settings: &Value) -> impl Iterator<Item = (String, &Value)> {
    settings.as_object().into_iter().flatten().flat_map(|(section, keys)| {
        let keys = keys.as_object().into_iter().flatten();
        keys.map(move |(key, value)| (format!("/{section}/{key}"), value))
    })
}

/// The mod writes the file once and skips keys that it does not know. So a key tells of the build
/// only in a file that still looks like the mod's own, and is not an older build's.
fn new_keys(fake: &Value, real: &Value, file: &SettingsFile) -> Vec<Finding> {
    if !file.has_the_mods_layout || leaves(fake).any(|(at, _)| real.pointer(&at).is_none()) {
        return Vec::new();
    }
    let is_a_property = |at: &str| {
        let mut names = at.split('/').skip(1);
        names.all(|name| {
            name.starts_with(char::is_uppercase) && name.chars().all(char::is_alphanumeric)
        })
    };
    let new = leaves(real).filter(|(at, _)| fake.pointer(at).is_none() && is_a_property(at));
    let mut room = Room::default();
    let finding = |(at, value): (String, _)| {
        Finding::open(&at, Kind::Added, Value::Null, room.keep(value).unwrap_or_else(|words| words))
    };
    new.map(finding).collect()
}

/// Where `/settings` says otherwise than that of a fake which was given the same file.
async fn readings(
    redaction: &Redaction,
    profile: &Profile,
    written: Value,
    file: &SettingsFile,
    seen: &Seen<'_>,
) -> Result<Vec<Finding>, &'static str> {
    let real = seen.value(ROUTE, "").ok_or("the server did not show what it made of the file")?;
    let fake = shown_by_a_fake(profile, written).await.ok_or("the fake refuses a value in it")?;
    let changes = || profile.changes.iter().filter(|it| it.covers("server", ROUTE, 200));
    let finding = |(at, fake): (String, &Value)| {
        // A field that the route has lost or retyped is reported there.
        let real = real.pointer(&at).filter(|it| !it.is_array() && !it.is_object())?;
        let is_same = match (fake, real) {
            _ if changes().any(|change| change.edit.pointer() == Some(&at)) => true,
            (Value::String(fake), Value::String(real)) => redaction.is_same(fake, real),
            // The mod keeps a fraction in 32 bits.
            (Value::Number(fake), Value::Number(real)) => {
                fake.as_f64().map(|it| it as f32) == real.as_f64().map(|it| it as f32)
            }
            _ => fake == real,
        };
        let real = Room::default().keep(real).unwrap_or_else(|words| words);
        (!is_same).then(|| Finding::open(&at, Kind::Value, fake.clone(), real))
    };
    let findings: Vec<_> = leaves(&fake).filter_map(finding).collect();
    if findings.is_empty() {
        Ok(findings)
    } else if !file.is_in_use {
        Err("the file may have been edited since the server read it")
    } else if has_a_mask(&file.json) {
        Err("a mask may have changed the file's meaning")
    } else {
        Ok(findings)
    }
}

async fn shown_by_a_fake(profile: &Profile, mut written: Value) -> Option<Value> {
    // A long seed is masked like an id, and may then be too large.
    for section in written.as_object_mut()?.values_mut().filter_map(Value::as_object_mut) {
        section.retain(|key, _| !key.eq_ignore_ascii_case("RandomSeed"));
    }
    let file = tempfile::NamedTempFile::new().ok()?;
    std::fs::write(&file, written.to_string()).ok()?;
    let builder = Stack::builder().profile(profile.clone()).clients(0).manual_clock();
    let stack = builder.settings(file.path()).set("boot", "loading").start().ok()?;
    let server = tour::api(Service::Server, stack.server_url());
    server.get(&tour::budget(), "/settings").await.json().ok()
}
