//! Times `smoke run` through a real `sshd` and the real Docker engine, against our images, beside
//! `ssh HOST docker ps`.

use e2e::far_away::far_away;
use e2e::real_host::{Deployment, Sshd};
use e2e::{command, wait_until};
use std::process::Command;
use std::time::{Duration, Instant};

const RUNS: usize = 7;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let sshd = Sshd::start_with(folder.path(), "MaxSessions 1\n").expect("sshd is installed");
    let [near, far] = [0, 100].map(|it| far_away(sshd.port, Duration::from_millis(it)));
    let lists_containers = || {
        let mut ssh = Command::new("ssh");
        ssh.current_dir(&folder).args(["-i", "user", "-p", &far.to_string()]);
        ssh.args(["-o", "IdentitiesOnly=yes", "-o", "UserKnownHostsFile=known_hosts"]);
        ssh.args(["127.0.0.1", "docker", "ps"]).output().unwrap().status.success()
    };
    for (name, ports) in [("published", "-p 127.0.0.1::8080"), ("not published", "")] {
        let deployment = Deployment::start(ports);
        let passes = |port| {
            let mut smoke = command("smoke");
            smoke.current_dir(&folder).args(["run", "--deployment", &deployment.0]);
            smoke.args(sshd.flags(port)).ok().is_ok()
        };
        wait_until("the farm has loaded", || passes(sshd.port));
        let round = |_| [time(|| passes(near)), time(|| passes(far)), time(lists_containers)];
        let rounds: [_; RUNS] = std::array::from_fn(round);
        println!("API {name}");
        show("smoke run, loopback", rounds.map(|[near, _, _]| near), "s");
        show("smoke run, 100 ms round trip", rounds.map(|[_, far, _]| far), "s");
        show("ssh HOST docker ps, 100 ms round trip", rounds.map(|[_, _, ps]| ps), "s");
        show("smoke run against it, paired by round", rounds.map(|[_, far, ps]| far / ps), "x");
    }
}

fn time(succeeds: impl Fn() -> bool) -> f32 {
    let started = Instant::now();
    assert!(succeeds());
    started.elapsed().as_secs_f32()
}

fn show(what: &str, mut values: [f32; RUNS], unit: &str) {
    values.sort_by(f32::total_cmp);
    let (least, median, most) = (values[0], values[RUNS / 2], values[RUNS - 1]);
    println!("  {what}: {median:.2} {unit} ({least:.2} to {most:.2})");
}
