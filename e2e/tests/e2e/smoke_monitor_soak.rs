//! The monitor's soak: thousands of rounds over SSH, on a farm that bots play.

use crate::smoke_monitor::{Receiver, command};
use crate::smoke_support::ssh_flags;
use e2e::{Spawned, Stack, binary};
use std::{fs, path::Path, thread::sleep, time::Duration};

const MAX_MEMORY_KIB: u64 = 20_000;
/// From the second quarter to the last. The server's log, which each round reads, grows meanwhile.
const MAX_GROWTH_KIB: u64 = 1024;
const MAX_FILES_BYTES: u64 = 5_000_000;

fn kib(status: &str, name: &str) -> Option<u64> {
    status.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}

fn bytes_in(path: &Path) -> u64 {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| bytes_in(&entry.unwrap().path())).sum(),
        Err(_) => path.metadata().unwrap().len(),
    }
}

fn warnings(stack: &Stack) -> usize {
    let log = stack.ctl(&["logs", "server"]);
    log["lines"].as_array().unwrap().iter().filter(|it| it.to_string().contains("WARN")).count()
}

#[test]
#[ignore = "takes minutes; run scripts/soak.sh --monitor"]
fn soak() {
    let rounds = std::env::var("SOAK_ROUNDS").unwrap_or("10000".into());
    // A debug build's own code is larger than the limit, so only its heap counts.
    let release = std::env::var_os("SOAK_SMOKE");
    let measure = if release.is_some() { "VmRSS:" } else { "RssAnon:" };
    let program = release.map_or(binary("smoke"), Into::into);
    let closed = ["--env", "API_KEY=k3y-0f-the-4pi", "--env", "VNC_PASSWORD=open-s3same"];
    let stack = Stack::up(&[&["--farm", "sample"], &closed[..]].concat());
    let receiver = Receiver::start();
    stack.ctl(&["bots", "2"]);
    let (folder, warnings_before) = (tempfile::tempdir().unwrap(), warnings(&stack));

    let mut monitor = command(&program, folder.path(), &["monitor", "--every", "1ms"]);
    monitor.args(["--rounds", &rounds, "--backup-to", "backups", "--keep", "3"]);
    monitor.args(ssh_flags(&stack)).env("SMOKE_NOTIFY_URL", &receiver.url);
    monitor.env("SMOKE_PING_URL", &receiver.url);
    monitor.stdout(fs::File::create(folder.path().join("out")).unwrap());
    monitor.stderr(fs::File::create(folder.path().join("err")).unwrap());
    let (mut monitor, mut samples) = (Spawned::new(&mut monitor), Vec::new());
    let process = Path::new("/proc").join(monitor.child.id().to_string());
    while monitor.is_running() {
        let status = fs::read_to_string(process.join("status")).unwrap_or_default();
        let descriptors = fs::read_dir(process.join("fd")).map_or(0, Iterator::count);
        samples.extend(kib(&status, measure).map(|kib| (kib, descriptors)));
        sleep(Duration::from_millis(200));
    }
    assert!(monitor.wait().success());

    let quarters = samples.chunks(samples.len().div_ceil(4));
    let memory: Vec<_> = quarters.map(|it| it.iter().map(|it| it.0).max().unwrap()).collect();
    let (descriptors, files) =
        (samples.iter().map(|it| it.1).max().unwrap(), bytes_in(folder.path()));
    println!("{rounds} rounds; the most {measure} of each quarter: {memory:?} KiB");
    println!("at most {descriptors} descriptors; {files} bytes of files");
    assert!(
        memory.iter().all(|kib| *kib < MAX_MEMORY_KIB) && memory[3] <= memory[1] + MAX_GROWTH_KIB
    );
    assert!(descriptors < 100 && files < MAX_FILES_BYTES);
    assert_eq!(warnings(&stack), warnings_before);
    assert_eq!(fs::read_to_string(folder.path().join("out")).unwrap(), "", "nothing is told");
    assert!(receiver.statuses().is_empty());
}
