//! Each planted drift is found at its place, with nothing else, and the fake can be made to follow it.

use conformance::diff::{Comparer, Seen};
use observations::{DEFAULT_BUILD, Profile};
use serde_json::{Value, json};
use smoke_core::mask::recording::Entry;
use smoke_core::reach::{Answer, Service};

use crate::support::*;
use Drift::*;

/// Values are JSON texts.
#[derive(Clone, Copy, Debug)]
enum Drift {
    Set(&'static str, &'static str),
    Drop(&'static str),
    Rename(&'static str, &'static str),
    /// As a program does that deletes the old field and appends the new.
    RenameLast(&'static str, &'static str),
    MoveLast(&'static str),
    Header(&'static str, &'static str),
    NoHeader(&'static str),
    Status(u16),
    Replace(u16, &'static str),
}

const GONE: Drift = Replace(404, r#"{"error":"Not found","path":"/"}"#);

/// The request, the status of the answers that drift, the drift, and the places and kinds that must be reported.
const DRIFTS: &[(&str, u16, Drift, &[&str])] = &[
    ("GET /status", 200, Set("/weather", r#""rain""#), &["/weather added"]),
    ("GET /status", 200, Set("/pausedBy", "null"), &["/pausedBy added"]),
    ("GET /settings", 200, Set("/server/mods", r#"{"on":[1]}"#), &["/server/mods added"]),
    ("GET /players", 200, Set("/players/1/location", r#""Town""#), &["/players/1/location added"]),
    ("GET /diagnostics/state", 200, Set("/newDaySync/step", "2"), &["/newDaySync/step added"]),
    ("GET /status", 200, Drop("/farmTypeKey"), &["/farmTypeKey removed"]),
    ("GET /status", 200, Drop("/gogInviteCode"), &["/gogInviteCode removed"]),
    ("GET /health", 200, Drop("/gameAvailable"), &["/gameAvailable removed"]),
    ("GET /stats", 200, Drop("/uptimeSeconds"), &["/uptimeSeconds removed"]),
    ("GET /invite-code", 200, Drop("/inviteCode"), &["/inviteCode removed"]),
    (
        "GET /farmhands",
        200,
        Drop("/farmhands/3/isCustomized"),
        &["/farmhands/3/isCustomized removed"],
    ),
    ("GET /cabins", 200, Drop("/savedPositionPlayerIds"), &["/savedPositionPlayerIds removed"]),
    ("GET /status", 200, Rename("/playerCount", "online"), &["/playerCount renamed"]),
    ("GET /status", 200, Rename("/steamInviteCode", "code"), &["/steamInviteCode renamed"]),
    ("GET /players", 200, Rename("/version", "sequence"), &["/version renamed"]),
    ("GET /cabins", 200, Rename("/cabins", "buildings"), &["/cabins renamed"]),
    ("GET /settings", 200, Rename("/game/farmName", "FarmName"), &["/game/farmName renamed"]),
    ("GET /farmhands", 200, Rename("/farmhands/2/name", "title"), &["/farmhands/2/name renamed"]),
    ("GET /auth", 200, RenameLast("/enabled", "on"), &["/enabled renamed", "/on reordered"]),
    ("GET /status", 200, MoveLast("/maxPlayers"), &["/maxPlayers reordered"]),
    ("GET /health", 200, MoveLast("/status"), &["/status reordered"]),
    ("GET /cabins", 200, MoveLast("/cabins/1/tileX"), &["/cabins/1/tileX reordered"]),
    ("GET /status", 200, Set("/day", r#""3""#), &["/day type"]),
    ("GET /status", 200, Set("/isPaused", "0"), &["/isPaused type"]),
    ("GET /status", 200, Set("/year", "1.0"), &["/year type"]),
    ("GET /players", 200, Set("/players/0/id", r#""17""#), &["/players/0/id type"]),
    ("GET /health", 200, Set("/timestamp", "1799064000"), &["/timestamp type"]),
    ("GET /diagnostics/state", 200, Set("/failedFields", "{}"), &["/failedFields type"]),
    (
        "GET /diagnostics/state",
        200,
        Set("/otherFarmerUids/1", r#""x""#),
        &["/otherFarmerUids/1 type"],
    ),
    ("GET /status", 200, Set("/farmName", "null"), &["/farmName null"]),
    ("GET /invite-code", 200, Set("/error", "null"), &["/error null"]),
    ("GET /cabins", 200, Set("/cabins/3/ownerName", "null"), &["/cabins/3/ownerName null"]),
    ("GET /diagnostics/state", 200, Set("/netReady", "null"), &["/netReady null"]),
    ("GET /status", 200, Set("/season", r#""Spring""#), &["/season value"]),
    ("GET /status", 200, Set("/day", "31"), &["/day value"]),
    ("GET /health", 200, Set("/status", r#""healthy""#), &["/status value"]),
    ("GET /cabins", 200, Set("/cabins/2/type", r#""Tent""#), &["/cabins/2/type value"]),
    (
        "GET /settings",
        200,
        Set("/server/cabinStrategy", r#""Row""#),
        &["/server/cabinStrategy value"],
    ),
    ("GET /status", 200, Set("/lastUpdated", r#""01/04/2027 06:00""#), &["/lastUpdated format"]),
    (
        "GET /stats",
        200,
        Set("/startedAtUtc", r#""2027-01-04T06:00:00Z""#),
        &["/startedAtUtc format"],
    ),
    ("GET /invite-code", 200, Set("/inviteCode", r#""s-12""#), &["/inviteCode format"]),
    ("GET /players", 401, Set("/error", r#""Who are you?""#), &["/error text"]),
    ("GET /docs/no-such-page", 404, Set("/error", r#""No route""#), &["/error text"]),
    ("GET /docs/no-such-page", 404, Drop("/path"), &["/path removed"]),
    ("GET /docs/no-such-page", 404, Replace(404, "nope"), &[" type"]),
    ("GET /status", 200, Header("x-powered-by", "Junimos"), &["x-powered-by header"]),
    ("GET /health", 200, Header("content-type", "text/json"), &["content-type header"]),
    ("GET /stats", 200, Header("x-snapshot-age-ms", "12 ms"), &["x-snapshot-age-ms header"]),
    (
        "GET /auth",
        200,
        NoHeader("access-control-allow-origin"),
        &["access-control-allow-origin header"],
    ),
    ("GET /cabins", 401, NoHeader("www-authenticate"), &["www-authenticate header"]),
    ("GET /rendering", 200, Status(203), &["status status"]),
    ("GET /settings", 401, Status(403), &["status status"]),
    ("GET /stats", 200, Replace(503, r#"{"error":"Busy"}"#), &["status status"]),
    ("GET /diagnostics/handler-timing", 200, GONE, &["status route"]),
    (
        "GET /swagger/v1/swagger.json",
        200,
        Set("/paths/~1bank", r#"{"get":{}}"#),
        &["/paths/~1bank route"],
    ),
    (
        "GET /swagger/v1/swagger.json",
        200,
        Drop("/paths/~1time/post"),
        &["/paths/~1time/post route"],
    ),
    ("GET /ws", 101, Header("sec-websocket-protocol", "chat"), &["sec-websocket-protocol header"]),
    ("GET /ws", 101, Replace(400, "no"), &["status status"]),
    ("WS ping", 101, Set("/type", r#""PONG""#), &["/type text"]),
    ("WS auth", 101, Set("/session", "7"), &["/session added"]),
    ("WS auth refused", 101, Rename("/error", "reason"), &["/error renamed"]),
];

fn at_field(answer: &mut Answer, pointer: &str, edit: impl FnOnce(&mut Value, String)) {
    let (parent, name) = (pointer.rsplit_once('/').unwrap().0, observations::field_name(pointer));
    edit_json(answer, |body| edit(body.pointer_mut(parent).unwrap(), name));
}

fn plant(drift: Drift, answer: &mut Answer) {
    let take = |parent: &mut Value, name: &str| {
        parent.as_object_mut().unwrap().shift_remove(name).unwrap()
    };
    match drift {
        Set(at, json) => at_field(answer, at, |parent, name| match name.parse::<usize>() {
            Ok(index) => parent[index] = json.parse().unwrap(),
            Err(_) => parent[name] = json.parse().unwrap(),
        }),
        Drop(at) => at_field(answer, at, |parent, name| drop(take(parent, &name))),
        MoveLast(at) => at_field(answer, at, |parent, name| parent[&name] = take(parent, &name)),
        RenameLast(at, to) => at_field(answer, at, |parent, name| parent[to] = take(parent, &name)),
        Rename(at, to) => at_field(answer, at, |parent, name| {
            let index = parent.as_object().unwrap().keys().position(|key| *key == name).unwrap();
            let value = take(parent, &name);
            parent.as_object_mut().unwrap().shift_insert(index, to.into(), value);
        }),
        Header(name, value) => {
            plant(NoHeader(name), answer);
            answer.headers.push((name.into(), value.into()));
        }
        NoHeader(name) => answer.headers.retain(|(other, _)| other != name),
        Status(status) => answer.status = status,
        Replace(status, body) => (answer.status, answer.body) = (status, body.into()),
    }
}

fn drifted(entries: &[Entry], request: &str, status: u16, drift: Drift) -> Vec<Entry> {
    let mut entries: Vec<Entry> = serde_json::from_value(json!(entries)).unwrap();
    let asked = exchanges(&mut entries).filter(|it| it.request() == request);
    let answers = asked.filter_map(|it| it.outcome.as_mut().ok());
    for answer in answers.filter(|it| it.status == status) {
        plant(drift, answer);
    }
    entries
}

async fn clean() -> Vec<Entry> {
    let stack = sample().env("API_KEY", KEY).start().unwrap();
    for name in ["Alice", "Zoë"].iter() {
        stack.join(name).unwrap();
    }
    entries(&stack, Some(KEY)).await
}

async fn left_after_following(comparer: &mut Comparer, entries: &[Entry]) -> Vec<String> {
    let mut profile = Profile::plain(DEFAULT_BUILD);
    let left =
        conformance::accept::follow(comparer, &Seen::of(entries), &mut profile).await.unwrap();
    brief(&left.changed)
}

#[tokio::test]
async fn each_planted_drift_is_found_at_its_place_and_nothing_else_is() {
    let (clean, mut comparer) = (clean().await, Comparer::open(None).unwrap());
    for &(request, status, drift, expected) in DRIFTS {
        let found = changed(&mut comparer, &drifted(&clean, request, status, drift), None).await;
        let expected: Vec<_> = expected.iter().map(|it| format!("{request} {it}")).collect();
        assert_eq!(found, expected, "{drift:?}");
    }
}

#[tokio::test]
async fn a_dropped_text_and_an_unrelated_new_one_are_no_rename() {
    let entries = drifted(&clean().await, "GET /status", 200, Drop("/farmTypeKey"));
    let entries = drifted(&entries, "GET /status", 200, Set("/weather", r#""rain""#));
    let found = changed(&mut Comparer::open(None).unwrap(), &entries, None).await;
    assert_eq!(found, ["GET /status /farmTypeKey removed", "GET /status /weather added"]);
}

#[tokio::test]
async fn the_fake_follows_a_drift_in_every_route_at_once() {
    let (mut entries, mut requests) = (clean().await, std::collections::BTreeSet::new());
    for &(request, status, drift, _) in DRIFTS.iter().filter(|it| requests.insert((it.0, it.1))) {
        entries = drifted(&entries, request, status, drift);
    }
    assert_eq!(left_after_following(&mut Comparer::open(None).unwrap(), &entries).await, [""; 0]);
}

#[tokio::test]
#[ignore = "starts a fake or two for each drift"]
async fn the_fake_follows_each_planted_drift() {
    let (clean, mut comparer, mut left) =
        (clean().await, Comparer::open(None).unwrap(), Vec::new());
    for &(request, status, drift, _) in DRIFTS {
        left.extend(
            left_after_following(&mut comparer, &drifted(&clean, request, status, drift)).await,
        );
    }
    assert_eq!(left, [""; 0]);
}

#[tokio::test]
async fn a_drift_in_one_answer_of_several_is_flaky_and_a_lost_answer_is_not_checked() {
    let mut entries = clean().await;
    let first = exchanges(&mut entries).find(|it| it.path == "/health").unwrap();
    plant(Drop("/isFrozen"), first.outcome.as_mut().unwrap());
    for exchange in exchanges(&mut entries).filter(|it| it.path == "/cabins") {
        exchange.outcome = Err(smoke_core::reach::Failure::other("it timed out"));
    }
    let compared = Comparer::open(None).unwrap().compare(&Seen::of(&entries), None).await.unwrap();
    assert_eq!(brief(&compared.comparison.changed), [""; 0]);
    assert_eq!(brief(&compared.comparison.flaky), ["GET /health /isFrozen removed"]);
    assert_eq!(compared.comparison.unchecked["GET /cabins"], "it timed out");
}

#[tokio::test]
async fn past_a_thousand_differences_an_answer_is_cut_short_and_the_fake_still_follows() {
    let (mut entries, mut comparer) = (clean().await, Comparer::open(None).unwrap());
    for exchange in exchanges(&mut entries).filter(|it| it.path == "/players") {
        let Some(answer) = exchange.outcome.as_mut().ok().filter(|it| it.status == 200) else {
            continue;
        };
        edit_json(answer, |body| {
            let mut player = body["players"][0].take();
            (player["ping"], player["level"], player["away"]) = (json!(1), json!(2), json!(true));
            body["players"] = vec![player; 500].into();
        });
    }
    let found = comparer.compare(&Seen::of(&entries), None).await.unwrap().comparison;
    assert_eq!(found.changed.len(), 1002);
    assert!(found.unchecked["GET /players"].contains("only the first 1000"));
    assert_eq!(left_after_following(&mut comparer, &entries).await, [""; 0]);
}

#[tokio::test]
async fn an_object_of_countless_fields_is_cut_short_too() {
    let mut entries = clean().await;
    let health = exchanges(&mut entries).find(|it| it.path == "/health").unwrap();
    edit_json(health.outcome.as_mut().unwrap(), |body| {
        *body = (0..20_000).map(|number| (format!("field{number}"), json!(""))).collect();
    });
    let compared = Comparer::open(None).unwrap().compare(&Seen::of(&entries), None).await.unwrap();
    assert!((1000..1020).contains(&compared.comparison.flaky.len()));
    assert!(compared.comparison.unchecked.contains_key("GET /health"));
}

#[tokio::test]
async fn the_sidecar_the_log_and_the_files_are_compared_too() {
    let mut entries = clean().await;
    let mut lobby = exchanges(&mut entries).next().unwrap().clone();
    (lobby.service, lobby.path) = (Service::Steam, "/steam/lobby/status".into());
    plant(Replace(200, r#"{"is_logged_in":false}"#), lobby.outcome.as_mut().unwrap());
    let line = "[06:00:00 INFO JunimoServer] API server listening at 8080".into();
    entries.extend([
        Entry::Http(lobby),
        Entry::Log { service: Service::Server, line },
        Entry::File {
            path: smoke_core::gather::SAVE_POINTER.into(),
            text: r#"{"SaveNameToLoad":7}"#.into(),
        },
    ]);
    let found = changed(&mut Comparer::open(None).unwrap(), &entries, None).await.join("\n");
    for expected in
        ["lobby/status /lobby_id removed", "API server listening text", "/SaveNameToLoad type"]
    {
        assert!(found.contains(expected), "{expected} is not in\n{found}");
    }
}
