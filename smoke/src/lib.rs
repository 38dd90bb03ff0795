//! Checks a JunimoServer deployment, and says whether friends can play and what to do if not.
//!
//! A run has four stages, each in its own folder: [`reach`] a target, [`gather`] facts, [`judge`]
//! them, and [`report`]. [`redact`] masks the facts before they are judged. Only [`exercise`]
//! changes anything, and only when asked to.

pub mod accept;
pub mod backup;
pub mod budget;
pub mod cli;
pub mod diff;
pub mod events;
pub mod exercise;
pub mod gather;
pub mod judge;
pub mod options;
pub mod reach;
pub mod redact;
pub mod report;
pub mod run;
pub mod salt;
pub mod state;
pub mod text;
mod verify;
mod visit;
