use super::{SERVER, SIDECAR, Ssh, host_calls, inspect, stack_with_docker};
use e2e::{Docker, Spawned, Stack, wait_until};
use predicates::str::contains;
use std::{
    fs,
    io::{Read, Write},
    net::TcpListener,
    os::unix::net::UnixStream,
};

#[test]
fn the_table_of_docker_calls_passes_on_the_local_socket() {
    let stack = Stack::up(&[]);
    let Some(docker) = Docker::at(&stack.at.docker) else { return };
    docker.check_calls(SERVER, SIDECAR);
}

#[test]
fn the_table_of_docker_calls_passes_over_ssh() {
    let stack = Stack::up(&[]);
    let Some(docker) = Ssh::new(&stack).and_then(|ssh| ssh.docker(&stack)) else { return };
    docker.check_calls(SERVER, SIDECAR);
}

#[test]
fn followed_logs_and_events_arrive_as_they_happen() {
    let stack = Stack::sample(&[]);
    let Some(docker) = Ssh::new(&stack).and_then(|ssh| ssh.docker(&stack)) else { return };
    let follow = |name: &str, arguments: &[&str]| {
        let path = stack.folder().join(name);
        let follower =
            Spawned::new(docker.command(arguments).stdout(fs::File::create(&path).unwrap()));
        (follower, move || fs::read_to_string(&path).unwrap())
    };
    let (mut logs, logged) = follow("logs", &["logs", "-f", "--tail", "0", SERVER]);
    let (_events, events) = follow("events", &["events", "--format", "{{.Action}}"]);
    wait_until("both follow", || {
        ["GET /events 200", "/logs 200"]
            .iter()
            .all(|call| host_calls(&stack).concat().contains(call))
    });
    stack.ctl(&["console", "info"]);
    wait_until("the answer is logged", || logged().contains("--- Server Info ---"));
    assert!(!logged().contains("Starting SMAPI"));
    docker.run(&["restart", SERVER]).success();
    assert!(logs.wait().success());
    wait_until("the restart is told", || events() == "kill\ndie\nstop\nstart\nrestart\n");
}

#[test]
fn the_containers_look_like_the_compose_project() {
    let flags = [
        "--clients",
        "2",
        "--env",
        "API_KEY=sesame-key",
        "--env",
        "STEAM_REFRESH_TOKEN=a-real-token",
    ];
    let Some((stack, docker)) = stack_with_docker(&flags) else { return };
    assert_eq!(
        docker.text(&["ps", "--format", "{{.Names}} {{.Image}}"]),
        "sdvd-test-client-1 sdvd/test-client:local\nsdvd-test-client-0 sdvd/test-client:local\n\
         sdvd-server sdvd/server:local\nsdvd-steam-auth sdvd/steam-service:local"
    );
    let variables = inspect(&docker, SERVER, "{{.Config.Env}}");
    for variable in ["API_PORT=8080", "API_KEY=sesame-key", "SDVD_GIT_SHA=b0c7598"] {
        assert!(variables.contains(variable), "{variables}");
    }
    assert!(!docker.text(&["inspect", SIDECAR, SERVER]).contains("a-real-token"));
    let published = docker.text(&["port", SERVER, "8080"]);
    assert_eq!(published.replace("0.0.0.0", "http://127.0.0.1"), stack.at.server);
    assert_eq!(docker.text(&["port", SIDECAR]), "");
    let template =
        "{{.Architecture}} {{index .Config.Labels \"org.opencontainers.image.revision\"}}";
    assert_eq!(
        docker.text(&["image", "inspect", "-f", template, "sdvd/server:local"]),
        "amd64 b0c7598"
    );
    assert_eq!(docker.text(&["images", "-q", "sdvd/*"]).lines().count(), 3);
    docker.run(&["volume", "inspect", "junimoserver_saves"]).success();
    docker.run(&["network", "inspect", "junimoserver_default"]).success();
    // A client has no terminal, so its output comes in frames.
    assert!(docker.text(&["logs", "sdvd-test-client-0"]).contains("Test API available"));

    let curl = ["exec", "-i", SERVER, "curl", "-fsS", "-H", "@-", "http://localhost:8080/status"];
    docker
        .feed(&curl, "Authorization: Bearer sesame-key\n")
        .success()
        .stdout(contains("serverVersion"));
    docker.feed(&curl, "Authorization: Bearer wrong-key\n").code(22);
    assert!(!host_calls(&stack).concat().contains("-key"));
}

#[test]
fn health_follows_the_api_port_and_the_clock() {
    let Some((stack, docker)) = stack_with_docker(&["--set", "boot=downloading"]) else { return };
    let health = || inspect(&docker, SERVER, "{{.State.Health.Status}}");
    assert_eq!(health(), "starting");
    docker.run(&["exec", SERVER, "test", "-p", "/tmp/smapi-input"]).code(1);
    stack.advance("3m");
    assert_eq!(health(), "unhealthy");
    stack.ctl(&["boot", "ready"]);
    stack.ctl(&["freeze", "on"]);
    stack.advance("10s");
    assert_eq!(health(), "healthy");
}

