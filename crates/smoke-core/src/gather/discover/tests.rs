use serde_json::{Value, json};

use super::*;

/// What upstream's Dockerfiles set.
const IMAGE_ENV: [&str; 2] = ["APP_NAME=Stardew Dedicated Server", "SMAPI_MODS_PATH=/data/Mods"];
const MODERN_ENV: [&str; 2] = ["SERVER_FPS=0", "SMAPI_MODS_PATH=/data/Mods"];
/// What `env_file: .env` gives to every service.
const SHARED_ENV: [&str; 4] =
    ["API_KEY=k", "SERVER_TPS=60", "SMAPI_VERSION=4.5.2", "STEAM_AUTH_URL=http://steam-auth:3001"];

/// `compose` is `project/service`, or empty.
fn container(name: &str, image: &str, compose: &str, env: &[&str]) -> Value {
    let labels = compose.split_once('/').map(|(project, service)| {
        json!({"com.docker.compose.project": project, "com.docker.compose.service": service})
    });
    let network = compose.split('/').next().unwrap();
    json!({
        "Id": format!("id-of-the-{name}"),
        "Name": format!("/{name}"),
        "Config": {"Image": image, "Labels": labels, "Env": env},
        "NetworkSettings": {"Networks": {network: {"Aliases": null}}},
    })
}

fn with_game_port(mut container: Value) -> Value {
    container["NetworkSettings"]["Ports"] = json!({"24642/udp": [{"HostPort": "30000"}]});
    container
}

fn found(all: &[Value], named: Option<&str>) -> Vec<Found> {
    pair(serde_json::from_value(all.into()).unwrap(), named)
}

/// Each as `name` or `name+sidecar`.
fn names(all: &[Value]) -> Vec<String> {
    let name = |it: Found| match it.sidecar.as_ref().and_then(|id| it.container(id)) {
        Some(sidecar) => format!("{}+{}", it.name, sidecar.name),
        None => it.name,
    };
    found(all, None).into_iter().map(name).collect()
}

#[test]
fn each_deployment_is_found_with_its_own_sidecar() {
    let all = [
        container("b-steam", "sha256:1", "b/steam-auth", &[]),
        container("b-server", "sha256:2", "b/server", &SHARED_ENV),
        container("lone", "registry.example:5000/sdvd/server:preview", "", &[]),
        container("sdvd-server", "my-fork", "a/game", &[]),
        container("c-farm", "panel/own:3", "c/farm", &[IMAGE_ENV[0], "STEAM_AUTH_URL=http://t:1"]),
        container("c-tickets", "panel/other:3", "c/t", &[]),
        container("c-cache", "redis", "c/cache", &[]),
        container("modern", "sha256:3", "", &MODERN_ENV),
        container("0000-uuid", "registry.example/games:stardew-valley-server", "", &IMAGE_ENV),
    ];
    assert_eq!(names(&all), ["0000-uuid", "a", "b+b-steam", "c+c-tickets", "lone", "modern"]);
}

#[test]
fn strangers_are_not_taken_for_servers() {
    let all = [
        container("blog", "nginx", "blog/server", &[]),
        container("shop", "node", "shop/server", &["API_KEY=k", "API_PORT=8080"]),
        container("shop-login", "node", "shop/steam-auth", &[]),
        container("sdvd-server-backup", "restic/restic", "farm/backup", &SHARED_ENV),
        container("sdvd-discord-bot", "sdvd/discord-bot", "farm/discord-bot", &SHARED_ENV),
        container("junimo-panel", "junimo-panel", "farm/panel", &SHARED_ENV),
        container("client", "sdvd/test-client", "", &MODERN_ENV),
        with_game_port(container("stardew", "other/stardew", "", &["SMAPI_MODS_PATH=/mods"])),
        with_game_port(container("sdvd-server-relay", "alpine/socat", "", &[])),
    ];
    assert_eq!(names(&all), [""; 0]);
}

#[test]
fn a_named_container_is_a_server_and_the_only_one_chosen() {
    let all = [container("odd", "debian", "", &[]), container("usual", "sdvd/server", "", &[])];
    for word in ["odd", "/odd", "id-of-the-od"] {
        let choice = Choice { container: Some(word.into()), deployment: None };
        let found = found(&all, Some(word));
        let chosen: Vec<_> = found.iter().map(|it| (&*it.name, it.is_chosen(&choice))).collect();
        assert_eq!(chosen, [("odd", true), ("usual", false)]);
    }
}

#[test]
fn two_servers_of_one_project_go_by_their_containers() {
    let all = ["one", "two"].map(|name| container(name, "sdvd/server", "p/x", &[]));
    assert_eq!(names(&all), ["one", "two"]);
}

#[test]
fn a_server_on_another_containers_network_has_its_ports() {
    let mut server = container("farm", "sdvd/server", "", &[]);
    server["HostConfig"] = json!({"NetworkMode": "container:id-of-the-vpn"});
    let found = found(&[with_game_port(container("vpn", "gluetun", "", &[])), server], None);
    let [found] = &found[..] else { panic!("one server") };
    assert_eq!(found.container(&found.server).unwrap().game_port().unwrap().published, 30000);
}

#[test]
fn podmans_words_become_dockers() {
    for (podman, docker) in [("stopped", "exited"), ("initialized", "created")] {
        let state = json!({"State": {"Status": podman, "Health": {"Status": "stopped"}}});
        assert_eq!(Container::of(serde_json::from_value(state).unwrap()).state, docker);
    }
}
