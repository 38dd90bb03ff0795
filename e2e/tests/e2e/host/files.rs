//! Changes to a container's files, by `docker cp` and by commands.

use super::{SERVER, Ssh, host_calls, stack_with_docker};
use e2e::Stack;
use predicates::{boolean::PredicateBooleanExt, str::contains};
use serde_json::Value;
use std::{
    fs,
    io::{Read, Write},
    os::unix::net::UnixStream,
    process::Command,
};

const DATA: &str = "/config/xdg/config/StardewValley";

#[test]
fn a_restored_save_and_written_settings_are_what_the_server_boots_on() {
    let Some((stack, docker)) = stack_with_docker(&[]) else { return };
    let local = |name: &str| stack.folder().join(name).to_str().unwrap().to_owned();
    let day = || stack.get("/status")["day"].clone();
    let (before, saves) = (day(), format!("{DATA}/Saves"));
    docker.run(&["cp", &format!("{SERVER}:{saves}"), &local("Saves")]).success();
    let name = docker.text(&["exec", SERVER, "ls", &saves]);

    // Without the fake's marks, a save is played as a real one.
    for is_real in [false, true] {
        if is_real {
            let file = local(&format!("Saves/{name}/{name}"));
            let text = fs::read_to_string(&file).unwrap();
            fs::write(file, text.replace("fake-junimo:", "").replace("fakejunimo", "other"))
                .unwrap();
            docker.run(&["cp", &local("Saves"), &format!("{SERVER}:{DATA}")]).success();
            docker.run(&["restart", SERVER]).success();
        }
        stack.ctl(&["clock", "next-day"]);
        docker.run(&["restart", SERVER]).success();
        assert_ne!(day(), before);
        docker.run(&["exec", SERVER, "rm", "-rf", &format!("{saves}/{name}")]).success();
        docker.run(&["stop", SERVER]).success();
        docker.run(&["cp", &local("Saves/."), &format!("{SERVER}:{saves}")]).success();
        docker.run(&["start", SERVER]).success();
        assert_eq!(day(), before, "is_real: {is_real}");
    }

    let max_players = || {
        docker.run(&["restart", SERVER]).success();
        stack.get("/settings")["server"]["maxPlayers"].clone()
    };
    fs::write(local("new.json"), "\u{feff}{\r\n\"Server\": {\"MaxPlayers\": 5}}\r\n").unwrap();
    let settings = "/data/settings/server-settings.json";
    docker.run(&["cp", &local("new.json"), &format!("{SERVER}:{settings}")]).success();
    assert_eq!(max_players(), 5);
    let write = ["exec", "-i", SERVER, "sh", "-c", &format!("cat > {settings}")];
    docker.feed(&write, r#"{"Server": {"MaxPlayers": 6}}"#).success();
    assert_eq!(max_players(), 6);
    assert!(host_calls(&stack).contains(&format!("WRITE {settings} 200")));
}

#[test]
fn the_mods_manifest_has_the_version_that_the_server_reports() {
    for flags in
        [&[][..], &["--build", "1.5.0-preview.127_1.6.15"], &["--set", "mod-version=1.2.3"]]
    {
        let Some((stack, docker)) = stack_with_docker(flags) else { return };
        let read = ["exec", SERVER, "cat", "/data/Mods/JunimoServer/manifest.json"];
        let manifest: Value = serde_json::from_str(&docker.text(&read)).unwrap();
        assert_eq!(manifest["UniqueID"], "JunimoHost.Server");
        assert_eq!(manifest["Version"], stack.get("/status")["serverVersion"]);
        assert_eq!(docker.text(&["exec", SERVER, "ls", "/data/Mods"]), "JunimoServer");
        stack.ctl(&["set", "mods-mount", "on"]);
        docker.run(&read).code(1).stderr(contains("No such file"));
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs GNU's coreutils")]
fn file_commands_give_what_coreutils_give() {
    let script = r"
        mkdir a; mkdir a; mkdir -p a a/b/c; mkdir x/y; mkdir; ls a/b
        printf 'one two\n  three\n\nfour' > a/f; printf '' > a/empty; echo 12345678901234567890 > g
        mkdir a/f; mkdir -p a/f; mkdir a/f/z; mkdir -p a/f/z/y
        touch; touch new a/f a x/y a/f/z ''; echo $?; wc new; rm new
        wc a/f; wc -l a/f; wc -c a/f g a/empty; wc -w -l a/f; wc --bytes g; wc -l none g; wc a
        cat a/f | wc; cat a/f | wc -l; cat g | wc -c - g; wc none; echo $?
        stat -c '%n %s %F 100%%' a/f a/empty; stat --format=%F a; stat -c %s none a/f/z; stat
        stat -c '%a %A' g a
        rm; rm -f; rm none; echo $?; rm -f none; echo $?; rm a; rm a/f/z; rm -r .; rm -r a/b/..
        rm a/f a/empty none; echo $?; ls a; rm -R a/b/c; ls a; ls a/b; rm -rf a g; ls; mkdir g; ls";
    for flags in [&[][..], &["--state-dir", "volumes"]] {
        let Some((stack, docker)) = stack_with_docker(flags) else { return };
        let (here, there) = (stack.folder().join("real"), format!("{DATA}/work"));
        fs::create_dir(&here).unwrap();
        docker.run(&["exec", SERVER, "mkdir", &there]).success();
        let mut real = Command::new("sh");
        real.args(["-c", &format!("umask 022; {script}")]).env("LC_ALL", "C").current_dir(here);
        let real = real.output().unwrap();
        // Its builds differ in this word.
        let complaints =
            String::from_utf8(real.stderr).unwrap().replace("cannot stat ", "cannot statx ");
        docker
            .run(&["exec", "-w", &there, SERVER, "sh", "-c", script])
            .stdout(String::from_utf8(real.stdout).unwrap())
            .stderr(complaints);
    }
}

#[test]
fn what_the_user_put_in_the_state_folder_is_never_lost() {
    let Some((stack, docker)) = stack_with_docker(&["--state-dir", "volumes"]) else { return };
    let (volume, outside) = (stack.folder().join("volumes/saves"), stack.folder().join("outside"));
    fs::create_dir(&outside).unwrap();
    for file in [volume.join("a"), volume.join("b"), outside.join("c")] {
        fs::write(file, "mine").unwrap();
    }
    std::os::unix::fs::symlink(&outside, volume.join("link")).unwrap();
    let run = |script| docker.run(&["exec", "-w", DATA, SERVER, "sh", "-c", script]);
    run("echo new > a; rm b; ls").success().stdout(contains("set-aside").not());
    for script in
        ["rm link/c", "echo new > link/c", "rm -r link", "rm -r set-aside", "rm .fake-junimo"]
    {
        run(script).failure().stderr(contains("not modelled"));
    }
    run(&format!("rm -rf {DATA}")).code(1).stderr(contains("Device or resource busy"));
    for kept in [volume.join("set-aside/1/a"), volume.join("set-aside/2/b"), outside.join("c")] {
        assert_eq!(fs::read_to_string(kept).unwrap(), "mine");
    }
    assert!(volume.join(".fake-junimo").exists() && !volume.join("Saves").exists());
}

#[test]
fn a_large_copy_goes_in_and_an_unmodelled_upload_gets_its_answer_over_ssh() {
    let stack = Stack::sample(&[]);
    let Some(docker) = Ssh::new(&stack).and_then(|ssh| ssh.docker(&stack)) else { return };
    let file = stack.folder().join("large");
    fs::write(&file, vec![b'x'; 3 << 20]).unwrap();
    docker.run(&["cp", file.to_str().unwrap(), &format!("{SERVER}:/tmp")]).success();
    assert_eq!(docker.text(&["exec", SERVER, "stat", "-c", "%s", "/tmp/large"]), "3145728");
    docker.run(&["load", "-i", file.to_str().unwrap()]).failure().stderr(contains("not modelled"));
}

#[test]
fn a_caller_that_sends_all_before_it_reads_gets_its_refusal() {
    let stack = Stack::sample(&[]);
    let piece = vec![0; 1 << 20];
    for (line, claimed, answer) in [
        ("POST /build", 8, "501"),
        ("PUT /containers/nobody/archive?path=/tmp", 8, "404"),
        ("PUT /containers/sdvd-server/archive?path=/tmp", 257, "413"),
    ] {
        let mut stream =
            UnixStream::connect(stack.at.docker.trim_start_matches("unix://")).unwrap();
        stream.set_read_timeout(Some(e2e::PATIENCE)).unwrap();
        write!(
            stream,
            "{line} HTTP/1.1\r\nHost: docker\r\nContent-Length: {}\r\n\r\n",
            claimed << 20
        )
        .unwrap();
        (0..8).for_each(|_| stream.write_all(&piece).unwrap());
        let mut status_line = [0; 12];
        stream.read_exact(&mut status_line).unwrap();
        assert_eq!(&status_line[9..], answer.as_bytes(), "{line}");
    }
}
