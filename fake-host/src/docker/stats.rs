//! `docker stats`. The figures are plausible ones, and say nothing of the real game's needs.

use super::{
    call::{Answer, DockerRequest, JSON, json, json_line},
    inspect::NEVER,
    system::CPUS,
};
use crate::{
    machine::Machine,
    project::{Container, Kind},
};
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use std::time::Duration;

const PERIOD: Duration = Duration::from_secs(1);

#[derive(Serialize)]
struct Sample<'a> {
    name: String,
    id: &'a str,
    read: Timestamp,
    preread: Timestamp,
    pids_stats: Pids,
    cpu_stats: Cpu,
    precpu_stats: Cpu,
    memory_stats: Memory,
}

#[derive(Default, Serialize)]
struct Pids {
    current: u64,
}

#[derive(Default, Serialize)]
struct Cpu {
    cpu_usage: CpuUsage,
    system_cpu_usage: u64,
    online_cpus: u64,
}

#[derive(Default, Serialize)]
struct CpuUsage {
    total_usage: u64,
}

#[derive(Default, Serialize)]
struct Memory {
    usage: u64,
    limit: u64,
}

fn sample<'a>(machine: &Machine, container: &'a Container) -> Sample<'a> {
    let mut sample = Sample {
        name: format!("/{}", container.name()),
        id: &container.id,
        read: NEVER,
        preread: NEVER,
        pids_stats: Pids::default(),
        cpu_stats: Cpu::default(),
        precpu_stats: Cpu::default(),
        memory_stats: Memory::default(),
    };
    let status = container.status();
    let Some(started_at) = status.started_at.filter(|_| status.running) else { return sample };
    let (threads, percent_of_a_cpu, mebibytes) =
        if !matches!(container.kind(), Kind::Server | Kind::Client) {
            (20, 1, 120)
        } else {
            (90, 20, 900)
        };
    let uptime =
        machine.process.clock().wall().duration_since(started_at).max(SignedDuration::ZERO);
    let cpu = |span: Duration| {
        let nanoseconds = span.as_nanos() as u64;
        Cpu {
            cpu_usage: CpuUsage { total_usage: nanoseconds / 100 * percent_of_a_cpu },
            system_cpu_usage: nanoseconds * CPUS,
            online_cpus: CPUS,
        }
    };
    let limit = machine.setup.lock().memory();
    sample.read = machine.now();
    sample.preread = sample.read - PERIOD;
    sample.pids_stats.current = threads;
    (sample.precpu_stats, sample.cpu_stats) =
        (cpu(uptime.unsigned_abs()), cpu(uptime.unsigned_abs() + PERIOD));
    sample.memory_stats = Memory { usage: limit.min(mebibytes << 20), limit };
    sample
}

pub(super) fn answer(call: &DockerRequest) -> Answer {
    let container = call.container()?;
    if call.flag("stream") == Some(false) {
        return Ok(json(&sample(&call.machine, &container)));
    }
    Ok(call.stream(JSON, |machine, wire| async move {
        loop {
            wire.send(json_line(&sample(&machine, &container))).await.ok()?;
            tokio::time::sleep(PERIOD).await;
        }
    }))
}
