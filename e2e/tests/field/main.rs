//! smoke against fakes behind a proxy, which makes them look as real deployments were reported to.

mod case;
mod cases;
mod deployments;
mod hidden;
mod log;
mod play;
mod proxy;
mod stage;
mod verdicts;
