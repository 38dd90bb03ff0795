//! Checks a JunimoServer deployment, and says whether friends can play and what to do if not.
//!
//! A run is one line of stages, each in its own folder and each knowing only those before it:
//! [`reach`] a target, [`gather`] facts, [`judge`] them, [`mask`] what is private, and [`report`].
//! [`run`] leads each target through them. Only `write` and `disposable` change anything, and only
//! when asked to.

mod assess;
pub mod backup;
pub mod command;
mod disposable;
pub mod escape;
pub mod events;
pub mod explain;
mod extras;
pub mod gather;
mod image;
pub mod judge;
mod look;
pub mod mask;
mod memory;
pub mod mp4;
pub mod options;
pub mod patrol;
pub mod plays;
pub mod reach;
pub mod report;
pub mod run;
pub mod salt;
pub mod state;
mod target;
pub mod text;
mod visit;
mod write;
