//! Records: a header, then each command with the hash after it, one a line, then an end mark.

mod lines;
mod recorder;
mod replay;
mod writer;

pub use recorder::Recorder;
pub use replay::{Difference, ReplayError, Replayed, replay, rewrite};
pub use writer::RULES;
