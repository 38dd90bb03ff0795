//! `fakectl` and the containers of `docker/compose.yml`, as one stack.

use e2e::{Project, command, http, json_of, wait_until};
use predicates::str::contains;
use serde_json::Value;

struct Containers {
    project: Project,
    control: String,
}

impl Containers {
    fn up() -> Self {
        let project = Project::up([("FAKE_FARM", "sample")]);
        let server = project.container("server");
        project.wait_on(&server, "test -s /tmp/invite-code.txt");
        project.wait_on(&server, "curl -fs test-client:5123/ping");
        Self { control: format!("http://{}", project.address(&server, 9999)), project }
    }

    fn try_ctl(&self, words: &str) -> assert_cmd::assert::Assert {
        command("fakectl").args(["--ctl", &self.control, "--json"]).args(words.split(' ')).assert()
    }

    #[track_caller]
    fn ctl(&self, words: &str) -> Value {
        json_of(&self.try_ctl(words).success())
    }

    fn url(&self, service: &str, port: u16, path: &str) -> String {
        format!("http://{}{path}", self.project.address(&self.project.container(service), port))
    }

    fn count(&self, service: &str, path: &str) -> usize {
        let calls = self.ctl(&format!("calls {service}"));
        calls.as_array().unwrap().iter().filter(|call| call["path"] == path).count()
    }
}

#[test]
#[ignore = "needs Docker: scripts/e2e.sh --docker"]
fn switches_calls_logs_state_and_reset_reach_every_container() {
    let stack = Containers::up();
    let ticket = stack.url("steam-auth", 3001, "/steam/app-ticket");
    stack.ctl("set http-status 502 --only steam");
    assert_eq!(http::get(&ticket).status, 502);
    assert!(stack.ctl("calls steam").to_string().contains(r#""status":502"#));
    assert_eq!(http::get(&stack.url("server", 8080, "/health")).status, 200);
    stack.ctl("set steam-lobby lost");
    assert!(stack.ctl("logs steam").to_string().contains("HTTP API listening on port 3001"));

    let client = |path| stack.url("test-client", 5123, path);
    assert_eq!(http::post(&client("/connect/lan"), r#"{"address":"server"}"#).status, 200);
    assert_eq!(stack.count("client", "/connect/lan"), 1);
    wait_until("the client sees the slots", || {
        stack.ctl("state")["client-0"]["screen"] != "TitleMenu"
    });

    let state = stack.ctl("reset");
    assert_eq!(state["flipped"], serde_json::json!([]));
    assert_eq!(state["client-0"]["screen"], "TitleMenu");
    assert_eq!(stack.count("client", "/connect/lan"), 0);
    assert_eq!(http::get(&ticket).status, 200);
    stack.try_ctl("down").code(1).stderr(contains("docker compose down"));
}

#[test]
#[ignore = "needs Docker: scripts/e2e.sh --docker"]
fn a_stopped_container_is_named_and_catches_up_when_it_is_back() {
    let stack = Containers::up();
    let sidecar = stack.project.container("steam-auth");
    assert_eq!(stack.count("steam", "/steam/refresh-token"), 1);
    stack.project.docker.text(&["stop", &sidecar]);
    stack.try_ctl("set steam-ticket refused").code(1).stderr(contains("steam-auth:9999"));
    stack.ctl("steam off");

    stack.project.docker.text(&["start", &sidecar]);
    stack.project.wait_on(&sidecar, r#"curl -s localhost:9999/state | grep '"steam":"off"'"#);
    http::get(&stack.url("steam-auth", 3001, "/steam/lobby/status"));
    assert_eq!(stack.count("steam", "/steam/lobby/status"), 1);
    assert_eq!(stack.count("steam", "/steam/refresh-token"), 1);
    assert_eq!(stack.ctl("state")["flipped"], serde_json::json!(["steam=off"]));
}
