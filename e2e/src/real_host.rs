//! A host that is not a fake: OpenSSH's server, and our images on the real Docker engine.

use crate::{HeldPort, Spawned, image, tool, wait_until};
use std::{
    fs,
    net::TcpStream,
    path::Path,
    process::Command,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

#[track_caller]
pub fn run(program: &str, words: &str) -> String {
    let output = Command::new(program).args(words.split_whitespace()).output().unwrap();
    assert!(output.status.success(), "{program} {words}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// OpenSSH's server on a free loopback port, which lets in this user with a key made for it.
pub struct Sshd {
    pub port: u16,
    _process: Spawned,
}

impl Sshd {
    pub fn start(folder: &Path) -> Option<Self> {
        Self::start_with(folder, "")
    }

    /// The lines of `settings` win over the usual ones.
    pub fn start_with(folder: &Path, settings: &str) -> Option<Self> {
        let sshd = tool("sshd")?;
        let at = |name: &str| folder.join(name).display().to_string();
        for key in ["host", "user"] {
            let mut keygen = Command::new("ssh-keygen");
            assert!(
                keygen
                    .args(["-qt", "ed25519", "-N", "", "-f", &at(key)])
                    .status()
                    .unwrap()
                    .success()
            );
        }
        // As root it insists on the folder that its service would have made.
        fs::create_dir_all("/run/sshd").ok();
        let held = HeldPort::free();
        let port = held.number;
        // With another home, no session runs the user's `.bashrc`, which can take longer than its command.
        let config = format!(
            "{settings}SetEnv \"HOME={}\"\nListenAddress 127.0.0.1:{port}\nHostKey {}\nAuthorizedKeysFile {}\nPidFile none\n\
             StrictModes no\nAuthenticationMethods publickey\nMaxSessions 0\n",
            folder.display(),
            at("host"),
            at("user.pub"),
        );
        fs::write(at("sshd_config"), config).unwrap();
        let host_key = fs::read_to_string(at("host.pub")).unwrap();
        fs::write(at("known_hosts"), format!("[127.0.0.1]:* {host_key}")).unwrap();
        let process = Spawned::new(Command::new(sshd).args(["-D", "-f", &at("sshd_config")]));
        wait_until("sshd listens", || TcpStream::connect(("127.0.0.1", port)).is_ok());
        Some(Self { port, _process: process })
    }

    /// For a `smoke` that runs in the keys' folder. `port` is the server's, or one that leads there.
    pub fn flags(&self, port: u16) -> Vec<String> {
        let target = format!("ssh://{}@127.0.0.1:{port}", run("id", "-un").trim());
        let flags = ["--target", &target, "--identity", "user", "--known-hosts", "known_hosts"];
        flags.map(String::from).into()
    }
}

/// A server and its sidecar, labelled as compose would label them.
pub struct Deployment(pub String);

impl Deployment {
    pub fn start(server_flags: &str) -> Self {
        Self::start_as(server_flags, &[])
    }

    /// With another command than the image's.
    pub fn start_as(server_flags: &str, command: &[&str]) -> Self {
        static MADE: AtomicU32 = AtomicU32::new(0);
        let name = format!("e2e-smoke-{}-{}", std::process::id(), MADE.fetch_add(1, Relaxed));
        let command = command.join(" ");
        let deployment = Self(name.clone());
        run("docker", &format!("network create {name}"));
        let (server, steam) = (image("server"), image("steam-service"));
        let volumes = format!("-v {name}-game:/game -v {name}-saves:/saves");
        run(
            "docker",
            &format!("run --rm {volumes} {server} touch /game/.fake-junimo /saves/.fake-junimo"),
        );
        let start = |service: &str, flags: String| {
            let words = format!(
                "run -dit --name {name}-{service} --network {name} --network-alias {service} \
                 -l com.docker.compose.project={name} -l com.docker.compose.service={service} \
                 -v {name}-game:/data/game {flags}"
            );
            run("docker", &words);
        };
        start(
            "steam-auth",
            format!("-e STEAM_USERNAME=farmer -e STEAM_PASSWORD=made-up-1 {steam}"),
        );
        start(
            "server",
            format!(
                "-v {name}-saves:/config/xdg/config/StardewValley -e API_KEY=k3y-in-docker \
                 -e VNC_PASSWORD=made-up-2 -e STEAM_AUTH_URL=http://steam-auth:3001 \
                 -e SETTINGS_PATH=/data/settings/server-settings.json {server_flags} {server} {command}"
            ),
        );
        deployment
    }
}

impl Drop for Deployment {
    fn drop(&mut self) {
        let name = &self.0;
        for words in [
            format!("rm -fv {name}-server {name}-steam-auth"),
            format!("volume rm {name}-game {name}-saves"),
            format!("network rm {name}"),
        ] {
            Command::new("docker").args(words.split(' ')).output().ok();
        }
    }
}
