//! Times `smoke run` through a real `sshd` and the real Docker engine, against our images.

use e2e::far_away::far_away;
use e2e::real_host::{Deployment, Sshd};
use e2e::{command, wait_until};
use std::time::{Duration, Instant};

const RUNS: usize = 7;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let sshd = Sshd::start(folder.path()).expect("sshd is installed");
    for (name, ports) in [("published", "-p 127.0.0.1::8080"), ("not published", "")] {
        let deployment = Deployment::start(ports);
        let passes = |port| {
            let mut smoke = command("smoke");
            smoke.current_dir(&folder).args(["run", "--deployment", &deployment.0]);
            smoke.args(sshd.flags(port)).ok().is_ok()
        };
        wait_until("the farm has loaded", || passes(sshd.port));
        let [near, far] = [0, 100].map(|it| far_away(sshd.port, Duration::from_millis(it)));
        let time = |port| {
            let started = Instant::now();
            assert!(passes(port));
            started.elapsed().as_secs_f32()
        };
        let (mut near, mut far): (Vec<_>, Vec<_>) =
            (0..RUNS).map(|_| (time(near), time(far))).unzip();
        for (link, times) in [("loopback", &mut near), ("100 ms round trip", &mut far)] {
            times.sort_by(f32::total_cmp);
            let (least, median, most) = (times[0], times[RUNS / 2], times[RUNS - 1]);
            println!("API {name}, {link}: {median:.2} s ({least:.2} to {most:.2})");
        }
    }
}
