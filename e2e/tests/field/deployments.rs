//! Deployments that are not upstream's compose file.

use crate::play::assert_as_expected;
use serde_json::{Value, json};

const SAVES: &str = "/config/xdg/config/StardewValley";

#[track_caller]
fn raises_no_alarm(server: Value, sidecar: Value) {
    assert_as_expected(json!({
        "containers": {"server": server, "steam-auth": sidecar},
        "expected": {"exit": 0, "alarm": "no alarm"},
    }));
}

fn volume(name: &str, destination: &str) -> Value {
    json!({"Type": "volume", "Name": name, "Destination": destination, "RW": true})
}

#[test]
fn a_panel_may_name_and_number_its_images_as_it_likes() {
    let own = |service: &str, image: &str| {
        let config = json!({"Image": image, "Labels": {"com.docker.compose.service": service}});
        json!({"inspect": {"Name": format!("/panel-{service}-1"), "Config": config}})
    };
    raises_no_alarm(
        own("game", "registry.example/panel/farm:2.3.1"),
        own("auth", "panel/auth:0.9"),
    );
}

#[test]
fn the_modern_image_keeps_its_saves_elsewhere() {
    let mounts = [volume("game", "/data/game"), volume("saves", "/data/Saves")];
    let inspect = json!({"Config": {"Image": "sdvd/server-modern:local"}, "Mounts": mounts});
    raises_no_alarm(json!({"inspect": inspect, "files": {"^/config/": null}}), json!({}));
}

#[test]
fn an_unnamed_volume_that_is_not_used_does_not_mislead() {
    for home in ["/home/container", "/srv"] {
        let mounts = [volume("all", home), volume(&"a".repeat(64), SAVES)];
        let server = json!({"inspect": {"Mounts": mounts}, "files": {"^/(data|config)/": null}});
        raises_no_alarm(server, json!({}));
    }
}

#[test]
fn a_named_volume_that_is_not_used_does_not_reassure() {
    let mounts = [volume("game", "/data/game"), volume("saves", "/root/.config/StardewValley")];
    assert_as_expected(json!({
        "containers": {"server": {"inspect": {"Mounts": mounts}}},
        "expected": {"exit": 1, "alarm": "no volume"},
    }));
}

#[test]
fn the_callers_key_is_tried_where_the_container_shows_none_or_an_old_one() {
    for key in [Value::Null, json!("an-older-key")] {
        raises_no_alarm(json!({"env": {"API_KEY": key}}), json!({}));
    }
}

#[test]
fn a_stopped_server_on_podman_is_stopped() {
    let state = json!({"Status": "stopped", "Running": false, "Health": {"Status": "stopped"}});
    assert_as_expected(json!({
        "containers": {"server": {"inspect": {"State": state}}},
        "expected": {"exit": 1, "alarm": "is stopped"},
    }));
}

#[test]
fn a_game_port_on_loopback_fails_a_lan_server() {
    let ports = json!({"24642/udp": [{"HostIp": "127.0.0.1", "HostPort": "1"}]});
    assert_as_expected(json!({
        "containers": {"server": {"inspect": {"NetworkSettings": {"Ports": ports}}}},
        "smoke": ["--lan"],
        "expected": {"exit": 1, "alarm": "loopback"},
    }));
}
