//! The fast layer: real processes on loopback.

mod bad_input;
mod host;
mod lifecycle;
mod switches;
mod smoke_bad_input;
mod smoke_http;
mod smoke_outputs;
mod smoke_ssh;
mod smoke_support;
mod smoke_write;
