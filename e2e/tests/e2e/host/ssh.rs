use super::{SERVER, Ssh, host_calls};
use e2e::{Docker, PATIENCE, Spawned, Stack, wait_until};
use predicates::str::contains;
use std::{
    io::{Read, Write},
    net::TcpListener,
    os::unix::net::{UnixListener, UnixStream},
    path::PathBuf,
};

const HEALTH: &str = "GET /health HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";

fn address(url: &str) -> &str {
    url.trim_start_matches("http://")
}

/// Adds a forward to the master connection, from a local socket.
fn forward(stack: &Stack, ssh: &Ssh, name: &str, target: &str) -> PathBuf {
    let socket = stack.folder().join(name);
    ssh.run(&["-O", "forward", "-L", &format!("{}:{target}", socket.display())]).success();
    socket
}

fn ask(socket: &PathBuf, request: &str) -> UnixStream {
    let mut stream = UnixStream::connect(socket).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream.write_all(request.as_bytes()).ok();
    stream
}

fn answer(mut stream: UnixStream) -> String {
    let mut answer = String::new();
    stream.read_to_string(&mut answer).ok();
    answer
}

#[test]
fn a_master_connection_forwards_to_the_services_and_to_docker() {
    let stack = Stack::sample(&[]);
    let Some(ssh) = Ssh::new(&stack) else { return };
    let mut master = ssh.master();
    for (name, url) in [("server", &stack.at.server), ("steam", &stack.at.steam)] {
        let socket = forward(&stack, &ssh, name, address(url));
        assert!(answer(ask(&socket, HEALTH)).starts_with("HTTP/1.1 200 OK"));
    }
    let socket = forward(&stack, &ssh, "docker", "/var/run/docker.sock");
    let Some(docker) = Docker::at(&format!("unix://{}", socket.display())) else { return };
    assert!(docker.text(&["ps", "--format", "{{.Names}}"]).contains(SERVER));
    assert_eq!(
        docker.feed(&["exec", "-i", SERVER, "cat"], "through").get_output().stdout,
        b"through"
    );
    ssh.run(&["-O", "exit"]).success();
    master.wait();
    assert_eq!(host_calls(&stack).iter().filter(|call| *call == "SSH login 200").count(), 1);
}

#[test]
fn only_the_stacks_own_key_logs_in() {
    let (stack, other) = (Stack::sample(&[]), Stack::sample(&[]));
    let Some(ssh) = Ssh::with_key(&stack, &other.at.ssh_key) else { return };
    ssh.ping_docker().code(255).stderr(contains("Permission denied (publickey)"));
    assert_eq!(host_calls(&stack), ["SSH login 401"]);
}

#[test]
fn nothing_but_the_stacks_services_is_forwarded() {
    let stack = Stack::sample(&[]);
    let Some(ssh) = Ssh::new(&stack) else { return };
    let bystander = TcpListener::bind("127.0.0.1:0").unwrap();
    for target in [address(&stack.at.control), &bystander.local_addr().unwrap().to_string()] {
        ssh.feed(&["-W", target], HEALTH).code(255).stdout("").stderr(contains("not modelled"));
    }
    let path = stack.folder().join("bystander");
    let local_bystander = UnixListener::bind(&path).unwrap();
    let _master = ssh.master();
    assert_eq!(answer(ask(&forward(&stack, &ssh, "denied", path.to_str().unwrap()), HEALTH)), "");
    bystander.set_nonblocking(true).unwrap();
    local_bystander.set_nonblocking(true).unwrap();
    assert!(bystander.accept().is_err() && local_bystander.accept().is_err());
    assert!(host_calls(&stack).contains(&"SSH direct-streamlocal 403".into()));
}

#[test]
fn no_command_runs_on_the_real_machine() {
    let stack = Stack::sample(&[]);
    let Some(ssh) = Ssh::new(&stack) else { return };
    let file = stack.folder().join("touched");
    ssh.run(&["touch", file.to_str().unwrap()]).code(127).stderr(contains("not modelled"));
    ssh.run(&["-T"]).code(127).stderr(contains("not modelled"));
    assert!(!file.exists());
    ssh.ping_docker().success().stdout(contains("\r\n\r\nOK"));
}

