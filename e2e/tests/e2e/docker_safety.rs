//! Fakes that somebody starts on their real volumes, or beside their real deployment.

use e2e::{Project, command, docker_file, http, skip_for_lack_of, wait_until};
use predicates::str::contains;
use serde_json::Value;
use std::{collections::BTreeMap, fs, path::Path};

const TOKEN: &str = "precious-token";
const PASSWORD: &str = "precious-password";

/// Every file's content, and `None` for every folder.
fn tree(folder: &Path) -> BTreeMap<String, Option<Vec<u8>>> {
    let mut found = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        found.insert(path.display().to_string(), fs::read(&path).ok());
        if path.is_dir() {
            found.extend(tree(&path));
        }
    }
    found
}

#[test]
#[ignore = "needs Docker: scripts/e2e.sh --docker"]
fn real_volumes_stay_as_they_are_and_keep_their_secrets() {
    let folder = tempfile::tempdir().unwrap();
    let session = format!(r#"{{"username":"farmer","refreshToken":"{TOKEN}"}}"#);
    let pointer = "saves/.smapi/mod-data/junimohost.server/junimohost.gameloader.json";
    for (path, content) in [
        ("saves/Saves/Junimo_42/Junimo_42", "\u{feff}<?xml version=\"1.0\"?><SaveGame></SaveGame>"),
        (pointer, r#"{"SaveNameToLoad":"Junimo_42"}"#),
        // The real mod would write over a file that it cannot read.
        ("settings/server-settings.json", r#"{"Game": {"FarmName": "Ours""#),
        ("session/farmer/session.json", &session),
        ("game/StardewValley", "half a download, so there is no marker"),
    ] {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    let before = tree(folder.path());

    let project = Project::create();
    let volume = |name, place| format!("--volume={}/{name}:{place}", folder.path().display());
    let game = volume("game", "/data/game");
    let sidecar_flags = [
        &game,
        &volume("session", "/data/steam-session"),
        "--env=STEAM_USERNAME=farmer",
        &format!("--env=STEAM_PASSWORD={PASSWORD}"),
        "--env=FAKE_CONTROL_PORT=9998",
        "--publish=127.0.0.1::3001",
        "--publish=127.0.0.1::8080",
        "--publish=127.0.0.1::9999",
    ];
    let sidecar = project.start("sidecar", &sidecar_flags, "steam-service");
    let server_flags = [
        &game,
        &volume("saves", "/config/xdg/config/StardewValley"),
        &volume("settings", "/data/settings"),
        &format!("--network=container:{sidecar}"),
        "--env=ALLOW_INSECURE_SETUP=true",
        "--env=STEAM_AUTH_URL=http://127.0.0.1:3001",
        "--env=FAKE_PEERS=steam=127.0.0.1:9998",
    ];
    let server = project.start("server", &server_flags, "server");
    project.wait_on(&server, "test -s /tmp/invite-code.txt");
    let [steam, api, control] =
        [3001, 8080, 9999].map(|port| format!("http://{}", project.address(&sidecar, port)));

    let mut shown = String::new();
    for route in ["/steam/refresh-token", "/steam/app-ticket"] {
        let answer = http::get(&format!("{steam}{route}"));
        assert_eq!(answer.status, 200, "{answer:?}");
        shown += &answer.body;
    }
    for subcommand in ["export-token", "ticket", "download"] {
        shown +=
            &project.docker.text(&["exec", &sidecar, "dotnet", "SteamService.dll", subcommand]);
    }
    assert_eq!(http::post(&format!("{api}/newgame"), "{}").status, 200);
    for words in [
        &["console", "settings verbose on"][..],
        &["console", "settings newgame --confirm"],
        &["set", "steam-download", "interrupted"],
        &["disk-full", "on"],
        &["reset"],
    ] {
        command("fakectl").args(["--ctl", &control]).args(words).assert().success();
    }
    project.docker.text(&["stop", &server, &sidecar]);

    for logs in [project.logs(&server), project.logs(&sidecar)] {
        assert!(logs.contains("changes stay in memory"), "{logs}");
        shown += &logs;
    }
    assert!(!shown.contains(TOKEN) && !shown.contains(PASSWORD), "{shown}");
    assert_eq!(tree(folder.path()), before);
}

#[test]
#[ignore = "needs Docker: scripts/e2e.sh --docker"]
fn a_server_that_is_not_told_of_its_container_leaves_tmp_alone() {
    let project = Project::create();
    let flags = ["--env=ALLOW_INSECURE_SETUP=true", "--env=FAKE_CONTAINER="];
    let start = ["sh", "-c", "echo real >/tmp/invite-code.txt && exec /init"];
    let server = project.start_with("server", &flags, "server", &start);
    project.wait_on(&server, r#"curl -s localhost:8080/status | grep '"isOnline":true'"#);
    project.sh(&server, "ls -A /tmp; cat /tmp/*").stdout("invite-code.txt\nreal\n");
}

/// What the override must undo, in a compose file laid out like JunimoServer's.
const DEPLOYMENT: &str = r#"
services:
  server:
    image: example/server
    container_name: real-server
    cap_add: [SYS_TIME]
    ports: ["8080:8080", "24642:24642/udp"]
    volumes: ["saves:/config/xdg/config/StardewValley", "./settings:/data/settings", "./more:/more"]
    environment: { STEAM_AUTH_URL: "http://steam-auth:3001", API_KEY: "${API_KEY}" }
    depends_on: { steam-auth: { condition: service_healthy } }
  steam-auth:
    build: .
    container_name: real-sidecar
    ports: ["3001:3001"]
    volumes: ["steam-session:/data/steam-session"]
    environment: { STEAM_PASSWORD: "${SECRET}", STEAM_REFRESH_TOKEN: "${SECRET}" }
  discord-bot:
    build: .
    environment: { DISCORD_BOT_TOKEN: "${SECRET}" }
volumes: { saves: {}, steam-session: {} }
"#;

#[test]
#[ignore = "needs Docker: scripts/e2e.sh --docker"]
fn the_override_leaves_nothing_of_the_real_deployment() {
    let (project, folder) = (Project::create(), tempfile::tempdir().unwrap());
    let version = project.compose().args(["version", "--short"]).output().unwrap().stdout;
    if version.starts_with(b"1.") {
        return skip_for_lack_of("Compose 2.24.4 or later");
    }
    let variables = format!("SECRET={TOKEN}\nAPI_KEY=key\nCOMPOSE_PROJECT_NAME=real\n");
    fs::write(folder.path().join(".env"), variables).unwrap();
    fs::write(folder.path().join("docker-compose.yml"), DEPLOYMENT).unwrap();
    let before = tree(folder.path());
    let compose = |words: &[&str]| {
        let mut compose = project.compose();
        compose.env("FAKE_PROJECT", &project.name);
        compose.current_dir(&folder).args(["-f", "docker-compose.yml", "-f"]);
        let run = compose.arg(docker_file("upstream.override.yml")).args(words).assert().success();
        String::from_utf8_lossy(&run.get_output().stdout).into_owned()
    };
    let merged = compose(&["config", "--format", "json"]);
    for leftover in [TOKEN, "real", "discord", "\"build\"", "\"bind\"", "SYS_TIME", "_saves\""] {
        assert!(!merged.contains(leftover), "{leftover} in {merged}");
    }
    let merged: Value = serde_json::from_str(&merged).unwrap();
    let services = merged["services"].as_object().unwrap().values();
    let mut ports = services.filter_map(|service| service["ports"].as_array()).flatten();
    assert!(ports.all(|port| port["host_ip"] == "127.0.0.1"), "{merged}");

    compose(&["up", "--wait"]);
    let status = format!("http://{}/status", project.address(&project.container("server"), 8080));
    assert_eq!(http::get(&status).status, 401);
    let status = || http::request("GET", &status, &[("Authorization", "Bearer key")], "").json();
    wait_until("there is an invite code", || status()["steamInviteCode"].is_string());
    assert_eq!(tree(folder.path()), before);
}

#[test]
#[ignore = "needs Docker: scripts/e2e.sh --docker"]
fn the_override_replaces_no_container_and_deletes_no_volume_of_another_project() {
    let (real, folder) = (Project::create(), tempfile::tempdir().unwrap());
    if real.compose().args(["version", "--short"]).output().unwrap().stdout.starts_with(b"1.") {
        return skip_for_lack_of("Compose 2.24.4 or later");
    }
    let service = serde_json::json!({
        "image": e2e::image("server"), "command": "sleep 600", "init": true, "volumes": ["saves:/saves"],
    });
    let deployment = serde_json::json!({
        "services": { "server": service, "steam-auth": service }, "volumes": { "saves": {} },
    });
    fs::write(folder.path().join("docker-compose.yml"), deployment.to_string()).unwrap();
    fs::write(folder.path().join(".env"), format!("COMPOSE_PROJECT_NAME={}\n", real.name)).unwrap();
    real.compose().current_dir(&folder).args(["up", "-d"]).assert().success();
    let (containers, volumes) = (real.list("container"), real.list("volume"));
    let overridden = |mut compose: assert_cmd::Command, words: &[&str]| {
        compose.current_dir(&folder).args(["-f", "docker-compose.yml", "-f"]);
        compose.arg(docker_file("upstream.override.yml")).args(words).assert()
    };
    for words in [&["up", "-d"][..], &["up", "-d", "--no-deps", "server"], &["create"]] {
        for compose in [real.compose(), real.compose_without_a_name()] {
            overridden(compose, words).failure().stderr(contains("the-fakes-start-only-with"));
            assert_eq!(real.list("container"), containers);
        }
    }
    assert_eq!(real.inspect(&real.container("server"), "{{.State.Status}}"), "running");
    overridden(real.compose_without_a_name(), &["down", "--volumes"]).success();
    assert_eq!((volumes.len(), real.list("volume")), (1, volumes));
}

#[test]
#[ignore = "needs Docker: scripts/e2e.sh --docker"]
fn a_panicking_test_leaves_nothing_in_docker() {
    let project = Project::up([("FAKE_FARM", "new")]);
    let witness = Project { name: project.name.clone(), docker: e2e::Docker::ambient().unwrap() };
    let counts = || ["container", "volume", "network"].map(|kind| witness.list(kind).len());
    assert_eq!(counts(), [3, 4, 1]);
    let test = std::thread::spawn(move || panic!("on purpose, in {}", { project }.name));
    assert!(test.join().is_err());
    assert_eq!(counts(), [0, 0, 0]);
}
