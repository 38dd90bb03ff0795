//! The fast layer: real processes on loopback.

mod bad_input;
mod conformance;
mod docker_contract;
mod docker_control;
mod docker_safety;
mod docker_smoke;
mod host;
mod lifecycle;
mod manuals;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(target_os = "linux")]
mod soak;
mod switches;
mod smoke_backup;
mod smoke_bad_input;
mod smoke_http;
mod smoke_leaks;
mod smoke_outputs;
mod smoke_ssh;
mod smoke_support;
mod smoke_write;
mod dashboard;
mod testing;
