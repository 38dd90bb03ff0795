//! The `backup` check, against a folder of SMAPI's copies.

use crate::smoke_support::{Report, smoke};
use e2e::Stack;
use std::{
    fs,
    io::{self, Read, Write},
    net::Shutdown,
    os::unix::net::{UnixListener, UnixStream},
    thread,
};

/// The fake's game volume cannot be written to, so this daemon reads the copies from its settings
/// volume. The two paths are of one length, which keeps each request's `Content-Length` true.
fn redirecting_daemon(stack: &Stack) -> String {
    let (path, real) = (stack.folder().join("d.sock"), stack.at.docker.replace("unix://", ""));
    let listener = UnixListener::bind(&path).unwrap();
    thread::spawn(move || {
        for mut caller in listener.incoming().flatten() {
            let mut daemon = UnixStream::connect(&real).unwrap();
            let (mut from, mut to) = (daemon.try_clone().unwrap(), caller.try_clone().unwrap());
            thread::spawn(move || io::copy(&mut from, &mut to).and(to.shutdown(Shutdown::Both)));
            thread::spawn(move || {
                let mut piece = [0; 8192];
                while let Ok(length @ 1..) = caller.read(&mut piece) {
                    let text = String::from_utf8_lossy(&piece[..length]).replace("%2F", "/");
                    let text = text.replace("/data/game/save-backups", "/data/settings/./copies");
                    daemon.write_all(text.as_bytes()).ok();
                }
                daemon.shutdown(Shutdown::Write)
            });
        }
    });
    format!("unix://{}", path.display())
}

#[test]
fn a_copy_by_smapi_is_found_and_is_not_called_a_backup() {
    let state = tempfile::tempdir().unwrap();
    let stack = Stack::sample(&["--state-dir", state.path().to_str().unwrap()]);
    let mut command = smoke(stack.folder(), &["--target", "docker"]);
    command.env("DOCKER_HOST", redirecting_daemon(&stack));
    let copies = state.path().join("settings/copies");
    fs::create_dir(&copies).unwrap();
    Report::of(&mut command).has("backup", "skip", "no copy");
    for (year, status, words) in [(2001, "warn", "older"), (2999, "pass", "no backup")] {
        let name = format!("{year}-01-01 - SMAPI 4.5.1 with Stardew Valley 1.6.15.zip");
        fs::write(copies.join(name), [0; 100]).unwrap();
        Report::of(&mut command).exits(0).has("backup", status, words);
    }
}
