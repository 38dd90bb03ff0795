//! The real binary, in folders of its own.

use runtime::OWNERSHIP_MARKER;
use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::Write,
    os::{fd::AsRawFd, unix::process::CommandExt},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};
use tempfile::TempDir;

/// File paths, as the container has them, to their text. `None` is an empty folder.
pub type Tree = BTreeMap<String, Option<String>>;

const VOLUMES: [&str; 2] = ["/data/game", "/data/steam-session"];

pub struct Sandbox {
    root: TempDir,
    binary: File,
}

/// Killed when dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

impl Running {
    pub fn exit_code(&mut self) -> Option<i32> {
        eventually(|| self.0.try_wait().unwrap()).code()
    }
}

#[track_caller]
pub fn eventually<T>(mut found: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(30);
    loop {
        match found() {
            Some(value) => return value,
            None => assert!(Instant::now() < deadline, "timed out"),
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

impl Sandbox {
    pub fn new(files: &Tree, ours: bool) -> Self {
        let binary = File::open(env!("CARGO_BIN_EXE_fake-steam")).unwrap();
        let sandbox = Self { root: TempDir::new().unwrap(), binary };
        for volume in VOLUMES.map(|volume| sandbox.path(volume)) {
            fs::create_dir_all(&volume).unwrap();
            if ours {
                fs::write(volume.join(OWNERSHIP_MARKER), "").unwrap();
            }
        }
        for (path, text) in files.iter().map(|(path, text)| (sandbox.path(path), text)) {
            fs::create_dir_all(if text.is_some() { path.parent().unwrap() } else { &path })
                .unwrap();
            if let Some(text) = text {
                fs::write(&path, text).unwrap();
            }
        }
        sandbox
    }

    pub fn path(&self, in_container: &str) -> PathBuf {
        self.root.path().join(in_container.trim_start_matches('/'))
    }

    /// Its output goes to files, and its pauses are skipped.
    pub fn command(&self) -> Command {
        self.command_for(env!("CARGO_BIN_EXE_fake-steam"))
    }

    /// For cases about permissions, which root would ignore.
    pub fn unprivileged_command(&self) -> Command {
        use std::os::unix::fs::{MetadataExt, PermissionsExt};
        if self.root.path().metadata().unwrap().uid() != 0 {
            return self.command();
        }
        fs::set_permissions(self.root.path(), PermissionsExt::from_mode(0o755)).unwrap();
        // By its descriptor, since another user may not be able to reach the build folder.
        let mut command = self.command_for(&format!("/proc/self/fd/{}", self.binary.as_raw_fd()));
        command.uid(65534);
        command
    }

    fn command_for(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs([("GAME_DIR", self.path(VOLUMES[0])), ("SESSION_DIR", self.path(VOLUMES[1]))])
            .envs([("FAKE_CLOCK", "manual"), ("FAKE_CONTROL_PORT", "0"), ("PORT", "0")])
            .stdin(Stdio::piped())
            .stdout(File::create(self.path("stdout")).unwrap())
            .stderr(File::create(self.path("stderr")).unwrap());
        command
    }

    /// `stdout` or `stderr` so far, with the container's paths.
    pub fn output(&self, stream: &str) -> String {
        let text = fs::read(self.path(stream)).unwrap();
        String::from_utf8_lossy(&text).replace(self.root.path().to_str().unwrap(), "")
    }

    pub fn files(&self) -> Tree {
        let mut tree = Tree::new();
        for volume in VOLUMES {
            collect(&self.path(volume), volume, &mut tree);
        }
        tree.retain(|path, _| !path.ends_with(OWNERSHIP_MARKER));
        tree
    }
}

pub fn spawn(command: &mut Command, input: &str) -> Running {
    let mut child = Running(command.spawn().unwrap());
    // It may exit without reading.
    child.0.stdin.take().unwrap().write_all(input.as_bytes()).ok();
    child
}

fn collect(folder: &Path, name: &str, tree: &mut Tree) {
    let entries: Vec<_> = fs::read_dir(folder).unwrap().map(Result::unwrap).collect();
    if entries.is_empty() && !VOLUMES.contains(&name) {
        tree.insert(format!("{name}/"), None);
    }
    for entry in entries {
        let name = format!("{name}/{}", entry.file_name().display());
        if entry.path().is_dir() {
            collect(&entry.path(), &name, tree);
        } else {
            tree.insert(name, Some(fs::read_to_string(entry.path()).unwrap()));
        }
    }
}
