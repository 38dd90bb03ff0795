//! `smoke diff` and `smoke accept`, against fakes in this process.

mod accepting;
mod beside_the_api;
mod builds;
mod drifts;
mod grading;
mod large;
mod noise;
mod reports;
mod states;
mod support;
