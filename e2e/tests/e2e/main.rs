//! The fast layer: real processes on loopback.

mod bad_input;
mod lifecycle;
mod switches;
