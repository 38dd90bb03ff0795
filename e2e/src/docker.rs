//! The real Docker CLI, and one table of its calls that fake-host and a real engine must both pass.

use crate::{PATIENCE, tool, wait_until};
use assert_cmd::assert::Assert;
use std::{ffi::OsString, path::PathBuf, process::Command};

pub struct Docker {
    program: PathBuf,
    variables: Vec<(&'static str, OsString)>,
}

impl Docker {
    /// The daemon that the caller's own settings name. `None`, and a named skip, without the CLI.
    pub fn ambient() -> Option<Self> {
        Some(Self { program: tool("docker")?, variables: Vec::new() })
    }

    /// `host` is a value for `DOCKER_HOST`.
    pub fn at(host: &str) -> Option<Self> {
        let others = ["DOCKER_CONTEXT", "DOCKER_TLS_VERIFY", "DOCKER_API_VERSION"];
        let docker =
            others.into_iter().fold(Self::ambient()?, |docker, name| docker.with(name, ""));
        Some(docker.with("DOCKER_HOST", host))
    }

    #[must_use]
    pub fn with(mut self, variable: &'static str, value: impl Into<OsString>) -> Self {
        self.variables.push((variable, value.into()));
        self
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        command.envs(self.variables.clone()).args(arguments);
        command
    }

    pub fn feed(&self, arguments: &[&str], input: &str) -> Assert {
        assert_cmd::Command::from_std(self.command(arguments))
            .timeout(PATIENCE)
            .write_stdin(input)
            .assert()
    }

    pub fn run(&self, arguments: &[&str]) -> Assert {
        self.feed(arguments, "")
    }

    /// The output of a call that must succeed.
    #[track_caller]
    pub fn text(&self, arguments: &[&str]) -> String {
        String::from_utf8_lossy(&self.run(arguments).success().get_output().stdout)
            .trim()
            .to_owned()
    }

    /// Runs the table against a deployment that has no API key. It restarts the server, and leaves it running.
    pub fn check_calls(&self, server: &str, sidecar: &str) {
        let fill =
            |text: &str| text.replace("SERVER_NAME", server).replace("SIDECAR_NAME", sidecar);
        for Row { arguments, input, code, says, patient, restarts_first } in CALLS {
            let arguments: Vec<_> = arguments.iter().map(|argument| fill(argument)).collect();
            let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
            wait_until(&format!("docker {arguments:?} says {says:?}"), || {
                if *restarts_first {
                    assert_eq!(self.text(&["restart", server]), server);
                }
                let run = self.feed(&arguments, input);
                let output = run.get_output();
                let text = String::from_utf8_lossy(if *code == 0 {
                    &output.stdout
                } else {
                    &output.stderr
                });
                let fits = output.status.code() == Some(*code) && text.contains(&fill(says));
                assert!(
                    fits || *patient,
                    "docker {arguments:?} should say {says:?} and exit {code}: {output:?}"
                );
                fits
            });
        }
    }
}

struct Row {
    arguments: &'static [&'static str],
    input: &'static str,
    code: i32,
    /// A part of stdout, or of stderr if the call fails.
    says: &'static str,
    /// Repeated until it holds, since a real engine takes its time.
    patient: bool,
    /// Restarts the server before each try.
    restarts_first: bool,
}

const fn says(arguments: &'static [&'static str], says: &'static str) -> Row {
    Row { arguments, input: "", code: 0, says, patient: false, restarts_first: false }
}

const fn soon_says(arguments: &'static [&'static str], text: &'static str) -> Row {
    Row { patient: true, ..says(arguments, text) }
}

const fn fails(arguments: &'static [&'static str], code: i32, text: &'static str) -> Row {
    Row { code, ..says(arguments, text) }
}

const SERVER: &str = "SERVER_NAME";
const SIDECAR: &str = "SIDECAR_NAME";
const NAMED: &str = "name=^SERVER_NAME$";
const STATE: &str =
    "{{.State.Status}} {{.State.Running}} {{.State.ExitCode}} {{.State.Health.Status}}";
const HEALTHY: Row = soon_says(&["inspect", "-f", STATE, SERVER], "running true 0 healthy");

