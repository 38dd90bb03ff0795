//! The shipped profiles.

use std::time::Duration;

use conformance::diff::{Comparer, Seen};
use fake_junimo::{Service, Stack};
use observations::DEFAULT_BUILD;
use serde_json::{Value, json};
use smoke_core::reach::Api;

use crate::support::*;

#[tokio::test]
async fn preview_140_differs_from_the_default_in_the_known_ways() {
    let stack = sample().build(PREVIEW_140).env("API_KEY", KEY).start().unwrap();
    let (entries, mut comparer) = (entries(&stack, Some(KEY)).await, Comparer::open(None).unwrap());
    let mut found = changed(&mut comparer, &entries, Some(DEFAULT_BUILD)).await;
    found.retain(|line| !line.starts_with("GET /wait/"));
    let fields = |request: &str, kind: &str, names: &str| -> Vec<String> {
        names.split(' ').map(|name| format!("GET {request} /{name} {kind}")).collect()
    };
    let expected = [
        fields("/status", "removed", "gogInviteCode steamInviteCode"),
        fields(
            "/status",
            "added",
            "inviteCode steamRelayReady galaxyLobbyState steamSessionState authReadiness",
        ),
        fields("/status", "added", "connectionStatusCode serverName startedAtUtc tps"),
        fields(
            "/health",
            "added",
            "steamSessionState galaxyLobbyState steamRelayReady inviteCodePresent authReadiness",
        ),
        vec!["GET /invite-code status route".into()],
        fields("/swagger/v1/swagger.json", "route", "paths/~1invite-code"),
        vec!["GET /status status status".into()],
    ];
    assert_eq!(found, expected.concat());
}

#[tokio::test]
async fn an_unknown_build_is_compared_with_the_nearest_profile() {
    let mut entries = entries(&sample().build(PREVIEW_140).start().unwrap(), None).await;
    for entry in &mut entries {
        if let smoke_core::mask::recording::Entry::Target { build_id, .. } = entry {
            *build_id = Some("1.5.0-preview.128_1.6.15".into());
        }
    }
    let compared = Comparer::open(None).unwrap().compare(&Seen::of(&entries), None).await.unwrap();
    let note =
        format!("Build 1.5.0-preview.128_1.6.15 is unknown; the nearest profile is {PREVIEW_140}.");
    assert_eq!((compared.note, compared.comparison.changed.len()), (Some(note), 0));
}

async fn signals(stack: &Stack) -> Value {
    let (status, health) = (get_json(stack, "/status").await, get_json(stack, "/health").await);
    assert_eq!(health["inviteCodePresent"], status.get("inviteCode").is_some());
    json!([status["connectionStatusCode"], health["steamSessionState"], status["galaxyLobbyState"]])
}

#[tokio::test]
async fn preview_140_reports_its_connection_from_the_model() {
    let later = || sample().build(PREVIEW_140);
    let stack = later().env("SERVER_NAME", "Ours").start().unwrap();
    let status = get_json(&stack, "/status").await;
    let names: Vec<_> = status.as_object().unwrap().keys().map(String::as_str).collect();
    assert_eq!(
        names.join(" "),
        "playerCount maxPlayers inviteCode steamRelayReady galaxyLobbyState steamSessionState authReadiness \
         connectionStatusCode serverVersion gameVersion isOnline isReady dayTransitionComplete lastUpdated farmName \
         serverName startedAtUtc day season year timeOfDay farmTypeKey isPaused tps version"
    );
    assert_eq!([&status["inviteCode"], &status["serverName"]], ["S1A2B3C4D5E6", "Ours"]);
    assert_eq!(signals(&stack).await, json!(["ready", "connected", "connected"]));
    stack.set("steam", "off").unwrap();
    assert_eq!(signals(&stack).await, json!(["steamRelayPending", "lost", "connected"]));
    for (builder, expected) in [
        (later().set("steam", "off"), json!(["steamSessionDown", "lost", "down"])),
        (later().set("boot", "loading"), json!(["starting", "connected", "down"])),
        (later().env("STEAM_AUTH_URL", ""), json!(["inviteUnavailable", "connected", null])),
    ] {
        assert_eq!(signals(&builder.start().unwrap()).await, expected);
    }
}

#[tokio::test]
async fn preview_140_has_a_public_status_and_no_invite_code_route() {
    let stack = sample().build(PREVIEW_140).env("API_KEY", KEY).start().unwrap();
    for (path, key, status) in
        [("/status", None, 200), ("/players", None, 401), ("/invite-code", Some(KEY), 404)]
    {
        assert_eq!(get(&stack, path, key).await.status, status, "{path}");
    }
    assert!(stack.behaviours_used().contains(&"build-140.no-invite-code-route"));
}

