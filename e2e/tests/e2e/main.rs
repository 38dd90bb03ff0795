//! The fast layer: real processes on loopback.

mod arranging;
mod backup;
mod backup_support;
mod bad_input;
mod conformance;
mod dashboard;
mod docker_backup;
mod docker_contract;
mod docker_control;
mod docker_guard;
mod docker_plays;
mod docker_safety;
mod docker_smoke;
mod host;
mod journal;
mod lifecycle;
#[cfg(target_os = "linux")]
mod limits;
mod manuals;
mod processes;
mod released;
mod skips;
mod smoke_alerts;
mod smoke_backup;
mod smoke_bad_input;
mod smoke_exit;
mod smoke_http;
mod smoke_join;
mod smoke_leaks;
mod smoke_logins;
mod smoke_memory;
mod smoke_monitor;
#[cfg(target_os = "linux")]
mod smoke_monitor_soak;
mod smoke_outputs;
mod smoke_proxy;
mod smoke_reader;
mod smoke_saves;
mod smoke_ssh;
mod smoke_support;
mod smoke_verify;
mod smoke_wire;
mod smoke_write;
#[cfg(target_os = "linux")]
mod soak;
mod stubs;
mod switches;
mod testing;
mod vnc;
