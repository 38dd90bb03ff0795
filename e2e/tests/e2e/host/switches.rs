use super::{SERVER, SIDECAR, inspect, stack_with_docker};
use e2e::{Docker, Stack, http};
use predicates::str::contains;

const STATE: &str = "{{.State.Status}} {{.State.ExitCode}} {{.State.OOMKilled}} {{.RestartCount}}";
const WELL: &str = "running 0 false 0";

fn answers(url: &str) -> bool {
    http::try_request("GET", &format!("{url}/health"), &[], "").is_ok()
}

/// Flips a switch, lets `check` look, flips it back, and wants everything as it was.
fn while_set(stack: &Stack, docker: &Docker, name: &str, value: &str, check: impl FnOnce()) {
    let view = || {
        let template = "{{.State.Status}} {{.RestartCount}} {{json .Config}} {{json .HostConfig}} {{json .Mounts}}";
        docker.text(&["inspect", "-f", template, SERVER, SIDECAR])
    };
    let (before, default) = (view(), stack.ctl(&["state"])["switches"][name].clone());
    stack.ctl(&["set", name, value]);
    check();
    stack.ctl(&["set", name, default.as_str().unwrap()]);
    assert_eq!(view(), before, "after {name} {value}");
    assert!(answers(&stack.at.server), "after {name} {value}");
}

#[test]
fn each_restart_loop_shows_its_last_line() {
    let Some((stack, docker)) = stack_with_docker(&[]) else { return };
    for (name, value, container, code, line) in [
        ("restart-loop", "on", SERVER, 1, "Process terminated."),
        ("restart-loop", "steam", SIDECAR, 1, "Process terminated."),
        ("restart-loop", "empty-mods", SERVER, 1, "cp: cannot stat '/data/game/Mods/*'"),
        ("restart-loop", "init-script", SERVER, 127, "DockerApp: not found"),
        ("restart-loop", "say:Bus error", SERVER, 1, "Bus error"),
        ("old-image", "on", SERVER, 1, "Steam credentials are required"),
        ("host-network", "on", SERVER, 1, "not ready after 10000 msec"),
        ("architecture", "arm64", SERVER, 255, "exec format error"),
    ] {
        while_set(&stack, &docker, name, value, || {
            stack.advance("1s");
            // Docker has waited 0.1, 0.2 and 0.4 s.
            assert_eq!(inspect(&docker, container, STATE), format!("restarting {code} false 4"));
            // The supervisor has the last two lines.
            docker.run(&["logs", "--tail", "4", container]).stdout(contains(line));
            assert!(!answers(if container == SERVER { &stack.at.server } else { &stack.at.steam }));
        });
    }
}

#[test]
fn each_mistake_in_the_set_up_shows_in_docker() {
    let Some((stack, docker)) = stack_with_docker(&[]) else { return };
    let of = |container, template| vec!["inspect", "-f", template, container];
    let (image, mounts) = ("{{.Config.Image}}", "{{range .Mounts}}{{.Destination}} {{end}}");
    for (name, value, call, shown) in [
        ("old-image", "on", of(SERVER, image), "sdvd/server:latest"),
        ("image-tag", "1.5.0-preview.125", of(SERVER, image), "sdvd/server:1.5.0-preview.125"),
        (
            "sidecar-tag",
            "1.5.0-preview.121",
            vec!["inspect", "-f", image, SERVER, SIDECAR],
            "local\nsdvd/steam-service:1.5.0-preview.121",
        ),
        ("mods-mount", "old-mod", of(SERVER, mounts), "/data/Mods/JunimoServer"),
        (
            "host-network",
            "on",
            of(SERVER, "{{.HostConfig.NetworkMode}} {{len .HostConfig.PortBindings}}"),
            "host 0",
        ),
        ("architecture", "arm64", vec!["info", "-f", "{{.Architecture}}"], "aarch64"),
        ("saves-volume", "none", of(SERVER, mounts), "/data/game /data/settings"),
        ("saves-volume", "anonymous", of(SERVER, "{{len (index .Mounts 1).Name}}"), "64"),
        ("memory", "1600M", vec!["info", "-f", "{{.MemTotal}}"], "1677721600"),
        (
            "disk-free",
            "300M",
            vec!["exec", SERVER, "df", "-h", "/data/game"],
            "300M     100% /data/game",
        ),
        (
            "disk-full",
            "on",
            vec!["exec", SERVER, "df", "-Pk", "/data/game"],
            " 0     100% /data/game",
        ),
    ] {
        assert!(!docker.text(&call).contains(shown), "before {name} {value}");
        while_set(&stack, &docker, name, value, || drop(docker.run(&call).stdout(contains(shown))));
    }
}

#[test]
fn a_container_killed_for_memory_exits_with_137() {
    let Some((stack, docker)) = stack_with_docker(&[]) else { return };
    for (value, container) in [("on", SERVER), ("steam", SIDECAR)] {
        while_set(&stack, &docker, "oom", value, || {
            assert_eq!(inspect(&docker, container, STATE), "restarting 137 true 1");
            docker.run(&["exec", container, "date"]).failure().stderr(contains("is restarting"));
        });
    }
    stack.ctl(&["set", "oom", "once"]);
    assert_eq!(inspect(&docker, SERVER, STATE), "restarting 137 true 1");
    stack.advance("1s");
    assert_eq!(inspect(&docker, SERVER, STATE), "running 0 false 1");
}

