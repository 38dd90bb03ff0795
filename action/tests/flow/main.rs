//! The program as a workflow runs it, against a mock of GitHub on loopback.

mod gate;
mod github;
mod manners;
mod results;
mod workflow;
