//! What the viewers of one run share.

use crate::{lockout::Lockout, notice};
use parking_lot::Mutex;
use runtime::{Picture, Process, Service, Size};
use tokio::sync::Notify;

pub struct Display {
    pub process: Process,
    pub size: Size,
    pub lockout: Mutex<Lockout>,
    /// A viewer has asked to be the only one.
    pub taken_over: Notify,
}

impl Display {
    pub fn of(process: &Process) -> Self {
        Self {
            process: process.clone(),
            size: Size::of_display(process.env()),
            lockout: Mutex::default(),
            taken_over: Notify::new(),
        }
    }

    pub fn password(&self) -> Option<&str> {
        self.process.env().get("VNC_PASSWORD")
    }

    pub fn name(&self) -> &'static str {
        match self.process.container().service() {
            Service::Client => "Stardew Test Client",
            _ => "Stardew Dedicated Server",
        }
    }

    /// Black until the game has started.
    pub fn picture(&self) -> Picture {
        match self.process.container().controls() {
            Some(game) => game.draw(self.size).unwrap_or_else(|| notice::draw(self.size)),
            None => Picture::blank(self.size, vec![[0; 3]]),
        }
    }
}