#[rustfmt::skip]
const CALLS: &[Row] = &[
    says(&["version", "-f", "{{.Server.Os}}"], "linux"),
    says(&["info", "-f", "{{.OSType}} {{gt .MemTotal 0}} {{gt .ContainersRunning 1}}"], "linux true true"),
    HEALTHY,
    says(&["ps", "-f", NAMED, "--format", "{{.Names}} {{.State}} {{.Status}}"], "SERVER_NAME running Up "),
    says(&["ps", "-f", "label=com.docker.compose.service=steam-auth", "--format", "{{.Names}}"], SIDECAR),
    fails(&["ps", "-f", "colour=green"], 1, "nvalid filter 'colour'"),
    says(&["inspect", "-f", "{{.Name}} {{.Config.Tty}} {{.HostConfig.RestartPolicy.Name}}", SERVER], "/SERVER_NAME true unless-stopped"),
    says(&["inspect", "-f", "{{json .Config.Env}}", SERVER], "\"STEAM_AUTH_URL=http://steam-auth:3001\""),
    says(&["inspect", "-f", "{{range .Mounts}}{{.Type}}:{{.Destination}} {{end}}", SERVER], "volume:/config/xdg/config/StardewValley"),
    says(&["port", SERVER], "8080/tcp -> "),
    says(&["volume", "ls", "-q", "-f", "label=com.docker.compose.project"], "saves"),
    fails(&["inspect", "no-such-junimo"], 1, "No such object: no-such-junimo"),
    fails(&["container", "inspect", "no-such-junimo"], 1, "No such container: no-such-junimo"),
    fails(&["image", "inspect", "no-such-junimo"], 1, "No such image: no-such-junimo"),
    soon_says(&["logs", SERVER], "Services loaded and ready!\r\n"),
    says(&["logs", "--timestamps", "--since", "1h", SIDECAR], "Z [SteamService] HTTP API listening on port 3001"),
    says(&["stats", "--no-stream", "--format", "{{.Name}} {{.MemUsage}}", SERVER], "iB / "),
    says(&["cp", "SERVER_NAME:/data/game/.download-manifest-413150", "-"], "\"appId\": 413150"),
    fails(&["cp", "SERVER_NAME:/tmp/nothing", "-"], 1, "Could not find the file /tmp/nothing"),
    says(&["exec", SERVER, "curl", "-sS", "-i", "http://127.0.0.1:8080/health"], "\r\nContent-Type: application/json\r\n"),
    says(&["exec", SERVER, "sh", "-c", "curl -fsS \"$STEAM_AUTH_URL/health\""], "\"logged_in\":"),
    says(&["exec", SERVER, "curl", "-s", "-o", "/dev/null", "-w", "%{http_code}", "-X", "POST", "localhost:8080/nothing"], "411"),
    fails(&["exec", SERVER, "curl", "-fsS", "http://server:8080/nothing"], 22, "returned error: 404"),
    fails(&["exec", SERVER, "curl", "-sS", "http://127.0.0.1:8081/"], 7, "curl: (7) Failed to connect"),
    says(&["exec", SERVER, "df", "-Pk", "/data/game"], "% /data/game\n"),
    says(&["exec", SERVER, "ls", "/data/settings"], "server-settings.json\n"),
    fails(&["exec", SERVER, "cat", "/tmp/nothing"], 1, "cat: /tmp/nothing: No such file or directory"),
    says(&["exec", "-e", "WORD=a; b", SERVER, "sh", "-c", "false && echo no || printf '<%s>' \"$WORD\" c"], "<a; b><c>"),
    fails(&["exec", SERVER, "sh", "-c", "set -eu; test -p /tmp/nothing || { echo none >&2; exit 3; }; echo on"], 3, "none"),
    says(&["exec", SERVER, "sh", "-lc", "test -p /tmp/smapi-input && echo info > /tmp/smapi-input"], ""),
    soon_says(&["exec", SERVER, "sh", "-c", "tail -n 40 /tmp/server-output.log | grep -E 'Server (Info|Nothing)'"], "--- Server Info ---"),
    Row { input: "saves\n", ..says(&["exec", "-i", SERVER, "tee", "/tmp/smapi-input"], "saves\n") },
    soon_says(&["logs", "--tail", "20", SERVER], "Available Saves:"),
    // A real engine keeps only its last 256 events, and other tests can make as many during one restart.
    Row { restarts_first: true, ..soon_says(&["events", "--since", "10m", "--until=-1s", "-f", "container=SERVER_NAME", "-f", "event=die", "-f", "event=stop", "-f", "event=start", "--format", "{{.Action}}"], "die\nstop\n") },
    HEALTHY,
    says(&["kill", SERVER], SERVER),
    soon_says(&["inspect", "-f", STATE, SERVER], "exited false 137 unhealthy"),
    says(&["ps", "-a", "-f", NAMED, "-f", "status=exited", "--format", "{{.Status}}"], "Exited (137) "),
    fails(&["exec", SERVER, "date"], 1, "is not running"),
    fails(&["kill", SERVER], 1, "is not running"),
    says(&["stop", SERVER], SERVER),
    says(&["start", SERVER], SERVER),
    HEALTHY,
];
