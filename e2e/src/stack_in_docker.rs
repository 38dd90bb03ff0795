//! Stands `docker/compose.yml` in for `fakectl up`, when `E2E_BACKEND` is `docker`.

use crate::{Addresses, Project, http, wait_for, wait_until};
use serde_json::Value;
use std::collections::BTreeMap;

/// The real variables that the compose file passes on.
const PASSED_ON: [&str; 4] = ["API_KEY", "SERVER_PASSWORD", "SDVD_ENV", "VNC_PASSWORD"];

pub(crate) fn is_wanted() -> bool {
    std::env::var_os("E2E_BACKEND").is_some_and(|backend| backend == "docker")
}

fn variables(flags: &[&str]) -> BTreeMap<String, String> {
    let mut variables = BTreeMap::<String, String>::new();
    for flag in flags.chunks(2) {
        match (flag, flag.last().and_then(|value| value.split_once('='))) {
            (["--farm" | "--date" | "--clock" | "--seed" | "--build", value], _) => {
                variables.insert(format!("FAKE_{}", flag[0][2..].to_uppercase()), (*value).into());
            }
            (["--set", setting], _) => {
                *variables.entry("FAKE_SWITCHES".into()).or_default() += &format!("{setting},");
            }
            (["--env", _], Some((name, value))) if PASSED_ON.contains(&name) => {
                variables.insert(name.into(), value.into());
            }
            _ => panic!(
                "the compose file has nothing like {flag:?}; skip this test in scripts/e2e.sh"
            ),
        }
    }
    variables
}

#[track_caller]
pub(crate) fn up(flags: &[&str]) -> (Addresses, Project) {
    let project = Project::up(variables(flags));
    let server = project.container("server");
    let url = |container: &str, port| format!("http://{}", project.address(container, port));
    let mut at = Addresses {
        server: url(&server, 8080),
        steam: url(&project.container("steam-auth"), 3001),
        clients: vec![url(&project.container("test-client"), 5123)],
        game: "server:24642".into(),
        vnc: url(&server, 5800),
        clients_vnc: vec![url(&project.container("test-client"), 5800)],
        control: url(&server, 9999),
        ..Addresses::default()
    };
    let state = || -> Option<Value> {
        Some(http::try_request("GET", &format!("{}/state", at.control), &[], "").ok()?.json())
    };
    let build = wait_for("the server answers", state)["build"].as_str().unwrap().to_owned();
    // A fault that is set from the start may well keep the invite code away.
    wait_until("the stack is ready", || {
        state().is_some_and(|state| {
            let is_hosting =
                state["farm"]["invite_code"].as_str().is_some_and(|code| code.starts_with('S'));
            state["client-0"]["screen"].is_string() && (is_hosting || flags.contains(&"--set"))
        })
    });
    at.build = build;
    (at, project)
}
