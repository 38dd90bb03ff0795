//! `smoke backup`, against the fake host. Info-ZIP's `unzip` judges the zips.

use crate::backup_support::{backup, exits, stored, zip_of};
use crate::smoke_support::{Report, smoke, ssh_flags};
use e2e::{Docker, Spawned, Stack, tool};
use nix::sys::signal::Signal;
use std::{
    fs,
    io::{self, Read, Write},
    net::Shutdown,
    os::unix::{
        fs::PermissionsExt,
        net::{UnixListener, UnixStream},
    },
    path::PathBuf,
    process::{Command, Stdio},
    sync::{Arc, Mutex, mpsc},
    thread,
};

const POINTER: &str = ".smapi/mod-data/junimohost.server/junimohost.gameloader.json";

/// A stack whose volumes are folders.
struct Host {
    stack: Stack,
    save: PathBuf,
}

impl Host {
    fn up() -> Self {
        let stack = Stack::sample(&["--state-dir", "volumes"]);
        let mut folders = fs::read_dir(stack.folder().join("volumes/saves/Saves")).unwrap();
        let folder = folders.next().unwrap().unwrap();
        Self { save: folder.path().join(folder.file_name()), stack }
    }

    fn volume(&self, path: &str) -> PathBuf {
        self.stack.folder().join("volumes").join(path)
    }

    fn backup(&self, flags: &[&str]) -> Command {
        let mut command = backup(self.stack.folder(), &[&["--target", "docker"], flags].concat());
        command.env("DOCKER_HOST", &self.stack.at.docker);
        command
    }

    fn stored(&self) -> Vec<PathBuf> {
        stored(self.stack.folder())
    }

    /// A `DOCKER_HOST` that shows `watch` each request before passing it on.
    fn watched(&self, watch: impl FnMut(&str) + Send + 'static) -> String {
        let path = self.stack.folder().join("d.sock");
        let (listener, watch) = (UnixListener::bind(&path).unwrap(), Arc::new(Mutex::new(watch)));
        let real = self.stack.at.docker.replace("unix://", "");
        thread::spawn(move || {
            for mut caller in listener.incoming().flatten() {
                let (mut daemon, watch) = (UnixStream::connect(&real).unwrap(), watch.clone());
                let (mut from, mut to) = (daemon.try_clone().unwrap(), caller.try_clone().unwrap());
                thread::spawn(move || io::copy(&mut from, &mut to));
                thread::spawn(move || {
                    let mut piece = [0; 8192];
                    while let Ok(length @ 1..) = caller.read(&mut piece) {
                        let request = String::from_utf8_lossy(&piece[..length]);
                        watch.lock().unwrap()(&request.replace("%2F", "/"));
                        daemon.write_all(&piece[..length]).ok();
                    }
                    daemon.shutdown(Shutdown::Write)
                });
            }
        });
        format!("unix://{}", path.display())
    }
}

#[test]
fn a_backup_holds_the_hosts_own_bytes_is_private_and_never_replaces_another() {
    let (host, Some(unzip)) = (Host::up(), tool("unzip")) else { return };
    let mut over_ssh = backup(host.stack.folder(), &ssh_flags(&host.stack));
    let first = exits(&mut over_ssh, 0);
    let (zip, out) = (zip_of(&first), host.stack.folder().join("out"));
    assert!(
        Command::new(unzip).arg("-q").arg(&zip).arg("-d").arg(&out).status().unwrap().success()
    );
    let name = first["backups"][0]["save"].as_str().unwrap();
    assert_eq!(fs::read_dir(&out).unwrap().count(), 2);
    for (copy, original) in [
        (format!("{name}/{name}"), host.save.clone()),
        (format!("{name}/SaveGameInfo"), host.save.with_file_name("SaveGameInfo")),
        (format!("server-data/{POINTER}"), host.volume("saves").join(POINTER)),
        ("server-data/server-settings.json".into(), host.volume("settings/server-settings.json")),
    ] {
        assert!(fs::read(out.join(&copy)).unwrap() == fs::read(original).unwrap(), "{copy}");
    }
    let mode = |path: &std::path::Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(&zip), mode(zip.parent().unwrap())), (0o600, 0o700));

    let before = fs::read(&zip).unwrap();
    let second = exits(&mut over_ssh, 0);
    assert_eq!(host.stored(), [zip.clone(), zip_of(&second)]);
    assert!(fs::read(&zip).unwrap() == before);
    assert_eq!([&first, &second].map(|it| it["backups"][0]["is_new"] == true), [true, false]);
}