#[test]
fn sshd_off_refuses_new_connections_and_keeps_open_ones() {
    let stack = Stack::sample(&[]);
    let Some(ssh) = Ssh::new(&stack) else { return };
    let master = ssh.master();
    stack.ctl(&["sshd", "off"]);
    ssh.ping_docker().success();
    drop(master);
    ssh.ping_docker().code(255).stderr(contains("Connection refused"));
    stack.ctl(&["sshd", "on"]);
    ssh.ping_docker().success();
}

#[test]
fn a_refused_key_and_a_changed_host_key_stop_only_new_connections() {
    let stack = Stack::sample(&[]);
    let Some(ssh) = Ssh::new(&stack) else { return };
    for (switch, complaint) in [
        ("ssh-key-refused", "Permission denied (publickey)"),
        ("ssh-host-key-changed", "REMOTE HOST IDENTIFICATION HAS CHANGED"),
    ] {
        let master = ssh.master();
        stack.ctl(&["set", switch, "on"]);
        ssh.ping_docker().success();
        drop(master);
        ssh.ping_docker().code(255).stderr(contains(complaint));
        stack.ctl(&["set", switch, "off"]);
        ssh.ping_docker().success();
    }
}

#[test]
fn ssh_cut_ends_open_connections() {
    let stack = Stack::sample(&[]);
    let Some(ssh) = Ssh::new(&stack) else { return };
    let mut master = ssh.master();
    stack.ctl(&["set", "ssh-cut", "on"]);
    assert_eq!(master.wait().code(), Some(255));
    ssh.ping_docker().code(255);

    stack.ctl(&["set", "ssh-cut", "after:1"]);
    let mut master = ssh.master();
    let socket = forward(&stack, &ssh, "server", address(&stack.at.server));
    assert!(answer(ask(&socket, HEALTH)).contains("200 OK"));
    assert_eq!(answer(ask(&socket, HEALTH)), "");
    assert_eq!(master.wait().code(), Some(255));
    stack.ctl(&["set", "ssh-cut", "off"]);
    ssh.ping_docker().success();
}

#[test]
fn a_sleeping_host_stalls_ssh_and_docker_until_it_wakes() {
    let stack = Stack::sample(&[]);
    let Some(ssh) = Ssh::new(&stack) else { return };
    let _master = ssh.master();
    let forwarded = forward(&stack, &ssh, "docker", "/var/run/docker.sock");
    let local = PathBuf::from(stack.at.docker.trim_start_matches("unix://"));
    stack.ctl(&["sleep", "on"]);
    let calls = [forwarded, local].map(|socket| ask(&socket, &HEALTH.replace("/health", "/_ping")));
    let mut login = Spawned::new(&mut ssh.command(&["-Snone", "-N"]));
    ssh.run(&["-Snone", "-oConnectTimeout=1", "-N"]).code(255).stderr(contains("timed out"));
    assert_eq!(host_calls(&stack), ["SSH login 200"]);
    stack.ctl(&["sleep", "off"]);
    assert!(calls.into_iter().all(|call| answer(call).ends_with("OK")));
    let logins = || host_calls(&stack).iter().filter(|call| *call == "SSH login 200").count();
    wait_until("the stalled login goes on", || logins() == 2);
    assert!(login.is_running());
}

#[test]
fn a_daemon_that_is_down_or_denied_says_so_over_ssh() {
    let stack = Stack::sample(&[]);
    let Some((ssh, local)) = Ssh::new(&stack).zip(Docker::at(&stack.at.docker)) else { return };
    stack.ctl(&["set", "docker", "denied"]);
    ssh.ping_docker().code(1).stderr(contains("permission denied"));
    stack.ctl(&["set", "docker", "off"]);
    ssh.ping_docker().code(1).stderr(contains("no such file"));
    local.run(&["ps"]).failure().stderr(contains("daemon"));
    assert_eq!(stack.get("/health")["status"], "ok");
    stack.ctl(&["set", "docker", "on"]);
    ssh.ping_docker().success();
    local.run(&["ps"]).success();
}
