//! Checks a JunimoServer deployment, and says whether friends can play and what to do if not.
//!
//! A run is one line of stages, each in its own folder and each knowing only those before it:
//! [`reach`] a target, [`gather`] facts, [`judge`] them, [`mask`] what is private, and [`report`].
//! Only [`exercise`] changes anything, and only when asked to.

pub mod accept;
mod assess;
pub mod backup;
pub mod budget;
pub mod cli;
pub mod diff;
pub mod escape;
pub mod events;
pub mod exercise;
pub mod gather;
pub mod judge;
pub mod mask;
mod memory;
pub mod options;
pub mod reach;
pub mod report;
pub mod run;
pub mod salt;
pub mod state;
pub mod text;
mod verify;
mod visit;