#[test]
fn it_only_reads_and_a_stopped_server_will_do() {
    let host = Host::up();
    let Some(docker) = Docker::at(&host.stack.at.docker) else { return };
    docker.text(&["stop", "sdvd-server"]);
    let (sender, requests) = mpsc::channel();
    let daemon = host.watched(move |request| sender.send(request.to_owned()).unwrap());
    exits(host.backup(&[]).env("DOCKER_HOST", daemon), 0);
    let requests: Vec<_> = requests.try_iter().collect();
    assert!(requests.len() > 5);
    assert!(requests.iter().all(|it| it.starts_with("GET ") || it.starts_with("HEAD ")));
}

#[test]
fn a_damaged_copy_is_kept_apart_and_displaces_nothing() {
    let host = Host::up();
    let good = [(); 2].map(|()| zip_of(&exits(&mut host.backup(&[]), 0)));
    let (whole, pointer) = (fs::read(&host.save).unwrap(), host.volume("saves").join(POINTER));
    let is_damaged = |cause: &str| {
        let printed = exits(&mut host.backup(&["--keep", "1"]), 1);
        assert!(printed["errors"][0].to_string().contains(cause), "{printed}");
        let apart = zip_of(&printed);
        assert!(apart.is_file() && apart.extension().unwrap() == "damaged");
        assert_eq!(host.stored(), [&good[..], &[apart.parent().unwrap().to_owned()]].concat());
    };
    fs::write(&host.save, &whole[..100]).unwrap();
    is_damaged("cut short");
    fs::write(&host.save, whole).unwrap();
    let (folder, elsewhere) = (host.save.parent().unwrap(), host.volume("saves/Saves/spare"));
    fs::rename(folder, &elsewhere).unwrap();
    is_damaged("is missing");
    fs::rename(elsewhere, folder).unwrap();
    fs::write(pointer, r#"{"SaveNameToLoad": "Gone_1"}"#).unwrap();
    is_damaged("Gone_1, is missing");

    fs::remove_dir_all(host.volume("saves/Saves")).unwrap();
    let printed = exits(&mut host.backup(&["--keep", "1"]), 1);
    assert!(printed["errors"][0].to_string().contains("has no saves"), "{printed}");
    assert!(good.iter().all(|zip| zip.is_file()));
}

#[test]
fn a_damaged_save_of_another_farm_is_named_and_kept_and_spoils_no_backup() {
    let (host, Some(unzip)) = (Host::up(), tool("unzip")) else { return };
    let files = ["Old_7/Old_7", "Old_7/Old_7_old", "Junimo_1"];
    fs::create_dir(host.volume("saves/Saves/Old_7")).unwrap();
    for file in files {
        fs::write(host.volume("saves/Saves").join(file), "<SaveGame><pla").unwrap();
    }
    let printed = exits(&mut host.backup(&[]), 0);
    let (zip, warnings) = (zip_of(&printed), printed["backups"][0]["warnings"].to_string());
    assert!(warnings.contains("the save Old_7 ") && warnings.contains("the save Junimo_1 "));
    e2e::command("smoke").arg("verify").arg(&zip).assert().success();
    for file in files {
        let entry = format!("server-data/damaged/{file}");
        let kept = Command::new(&unzip).arg("-p").arg(&zip).arg(entry).output().unwrap();
        assert_eq!(kept.stdout, b"<SaveGame><pla", "{file}");
    }
    assert_eq!(host.stored(), [zip]);
}

#[test]
fn runs_at_once_take_turns_and_keep_leaves_the_newest_and_a_strangers_file() {
    let host = Host::up();
    let first = zip_of(&exits(&mut host.backup(&[]), 0));
    let renamed = first.with_file_name("before-the-upgrade.zip");
    fs::rename(first, &renamed).unwrap();
    let start = |()| Spawned::new(host.backup(&["--keep", "2"]).stdout(Stdio::null()));
    for mut run in [(); 4].map(start) {
        assert!(run.child.wait().unwrap().success());
    }
    let newest = zip_of(&exits(&mut host.backup(&["--keep", "2"]), 0));
    let stored = host.stored();
    assert!(stored.contains(&renamed) && stored.contains(&newest));
    // Unless midnight has made one of them the last of an earlier day.
    let day = |path: &PathBuf| path.to_str().unwrap().rsplit_once('T').unwrap().0.to_owned();
    assert!(stored.len() == 3 || day(&stored[0]) != day(&newest), "{stored:?}");
}

#[test]
fn keep_spares_the_backups_of_another_host_that_runs_a_copy_of_the_farm() {
    let (host, staging) = (Host::up(), Host::up());
    let first = exits(&mut host.backup(&["--keep", "1"]), 0);
    let second =
        exits(host.backup(&["--keep", "1"]).env("DOCKER_HOST", &staging.stack.at.docker), 0);
    assert_eq!(first["backups"][0]["save"], second["backups"][0]["save"]);
    assert_eq!(host.stored(), [zip_of(&first), zip_of(&second)]);
}

#[test]
fn a_result_that_cannot_be_printed_exits_1() {
    let host = Host::up();
    let mut verify = Command::new(e2e::binary("smoke"));
    verify.arg("verify").arg(&host.save);
    for mut command in [host.backup(&[]), verify] {
        let done = command.stdout(fs::File::create("/dev/full").unwrap()).output().unwrap();
        assert_eq!(done.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&done.stderr).contains("cannot write to standard output"));
    }
}

