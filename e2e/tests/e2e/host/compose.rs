//! Each Compose on the `PATH`, against the fake host.

use super::{SERVER, inspect, stack_with_docker};
use assert_cmd::assert::Assert;
use e2e::{Docker, PATIENCE, Stack, skip_for_lack_of};
use predicates::str::contains;
use serde_json::Value;
use std::{collections::BTreeSet, fs, path::PathBuf, process::Command};

const SAVES: &str = "/config/xdg/config/StardewValley/Saves";

struct Panel {
    program: PathBuf,
    stack: Stack,
    docker: Docker,
}

/// Runs the test with each of them side by side: Compose 1 and its successors make different calls.
fn with_each_compose(flags: &[&str], test: impl Fn(Panel) + Sync) {
    let plugins = ["/usr/libexec/docker/cli-plugins", "/usr/local/lib/docker/cli-plugins"];
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path).chain(plugins.map(PathBuf::from));
    let programs: BTreeSet<_> =
        folders.filter_map(|folder| folder.join("docker-compose").canonicalize().ok()).collect();
    if programs.is_empty() {
        skip_for_lack_of("docker-compose");
    }
    std::thread::scope(|scope| {
        for program in programs {
            let Some((stack, docker)) = stack_with_docker(flags) else { return };
            fs::write(stack.folder().join("docker-compose.yml"), include_str!("compose.yml"))
                .unwrap();
            fs::write(stack.folder().join(".env"), "API_KEY=first-key\n").unwrap();
            let test = &test;
            scope.spawn(move || test(Panel { program, stack, docker }));
        }
    });
}

impl Panel {
    #[track_caller]
    fn compose(&self, project: &str, words: &str) -> Assert {
        let mut command = Command::new(&self.program);
        command.env_clear().env("DOCKER_HOST", &self.stack.at.docker);
        command.env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", self.stack.folder());
        command.current_dir(self.stack.folder()).args(["-p", project]).args(words.split(' '));
        assert_cmd::Command::from_std(command).timeout(PATIENCE).assert().success()
    }

    /// From outside, through the published port. `None` unless the answer is a 200.
    fn ask(&self, path: &str, key: &str) -> Option<Value> {
        let (header, url) =
            (format!("Authorization: Bearer {key}"), self.stack.at.server.clone() + path);
        let output =
            Command::new("curl").args(["-fsm20", "--noproxy", "*", "-H", &header, &url]).output();
        serde_json::from_slice(&output.unwrap().stdout).ok()
    }

    fn saves(&self) -> String {
        self.docker.text(&["exec", SERVER, "ls", SAVES])
    }
}

#[test]
fn compose_takes_the_stack_through_a_panels_lifecycle() {
    with_each_compose(&["--project", "farm"], |panel| {
        let (stack, docker) = (&panel.stack, &panel.docker);
        let id = || inspect(docker, SERVER, "{{.Id}}");
        let day = |key| panel.ask("/status", key).map(|status| status["day"].clone());
        panel.compose("farm", "ps").stdout(contains(SERVER));
        docker.run(&["exec", SERVER, "mkdir", &format!("{SAVES}/../kept")]).success();

        panel.compose("farm", "pull");
        panel.compose("farm", "up -d");
        let (first, today) = (id(), day("first-key").unwrap());
        assert_eq!(panel.ask("/status", "another-key"), None);
        assert!(panel.ask("/status", "first-key").unwrap()["steamInviteCode"].is_string());
        panel.compose("farm", "exec -T server cat /data/Mods/JunimoServer/manifest.json");
        panel
            .compose("farm", "logs")
            .stdout(contains("bot disabled"))
            .stdout(contains("Loading Save"));
        panel.compose("farm", "up -d");
        panel.compose("farm", "restart server");
        assert_eq!(id(), first, "nothing has changed");

        fs::write(stack.folder().join(".env"), "API_KEY=second-key\n").unwrap();
        fs::create_dir(stack.folder().join("settings")).unwrap();
        let (file, settings) = (
            stack.folder().join("settings/server-settings.json"),
            r#"{"server":{"maxPlayers":3}}"#,
        );
        fs::write(&file, settings).unwrap();
        panel.compose("farm", "up -d");
        assert_ne!(id(), first);
        assert_eq!((day("first-key"), day("second-key")), (None, Some(today.clone())));
        assert_eq!(panel.ask("/settings", "second-key").unwrap()["server"]["maxPlayers"], 3);
        assert!(!stack.ctl(&["calls"]).to_string().contains("second-key"));

        panel.compose("farm", "stop");
        assert_eq!(day("second-key"), None);
        panel.compose("farm", "down");
        docker.run(&["inspect", SERVER]).failure();
        docker.run(&["network", "inspect", "farm_default"]).failure();
        panel.compose("farm", "up -d");
        assert_eq!(day("second-key"), Some(today));
        docker.run(&["exec", SERVER, "test", "-d", &format!("{SAVES}/../kept")]).success();

        panel.compose("farm", "down -v");
        assert_eq!(docker.text(&["volume", "ls", "-q"]), "");
        panel.compose("farm", "up -d");
        docker.run(&["exec", SERVER, "test", "-d", &format!("{SAVES}/../kept")]).code(1);
        assert!(day("second-key").is_some());
        assert_eq!(fs::read_to_string(file).unwrap(), settings);

        stack.ctl(&["reset"]);
        assert!(day("any-key").is_some());
    });
}

