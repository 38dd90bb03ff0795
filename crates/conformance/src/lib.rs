//! `smoke diff` and `smoke accept`: the only part of smoke that needs the fakes.

pub mod accept;
pub mod diff;