#[test]
fn a_saves_folder_is_copied_out_with_its_dates() {
    let Some((stack, docker)) = stack_with_docker(&[]) else { return };
    let (saves, copy) = ("/config/xdg/config/StardewValley/Saves", stack.folder().join("backup"));
    let name = docker.text(&["exec", SERVER, "ls", saves]);
    docker.run(&["cp", &format!("{SERVER}:{saves}"), copy.to_str().unwrap()]).success();
    let save = copy.join(&name).join(&name);
    let inside = docker.text(&["exec", SERVER, "cat", &format!("{saves}/{name}/{name}")]);
    assert_eq!(fs::read_to_string(&save).unwrap().trim(), inside);

    stack.advance("2h");
    docker.run(&["exec", SERVER, "sh", "-c", "echo later > /tmp/note"]).success();
    docker.run(&["cp", &format!("{SERVER}:/tmp/note"), copy.to_str().unwrap()]).success();
    let [saved, noted] =
        [save, copy.join("note")].map(|file| file.metadata().unwrap().modified().unwrap());
    assert_eq!(noted.duration_since(saved).unwrap().as_secs(), 7200);
}

#[test]
fn a_folders_contents_come_under_dot_slash_whatever_their_names() {
    let Some((stack, docker)) = stack_with_docker(&["--state-dir", "volumes"]) else { return };
    let (folder, long) = (stack.folder().join("volumes/saves/notes"), "я".repeat(80));
    fs::create_dir(&folder).unwrap();
    for name in ["a", &long] {
        fs::write(folder.join(name), "text").unwrap();
    }
    let notes = format!("{SERVER}:/config/xdg/config/StardewValley/notes/.");
    let tar = docker.run(&["cp", &notes, "-"]).success().get_output().stdout.clone();
    let names: Vec<_> = (tar::Archive::new(&tar[..]).entries().unwrap())
        .map(|entry| String::from_utf8(entry.unwrap().path_bytes().into_owned()).unwrap())
        .collect();
    assert_eq!(names, ["./", "./a", &format!("./{long}")]);

    let copy = stack.folder().join("copy");
    docker.run(&["cp", &notes, copy.to_str().unwrap()]).success();
    assert_eq!(fs::read_to_string(copy.join(long)).unwrap(), "text");
}

#[test]
fn curl_reaches_nothing_outside_the_project() {
    let Some((stack, docker)) = stack_with_docker(&[]) else { return };
    let bystander = TcpListener::bind("127.0.0.1:0").unwrap();
    let curl = |url: &str| docker.run(&["exec", SERVER, "curl", "-sS", url]).stdout("");
    curl(&stack.at.control).code(7);
    curl(&format!("http://{}", bystander.local_addr().unwrap())).code(7);
    curl("http://discord-bot/").code(6);
    bystander.set_nonblocking(true).unwrap();
    assert!(bystander.accept().is_err());

    stack.ctl(&["set", "sleep", "on", "--only", "steam"]);
    docker.run(&["exec", SERVER, "curl", "-m", "0.05", "http://steam-auth:3001/health"]).code(28);
}

#[test]
fn what_docker_does_not_model_says_so() {
    let Some((stack, docker)) = stack_with_docker(&[]) else { return };
    let file = stack.folder().join("written");
    let on_the_real_machine = format!("echo x > {}", file.display());
    docker.run(&["exec", SERVER, "sh", "-c", &on_the_real_machine]);
    assert!(!file.exists());
    for call in [
        &["pause", SERVER][..],
        &["pull", "nginx"],
        &["run", "--rm", "nginx"],
        &["run", "--rm", "busybox", "tmux"],
        &["run", "--rm", "-i", "busybox", "cat"],
        &["run", "--rm", "-w", "/tmp", "busybox", "ls"],
        &["run", "--restart", "always", "busybox", "true"],
        &["run", "--rm", "-v", "junimoserver_saves:/saves", "alpine", "ls", "/saves"],
        &["exec", SERVER, "sh", "-c", "if false; then\n echo never\nfi || true"],
        &["run", "-d", "sdvd/server"],
        &["run", "sdvd/steam-service", "setup"],
        &["exec", SERVER, "tmux"],
        &["exec", SERVER, "sh", "-c", "echo $(date)"],
        &["exec", SERVER, "sh", "-c", "date; tmux"],
        &["exec", SERVER, "tail", "-f", "/tmp/server-output.log"],
        &["exec", SERVER, "sh", "-c", "echo > /tmp/server-output.log"],
        &["exec", "-e", "AGAIN=sh -c \"$AGAIN\"", SERVER, "sh", "-c", "sh -c \"$AGAIN\""],
    ] {
        docker.run(call).failure().stderr(contains("not modelled by fake-host"));
    }
    assert!(host_calls(&stack).contains(&"POST /containers/sdvd-server/pause 501".into()));
}