#[test]
fn the_first_other_project_gets_the_farm_and_later_ones_have_their_own() {
    with_each_compose(&["--state-dir", "volumes"], |panel| {
        let (folder, docker) = (panel.stack.folder(), &panel.docker);
        fs::write(folder.join("volumes/saves/mine.txt"), "not the fake's").unwrap();
        fs::create_dir(folder.join("elsewhere")).unwrap();
        fs::write(folder.join("elsewhere/file"), "linked").unwrap();
        std::os::unix::fs::symlink(folder.join("elsewhere"), folder.join("volumes/saves/link"))
            .unwrap();
        let (saves, mine) = (panel.saves(), format!("{SAVES}/../mine.txt"));
        let has_mine =
            || docker.run(&["exec", SERVER, "test", "-f", &mine]).get_output().status.success();

        panel.compose("one", "up -d server");
        assert_eq!(
            inspect(docker, SERVER, r#"{{index .Config.Labels "com.docker.compose.project"}}"#),
            "one"
        );
        docker.run(&["volume", "rm", "junimoserver_saves"]).success();
        assert_eq!((panel.saves(), has_mine()), (saves, true));
        panel.compose("one", "down");

        fs::write(folder.join(".env"), "API_KEY=first-key\nAPI_PORT=9090\n").unwrap();
        panel.compose("two", "up -d server");
        assert!(!has_mine());
        // The file maps the port to 8080, where nothing listens now.
        assert_eq!(panel.ask("/health", ""), None);
        docker.run(&["exec", SERVER, "curl", "-fsS", "localhost:9090/health"]).success();
        panel.compose("two", "down -v");

        panel.compose("one", "up -d server");
        assert!(has_mine());
        panel.compose("one", "down -v");
        let shelves = fs::read_dir(folder.join("volumes/saves/set-aside")).unwrap();
        let mut kept = shelves
            .filter_map(|shelf| fs::read_to_string(shelf.unwrap().path().join("mine.txt")).ok());
        assert_eq!(kept.next().unwrap(), "not the fake's");
        assert_eq!(fs::read_to_string(folder.join("volumes/saves/link/file")).unwrap(), "linked");
    });
}

#[test]
fn the_server_waits_for_a_toolbox_that_prepares_it() {
    let prepared = "
services:
  prepare:
    image: busybox:1.36
    entrypoint: [sh, -c, 'mkdir -p /data/game/Mods && touch /data/game/Mods/a && echo prepared']
  server:
    depends_on:
      prepare: { condition: service_completed_successfully }
";
    with_each_compose(&[], |panel| {
        fs::write(panel.stack.folder().join("docker-compose.override.yml"), prepared).unwrap();
        for _ in 0..2 {
            panel.compose("kit", "up -d");
            assert!(panel.ask("/status", "first-key").is_some());
            panel.compose("kit", "logs prepare").stdout(contains("prepared"));
            panel.compose("kit", "down");
        }
    });
}

#[test]
fn a_project_name_that_compose_would_refuse_is_refused() {
    let mut up = e2e::command("fakectl");
    up.args(["up", "--ports", "auto", "--project", "My Farm"]);
    up.assert().failure().stderr(contains("invalid project name \"My Farm\""));
}