#[test]
fn a_copy_that_a_save_ran_into_is_made_again() {
    let host = Host::up();
    let (save, whole) = (host.save.clone(), fs::read(&host.save).unwrap());
    let mut copies = 0;
    let daemon = host.watched(move |request| {
        if request.contains("/Saves/. ") {
            copies += 1;
            if copies == 1 {
                fs::write(&save, &whole[..100]).unwrap();
            }
        } else if request.contains("/.smapi/. ") && copies == 1 {
            fs::write(&save, [&whole[..], b"\n"].concat()).unwrap();
        }
    });
    let printed = exits(host.backup(&[]).env("DOCKER_HOST", daemon), 0);
    assert_eq!(host.stored(), [zip_of(&printed)]);
}

#[test]
fn nothing_is_copied_while_the_games_temporary_file_is_there() {
    let host = Host::up();
    let temporary = PathBuf::from(format!("{}_STARDEWVALLEYSAVETMP", host.save.display()));
    fs::write(&temporary, "<SaveGame><pla").unwrap();
    let (mut looks, (sender, was_saving)) = (0, mpsc::channel());
    let daemon = host.watched(move |request| {
        looks += usize::from(request.contains("gameloader.json"));
        if looks == 2 {
            fs::remove_file(&temporary).ok();
        }
        if request.contains("/Saves/. ") {
            sender.send(temporary.exists()).unwrap();
        }
    });
    exits(host.backup(&[]).env("DOCKER_HOST", daemon), 0);
    assert_eq!(was_saving.try_iter().collect::<Vec<_>>(), [false]);
}

#[test]
fn ctrl_c_or_a_kill_in_the_middle_leaves_no_half_backup() {
    let host = Host::up();
    let ((arrive, arrived), (release, released)) = (mpsc::channel(), mpsc::channel());
    let daemon = host.watched(move |request| {
        if request.contains("/.smapi/. ") {
            arrive.send(()).unwrap();
            released.recv().unwrap_or(());
        }
    });
    for (signal, code, left) in [(Signal::SIGINT, Some(130), 0), (Signal::SIGKILL, None, 1)] {
        let mut run = Spawned::new(host.backup(&[]).env("DOCKER_HOST", &daemon));
        arrived.recv_timeout(e2e::PATIENCE).unwrap();
        run.signal(signal);
        assert_eq!(run.child.wait().unwrap().code(), code);
        release.send(()).unwrap();
        assert_eq!(host.stored().len(), left);
        assert!(host.stored().iter().all(|it| it.to_str().unwrap().contains("-unfinished-")));
    }
    let zip = zip_of(&exits(&mut host.backup(&[]), 0));
    assert_eq!(host.stored(), [zip]);
}

#[test]
fn a_dropped_connection_or_a_disk_that_takes_no_more_leaves_nothing() {
    let host = Host::up();
    let mut over_ssh = backup(host.stack.folder(), &ssh_flags(&host.stack));
    for (switch, value) in [("docker-drop", "/archive"), ("ssh-cut", "after:5"), ("ssh-cut", "on")]
    {
        host.stack.ctl(&["set", switch, value]);
        exits(&mut over_ssh, 2);
        host.stack.ctl(&["set", switch, "off"]);
    }
    let plain = host.backup(&[]);
    let mut limited = Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$@\"", "sh"]);
    limited.arg(plain.get_program()).args(plain.get_args()).current_dir(host.stack.folder());
    limited.envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let printed = exits(&mut limited, 1);
    assert!(printed["errors"][0].to_string().contains("cannot be written"), "{printed}");
    assert_eq!(host.stored(), [] as [PathBuf; 0]);
}

#[test]
fn the_backup_check_knows_of_a_copy_for_as_long_as_it_is_there() {
    let Some(_) = tool("ssh") else { return };
    let host = Host::up();
    let check = || Report::of(&mut smoke(host.stack.folder(), &ssh_flags(&host.stack)));
    let zip = zip_of(&exits(&mut host.backup(&[]), 0));
    check().has("backup", "pass", "smoke backup has a verified copy of this very save");
    fs::write(zip, "").unwrap();
    check().has("backup", "warn", "is gone, or has changed");
}

#[test]
fn wrong_usage_is_refused_before_anything_is_made() {
    let folder = tempfile::tempdir().unwrap();
    for flags in [&["--target", "http://127.0.0.1:1"][..], &["--target", "docker", "--keep", "0"]] {
        assert_eq!(backup(folder.path(), flags).output().unwrap().status.code(), Some(64));
    }
    assert!(!folder.path().join("backups").exists());
}
