//! Tells servers and sidecars from other containers. A name alone proves little: a backup job is
//! called `sdvd-server-backup`, and a shared `.env` gives a bot the server's variables.

use url::Url;

use super::Container;

const SERVER_APP: &str = "Stardew Dedicated Server";
/// Set by the image, where no `.env` would.
const SMAPI_VARIABLES: [&str; 2] = ["SMAPI_MODS_PATH", "SMAPI_USE_CURRENT_SHELL"];
/// Other Stardew servers run SMAPI too, but read none of these.
const MOD_VARIABLES: [&str; 4] = ["SDVD_GIT_SHA", "STEAM_AUTH_URL", "SERVER_TPS", "SERVER_FPS"];

/// Upstream's own names for a server, behind whatever registry or mirror.
pub(super) fn is_named_as_server(image: &str, name: &str) -> bool {
    ["server", "server-modern"].iter().any(|repository| is_upstreams(image, repository))
        || ["sdvd-server", "sdvd-server-modern"].contains(&name)
}

pub(super) fn is_server(container: &Container, has_sidecar: bool) -> bool {
    if is_named_as_server(&container.image, &container.name) {
        return true;
    }
    let is_smoke = container.env.contains_key(crate::image::VARIABLE);
    if is_smoke || is_test_client(container) || is_upstreams(&container.image, "steam-service") {
        return false;
    }
    let has_any = |names: &[&str]| names.iter().any(|name| container.env.contains_key(*name));
    let (runs_smapi, has_mod) = (has_any(&SMAPI_VARIABLES), has_any(&MOD_VARIABLES));
    let has_game_port = container.game_port().is_some();
    let is_built_on_upstreams = container.variable("APP_NAME") == Some(SERVER_APP)
        || (has_any(&["SDVD_GIT_SHA"]) && has_any(&["SMAPI_VERSION"]));
    let names = format!("{} {}", repository(&container.image), container.name).to_lowercase();
    let is_called_ours = names.contains("junimo") || names.contains("sdvd");
    // Many projects have a service called "server".
    let is_in_place = container.service.as_deref() == Some("server") && has_sidecar;
    is_built_on_upstreams
        || (has_mod && (runs_smapi || has_game_port))
        || (is_called_ours && runs_smapi)
        || (is_in_place && (runs_smapi || has_mod || has_game_port))
}

/// The container that the server asks for Steam's tickets, or else one that looks the part.
pub(super) fn sidecar_of<'a>(server: &Container, all: &'a [Container]) -> Option<&'a Container> {
    let url = server.variable("STEAM_AUTH_URL").and_then(|url| Url::parse(url).ok());
    let host = url.as_ref().and_then(Url::host_str);
    let is_asked = |it: &Container| {
        let mut names = it.aliases.iter().chain([&it.name]).chain(&it.service);
        names.any(|name| Some(name.as_str()) == host)
    };
    let is_in_project = |it: &Container| it.project.is_some() && it.project == server.project;
    // Lone containers all share the default network, on which no name resolves.
    let is_near = |it: &Container| {
        (it.project == server.project || is_asked(it)) && share_a_network(server, it)
    };
    let candidates = all.iter().filter(|it| it.id != server.id && (is_asked(it) || is_sidecar(it)));
    candidates
        .filter(|it| is_in_project(it) || is_near(it))
        .max_by_key(|it| (is_in_project(it), is_asked(it), it.is_running()))
}

/// A running test client of the server's own project or network.
pub(super) fn client_of<'a>(server: &Container, all: &'a [Container]) -> Option<&'a Container> {
    let is_near = |it: &Container| match it.project {
        Some(_) => it.project == server.project,
        None => share_a_network(server, it),
    };
    all.iter().find(|it| is_test_client(it) && it.is_running() && is_near(it))
}

fn is_sidecar(container: &Container) -> bool {
    container.service.as_deref() == Some("steam-auth")
        || repository(&container.image).contains("steam-service")
        || container.name.starts_with("sdvd-steam-auth")
}

fn is_test_client(container: &Container) -> bool {
    is_upstreams(&container.image, "test-client")
        || container.env.contains_key("JUNIMO_TEST_PORT")
        || container.variable("APP_NAME") == Some("Stardew Test Client")
}

fn share_a_network(one: &Container, other: &Container) -> bool {
    one.networks.iter().any(|name| other.networks.contains(name))
        || (one.network_mode.starts_with("container:") && one.network_mode == other.network_mode)
}

/// The last part of an image's name, without its tag or digest.
fn repository(image: &str) -> &str {
    let last = image.rsplit('/').next().unwrap_or_default();
    last.split([':', '@']).next().unwrap_or_default()
}

fn is_upstreams(image: &str, name: &str) -> bool {
    repository(image) == name && matches!(image.rsplit('/').nth(1), Some("sdvd" | "fake-junimo"))
}