#[test]
fn a_wrong_api_mapping_is_dead_outside_and_healthy_inside() {
    let Some((stack, docker)) = stack_with_docker(&[]) else { return };
    for (value, inside, published) in
        [("9090", "9090", true), ("dead", "8080", false), ("unpublished", "8080", false)]
    {
        while_set(&stack, &docker, "api-port", value, || {
            assert!(!answers(&stack.at.server));
            assert_eq!(docker.text(&["port", SERVER]).contains("8080/tcp"), published);
            let script =
                "curl -fsS http://127.0.0.1:$API_PORT/health > /dev/null && echo $API_PORT";
            assert_eq!(docker.text(&["exec", SERVER, "sh", "-c", script]), inside);
            assert_eq!(inspect(&docker, SERVER, "{{.State.Health.Status}}"), "healthy");
        });
    }
}

#[test]
fn a_tcp_only_game_port_lets_nobody_join() {
    let Some((stack, docker)) = stack_with_docker(&[]) else { return };
    let is_hung_up_on = || {
        let mut link = std::net::TcpStream::connect(&stack.at.game).unwrap();
        // The server has taken the connection by the time that it answers a later request.
        assert!(answers(&stack.at.server));
        stack.advance("1ms");
        link.set_nonblocking(true).unwrap();
        matches!(std::io::Read::read(&mut link, &mut [0]), Ok(0))
    };
    let is_found = || {
        let socket = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.send_to(b"\x88\0\0\0\0", &stack.at.game).unwrap();
        stack.advance("1ms");
        socket.set_nonblocking(true).unwrap();
        socket.recv(&mut [0; 64]).is_ok()
    };
    while_set(&stack, &docker, "game-port", "tcp", || {
        docker.run(&["port", SERVER]).stdout(contains("24642/tcp"));
        assert!(is_hung_up_on() && !is_found());
    });
    while_set(&stack, &docker, "game-port", "unpublished", || assert!(!is_found()));
    assert!(!is_hung_up_on() && is_found());
}

#[test]
fn a_mount_over_the_mods_leaves_a_port_with_nothing_behind_it() {
    let Some((stack, docker)) = stack_with_docker(&[]) else { return };
    while_set(&stack, &docker, "mods-mount", "on", || {
        assert_eq!(inspect(&docker, SERVER, STATE), WELL);
        assert!(inspect(&docker, SERVER, "{{.HostConfig.Binds}}").contains(":/data/Mods:"));
        let answer = http::Pending::send(&stack.at.server, "GET /health").finish();
        assert_eq!(answer.unwrap_or_default(), "");
        docker.run(&["exec", SERVER, "curl", "localhost:8080/health"]).code(7);
    });
}

#[test]
fn a_skewed_clock_shows_in_every_time() {
    let Some((stack, docker)) = stack_with_docker(&[]) else { return };
    let date = || docker.text(&["exec", SERVER, "date", "+%s.%N"]).parse::<f64>().unwrap();
    let times =
        || [docker.text(&["info", "-f", "{{.SystemTime}}"]), docker.text(&["logs", "-t", SERVER])];
    let (before, times_before) = (date(), times());
    while_set(&stack, &docker, "clock-skew", "behind:2h", || {
        assert_eq!((before - date()).round(), 7200.0);
        assert!(times().iter().zip(times_before).all(|(now, before)| now[..19] < before[..19]));
    });
    assert_eq!(date(), before);
}

#[test]
fn a_slow_stop_ends_in_a_kill() {
    let Some((stack, docker)) = stack_with_docker(&[]) else { return };
    for (value, code) in [("on", "137"), ("off", "0")] {
        stack.ctl(&["set", "slow-stop", value]);
        docker.run(&["stop", "-t", "0", SERVER]).success();
        assert_eq!(inspect(&docker, SERVER, "{{.State.ExitCode}}"), code);
        docker.run(&["start", SERVER]).success();
    }
}

#[test]
fn a_dropped_call_ends_halfway_through_its_answer() {
    let Some((stack, docker)) = stack_with_docker(&[]) else { return };
    let whole = docker.text(&["logs", SERVER]);
    while_set(&stack, &docker, "docker-drop", "/logs", || {
        let cut = docker.run(&["logs", SERVER]).failure().stderr(contains("unexpected EOF"));
        assert!((1..whole.len()).contains(&cut.get_output().stdout.len()));
        docker.run(&["ps"]).success();
    });
    while_set(&stack, &docker, "docker-drop", "on", || drop(docker.run(&["ps"]).failure()));
}

#[test]
fn a_reset_undoes_every_fault_of_the_host() {
    let Some((stack, docker)) = stack_with_docker(&[]) else { return };
    for (name, value) in
        [("oom", "on"), ("old-image", "on"), ("api-port", "dead"), ("docker", "off")]
    {
        stack.ctl(&["set", name, value]);
    }
    stack.ctl(&["reset"]);
    assert_eq!(inspect(&docker, SERVER, STATE), WELL);
    assert!(answers(&stack.at.server));
}

#[test]
fn docker_logs_has_tags_on_the_server_only_and_keeps_a_cured_fault() {
    let Some((stack, docker)) = stack_with_docker(&[]) else { return };
    while_set(&stack, &docker, "restart-loop", "say:Segmentation fault", || {});
    let log = docker.text(&["logs", SERVER]);
    assert!(log.starts_with("[init        ] container is starting..."), "{log}");
    assert!(
        log.contains("[app         ] Segmentation fault\r\n[supervisor  ] service 'app' exited")
    );
    let copy = docker.text(&["exec", SERVER, "cat", "/tmp/server-output.log"]);
    assert!(copy.contains("\x1b[97m[") && !copy.contains("[app ") && !copy.contains("[supervisor"));
    let sidecar = docker.text(&["logs", "sdvd-steam-auth"]);
    assert!(sidecar.contains("[SteamService]") && !sidecar.contains("[app "), "{sidecar}");
}