#[tokio::test]
async fn preview_140_answers_while_it_downloads() {
    let stack =
        sample().build(PREVIEW_140).env("API_KEY", KEY).set("boot", "downloading").start().unwrap();
    for _ in 0..2 {
        let status = get(&stack, "/status", Some(KEY)).await;
        assert_eq!(status.body, r#"{"isOnline":false,"phase":"downloading"}"#);
        assert_eq!((status.header("connection"), status.header("server")), (Some("close"), None));
        assert_eq!(get(&stack, "/health", Some(KEY)).await.status, 503);
        assert_eq!(get(&stack, "/status", None).await.status, 401);
        assert_eq!(
            Seen::of(&entries(&stack, Some(KEY)).await).obstacle.unwrap(),
            "the server is still booting"
        );
        stack.set("boot", "ready").unwrap();
        assert_eq!(get_json(&stack, "/status").await["isOnline"], true);
        stack.set("boot", "downloading").unwrap();
    }
}

#[tokio::test]
async fn preview_140_says_starting_while_its_boot_is_held() {
    let slow = sample().build(PREVIEW_140).set("slow-boot", "6m stage=mods");
    let stack = slow.set("boot", "downloading").start().unwrap();
    assert_eq!(get_json(&stack, "/status").await["phase"], "downloading");
    stack.set("boot", "ready").unwrap();
    let starting = json!({ "isOnline": false, "phase": "starting" });
    assert_eq!(get_json(&stack, "/status").await, starting);
    assert_eq!(get(&stack, "/health", None).await.status, 503);
    stack.advance(Duration::from_secs(361)).unwrap();
    let status = get_json(&stack, "/status").await;
    assert_eq!((&status["isOnline"], status.get("phase")), (&json!(true), None));

    stack.set("slow-boot", "off").unwrap();
    stack.set("boot-hang", "game").unwrap();
    assert_eq!(get_json(&stack, "/status").await, starting);
    stack.set("boot-hang", "time-sync").unwrap();
    assert!(api(&stack).get(&budget(), "/status").await.outcome.is_err());
    stack.set("boot-hang", "off").unwrap();
    assert_eq!(get_json(&stack, "/status").await["isOnline"], true);
}

#[tokio::test]
async fn preview_140_tells_of_failed_lobbies() {
    let stack = sample().build(PREVIEW_140).start().unwrap();
    for (switch, value, expected, has_code) in [
        ("galaxy", "off", ["reconnecting", "connected", "recovering"], false),
        ("steam", "off", ["steamSessionDown", "lost", "recovering"], false),
        ("galaxy", "on", ["steamRelayPending", "lost", "connected"], true),
        ("steam", "on", ["ready", "connected", "connected"], true),
        ("stale-lobby", "galaxy", ["reconnecting", "connected", "recovering"], true),
        ("stale-lobby", "steam", ["steamRelayPending", "connected", "connected"], true),
        ("stale-lobby", "off", ["ready", "connected", "connected"], true),
        ("galaxy", "no-library", ["starting", "connected", "down"], false),
    ] {
        stack.set(switch, value).unwrap();
        stack.advance(Duration::from_secs(60)).unwrap();
        assert_eq!(signals(&stack).await, json!(expected), "{switch} {value}");
        assert_eq!(get_json(&stack, "/health").await["inviteCodePresent"], has_code);
    }
}

#[tokio::test]
async fn preview_140_warns_of_a_token_that_expires() {
    let stack = sample().build(PREVIEW_140).set("steam-token", "16d").start().unwrap();
    let sidecar = Api::at(smoke_core::reach::Service::Steam, stack.steam_url().parse().unwrap());
    let health: Value = sidecar.get(&budget(), "/health").await.json().unwrap();
    assert_eq!(health["accounts"][0]["token_days_remaining"], 16);
    assert!(health["accounts"][0]["token_expires_at"].is_string());
    for (token, hours, expected) in
        [(None, 0, "ok"), (None, 48, "expiring"), (Some("expired"), 2, "unavailable")]
    {
        if let Some(token) = token {
            stack.set("steam-token", token).unwrap();
        }
        stack.advance(Duration::from_secs(hours * 3600)).unwrap();
        assert_eq!(get_json(&stack, "/status").await["authReadiness"], expected);
    }
}

#[tokio::test]
async fn preview_127_lacks_the_catalogue_and_the_pages() {
    for (build, has_them) in [(DEFAULT_BUILD, true), (PREVIEW_127, false)] {
        let stack = sample().build(build).start().unwrap();
        stack.join("Alice").unwrap();
        api(&stack).post(&budget(), "/roles/admin?name=Alice", "").await;
        stack.say("Alice", "!lobby help").unwrap();
        assert_eq!(stack.behaviours_used().contains(&"chat.paging"), has_them);
        assert_eq!(stack.read_file(Service::Server, "/tmp/server-commands").is_some(), has_them);
    }
}

#[tokio::test]
async fn preview_127_drops_all_settings_over_one_unknown_choice() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, r#"{"Game":{"FarmName":"Mine"},"Server":{"CabinStrategy":"Row"}}"#)
        .unwrap();
    for (build, is_kept) in [(DEFAULT_BUILD, true), (PREVIEW_127, false)] {
        let stack = sample().build(build).settings(file.path()).start().unwrap();
        assert_eq!(get_json(&stack, "/settings").await["game"]["farmName"] == "Mine", is_kept);
    }
}
