//! `smoke diff` and `smoke accept`, against fakes in this process.

mod accepting;
mod builds;
mod drifts;
mod grading;
mod noise;
mod support;
