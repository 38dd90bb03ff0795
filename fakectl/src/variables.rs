//! The variables that lead a program to a stack.

use fake_junimo::Stack;
use std::collections::BTreeMap;

pub const SMOKE_STATE_DIR: &str = "SMOKE_STATE_DIR";

/// What `exec` gives its command, and `up --json` prints as `env`.
pub fn of(stack: &Stack) -> BTreeMap<String, String> {
    let addresses = stack.addresses();
    // The user's own state folder would gain a host for each stack.
    let smoke_state = stack.temp_dir().expect("our stacks have the VPS").join("smoke-state");
    let mut variables = vec![
        ("JUNIMO_API_URL", addresses.server.clone()),
        ("STEAM_AUTH_URL", addresses.steam.clone()),
        ("JUNIMO_CLIENT_URL", addresses.clients.first().cloned().unwrap_or_default()),
        ("JUNIMO_GAME_ADDRESS", addresses.game.to_string()),
        ("JUNIMO_VNC_URL", addresses.vnc.clone().unwrap_or_default()),
        ("JUNIMO_BUILD", addresses.build.clone()),
        ("FAKECTL_URL", addresses.control.clone()),
        (SMOKE_STATE_DIR, smoke_state.display().to_string()),
    ];
    if let Some(vps) = &addresses.vps {
        variables.extend([
            ("JUNIMO_SSH_URL", vps.ssh.clone()),
            ("JUNIMO_SSH_KEY", vps.ssh_key.display().to_string()),
            ("JUNIMO_KNOWN_HOSTS", vps.known_hosts.display().to_string()),
            ("JUNIMO_DOCKER_HOST", vps.docker.clone()),
        ]);
    }
    variables.into_iter().map(|(name, value)| (name.into(), value)).collect()
}
