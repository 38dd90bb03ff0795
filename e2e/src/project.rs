//! Containers of a test's own, on a real Docker engine that has our images.

use crate::{Docker, PATIENCE, wait_until};
use assert_cmd::assert::Assert;
use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
    process::Command,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

const PROJECT_LABEL: &str = "com.docker.compose.project";
const FREE_PORTS: [&str; 10] = [
    "FAKE_API_PORT",
    "FAKE_CLIENT_PORT",
    "FAKE_CLIENT_VNC_PORT",
    "FAKE_CONTROL_PORT",
    "FAKE_GAME_PORT",
    "FAKE_STEAM_PORT",
    "FAKE_VNC_PORT",
    "GAME_PORT",
    "QUERY_PORT",
    "VNC_PORT",
];

/// A file of the checkout's `docker` folder.
pub fn docker_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("docker").join(name)
}

/// One of our images, with the tag that `FAKE_TAG` names.
pub fn image(name: &str) -> String {
    format!("fake-junimo/{name}:{}", std::env::var("FAKE_TAG").unwrap_or("latest".into()))
}

/// A Compose project with a name of its own. What carries its label is removed when this is dropped.
pub struct Project {
    pub name: String,
    pub docker: Docker,
}

impl Project {
    pub fn create() -> Self {
        static MADE: AtomicU32 = AtomicU32::new(0);
        // scripts/e2e.sh names the run, so that it can clear up after an interrupted one.
        let run = std::env::var("E2E_RUN").unwrap_or(std::process::id().to_string());
        let (process, number) = (std::process::id(), MADE.fetch_add(1, Relaxed));
        let name = format!("fake-junimo-e2e-{run}-{process}-{number}");
        Self { name, docker: Docker::ambient().expect("this test needs Docker") }
    }

    /// Compose, with free ports and none of the caller's variables that a compose file could pick up.
    pub fn compose(&self) -> assert_cmd::Command {
        let mut compose = self.compose_without_a_name();
        compose.args(["-p", &self.name]);
        compose
    }

    pub fn compose_without_a_name(&self) -> assert_cmd::Command {
        let has_plugin = self.docker.run(&["compose", "version"]).try_success().is_ok();
        let mut compose = if has_plugin {
            self.docker.command(&["compose"])
        } else {
            Command::new("docker-compose")
        };
        let is_kept = |name: &str| {
            name.starts_with("DOCKER_") || ["PATH", "HOME", "FAKE_TAG"].contains(&name)
        };
        compose.env_clear().envs(std::env::vars().filter(|(name, _)| is_kept(name)));
        compose.envs(FREE_PORTS.map(|port| (port, "0")));
        let mut compose = assert_cmd::Command::from_std(compose);
        compose.timeout(2 * PATIENCE);
        compose
    }

    /// Starts `docker/compose.yml`.
    #[track_caller]
    pub fn up(variables: impl IntoIterator<Item = (impl AsRef<OsStr>, impl AsRef<OsStr>)>) -> Self {
        let (project, file) = (Self::create(), docker_file("compose.yml"));
        project.compose().envs(variables).arg("-f").arg(file).args(["up", "-d"]).assert().success();
        project
    }

    /// Starts one of our images as the container `NAME-service`.
    #[track_caller]
    pub fn start(&self, service: &str, flags: &[&str], image_name: &str) -> String {
        self.start_with(service, flags, image_name, &[])
    }

    #[track_caller]
    pub fn start_with(
        &self,
        service: &str,
        flags: &[&str],
        image_name: &str,
        command: &[&str],
    ) -> String {
        let name = format!("{}-{service}", self.name);
        let project = format!("{PROJECT_LABEL}={}", self.name);
        let run =
            ["run", "-d", "--pull=never", "--name", &name, "-l", &project, "-l", "fake-junimo"];
        self.docker.text(&[&run, flags, &[&image(image_name)], command].concat());
        name
    }

    fn filter(&self) -> String {
        format!("--filter=label={PROJECT_LABEL}={}", self.name)
    }

    /// The name of a Compose service's container.
    #[track_caller]
    pub fn container(&self, service: &str) -> String {
        let service = format!("--filter=label=com.docker.compose.service={service}");
        self.docker.text(&["ps", "-a", "--format={{.Names}}", &self.filter(), &service])
    }

    /// Where a container's TCP port is published.
    #[track_caller]
    pub fn address(&self, container: &str, port: u16) -> String {
        self.docker.text(&["port", container, &format!("{port}/tcp")])
    }

    #[track_caller]
    pub fn inspect(&self, container: &str, template: &str) -> String {
        self.docker.text(&["inspect", "-f", template, container])
    }

    pub fn sh(&self, container: &str, script: &str) -> Assert {
        self.docker.run(&["exec", container, "sh", "-c", script])
    }

    /// Repeats a script until it succeeds.
    #[track_caller]
    pub fn wait_on(&self, container: &str, script: &str) {
        wait_until(script, || self.sh(container, script).try_success().is_ok());
    }

    /// Both streams of a container.
    pub fn logs(&self, container: &str) -> String {
        let output = self.docker.run(&["logs", container]).get_output().clone();
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
    }

    pub(crate) fn all_logs(&self) -> String {
        self.list("container").iter().map(|container| self.logs(container)).collect()
    }

    /// The ids of its containers, volumes or networks. It does not panic, so that `drop` can use it.
    pub fn list(&self, kind: &str) -> Vec<String> {
        let flags = if kind == "container" { "-aq" } else { "-q" };
        let listed = self.docker.run(&[kind, "ls", flags, &self.filter()]);
        String::from_utf8_lossy(&listed.get_output().stdout).lines().map(Into::into).collect()
    }
}

impl Drop for Project {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("--- logs of {}\n{}", self.name, self.all_logs());
        }
        for removal in [&["container", "rm", "-fv"][..], &["volume", "rm"], &["network", "rm"]] {
            self.docker.command(removal).args(self.list(removal[0])).output().ok();
        }
    }
}