#[test]
fn a_toolbox_runs_one_command_and_ends() {
    let Some((stack, docker)) = stack_with_docker(&[]) else { return };
    let containers = || docker.text(&["ps", "-aq"]);
    let before = containers();
    let bind = format!("{}:/bound", stack.folder().display());
    let script = "ls /tmp; touch /tmp/a /bound/a; printf $WORD; echo complaint >&2; exit 3";
    for image in ["busybox:1.36", "busybox:1.36", "docker.io/library/alpine"] {
        let run = ["run", "--rm", "-e", "WORD=said", "-v", &bind, image, "sh", "-c", script];
        docker.run(&run).code(3).stdout("said").stderr("complaint\n");
    }
    assert_eq!(containers(), before);
    assert!(!stack.folder().join("a").exists());

    docker.run(&["run", "--name", "kept", "--entrypoint", "echo", "alpine", "a"]).stdout("a\n");
    docker.run(&["start", "-a", "kept"]).success().stdout("a\n");
    docker.run(&["logs", "kept"]).stdout("a\na\n");
    docker.run(&["logs", "--tail", "1", "kept"]).stdout("a\n");
    let shown = "{{.State.Status}} {{.Config.Entrypoint}} {{.Config.Cmd}}";
    assert_eq!(inspect(&docker, "kept", shown), "exited [echo] [a]");

    docker.run(&["run", "-d", "--name", "slow", "alpine", "sleep", "600"]).success();
    docker.run(&["kill", "slow"]).success();
    assert_eq!(docker.text(&["wait", "slow"]), "137");
}

#[test]
fn scripts_give_what_sh_gives() {
    let Some((_stack, docker)) = stack_with_docker(&[]) else { return };
    for script in [
        r"printf '%s=%s\n' a b c; echo -n x; echo '' y",
        r"printf '1\n2\n3\n4' | tail -n 3 | head -2; printf abc | tail -c 2; printf 'a\nb\n' | tail -n +2",
        r"printf 'ab\na|b\nAB\n' | grep -c 'a|b'; printf 'ab\nb\nAB\n' | grep -iv 'x\|a'; echo a1 | grep -Eo '[0-9]+'",
        "echo a | grep -q b; echo $?; [ ! -f /tmp/junimo-nothing ] && test -d /tmp && echo both",
        "echo ${JUNIMO_NOTHING:-else} \"$1\"; echo hidden > /dev/null 2>&1; echo shown 2>&1 >&2 # note",
        "set -e; false || echo caught; false && echo no; { echo in; false; }; echo never",
    ] {
        let arguments = ["-c", script, "name", "first one"];
        let real = std::process::Command::new("sh").args(arguments).output().unwrap();
        docker
            .run(&[&["exec", SERVER, "sh"], &arguments[..]].concat())
            .code(real.status.code().unwrap())
            .stdout(String::from_utf8(real.stdout).unwrap());
    }
}

#[test]
fn the_daemon_refuses_what_docker_refuses() {
    let stack = Stack::sample(&[]);
    let ask = |line: &str, body: &str| {
        let mut stream =
            UnixStream::connect(stack.at.docker.trim_start_matches("unix://")).unwrap();
        stream.set_read_timeout(Some(e2e::PATIENCE)).unwrap();
        let request = format!("{line} HTTP/1.0\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        stream.write_all(request.as_bytes()).ok();
        let mut status_line = [0; 12];
        stream.read_exact(&mut status_line).unwrap();
        String::from_utf8_lossy(&status_line[9..]).into_owned()
    };
    let (exec, huge) = ("POST /containers/sdvd-server/exec", " ".repeat(2 << 20));
    for (line, body, status) in [
        ("GET /v1.41/_ping", "", "200"),
        ("GET /v1.99/_ping", "", "400"),
        ("GET /v1.5/_ping", "", "400"),
        ("GET /containers/json?filters=x", "", "400"),
        ("GET /containers//json", "", "404"),
        ("GET /containers/sdvd-server/logs", "", "400"),
        ("GET /containers/sdvd-server/logs?stdout=1&since=x", "", "400"),
        ("GET /containers/sdvd-server/archive", "", "400"),
        ("HEAD /containers/sdvd-server/archive?path=/data/../tmp/smapi-input", "", "200"),
        ("GET /containers/sdvd-server/archive?path=/", "", "200"),
        ("POST /containers/sdvd-server/start", "", "304"),
        ("POST /exec/none/start", "{}", "404"),
        (exec, "{}", "400"),
        (exec, "{\"Cmd\":", "400"),
        (exec, &huge, "400"),
    ] {
        assert_eq!(ask(line, body), status, "{line}");
    }
}
