//! What a fake declares about itself.

use crate::{Error, Picture, Process, Service, Size, http::RouteDoc, switch::Declaration};

/// Starts one run of a fake. An error is our own refusal, such as a damaged save; an exit that the real
/// service would make is [`Process::exit`].
pub type Boot = dyn Fn(&Process) -> Result<(), Error> + Send + Sync;

pub struct Program {
    pub service: Service,
    /// The switches that it attaches or reads. The runtime adds those of every container.
    pub switches: Vec<&'static Declaration>,
    /// The variables whose values no log or journal may show.
    pub secret_variables: &'static [&'static str],
    pub routes: fn() -> Vec<RouteDoc>,
    /// Runs at every start, restart and reset, and builds all state anew from the environment and the files.
    pub boot: Box<Boot>,
}

/// What a running fake offers to the control API.
pub trait Controls: Send + Sync {
    /// Its part of `fakectl state`. The server's keys stand at the top level, the others' under their names.
    fn state(&self) -> serde_json::Map<String, serde_json::Value>;

    /// What its display shows, unless it draws nothing.
    fn draw(&self, _size: Size) -> Option<Picture> {
        None
    }

    /// Finishes what it has put off while the clock jumped.
    fn end_jump(&self) {}

    /// The longest jump of the clock that it can follow now, if it has such a limit.
    fn max_jump(&self) -> Option<std::time::Duration> {
        None
    }
}
