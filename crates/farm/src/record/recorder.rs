//! Recording a running farm.

use std::io::{self, Seek, Write};

use super::writer::{Header, Step, Writer};
use crate::chat::secrets::LoggedIn;
use crate::command::Command;
use crate::config::Config;
use crate::hash::StepHasher;
use crate::state::Farm;

/// The record is whole after every step.
#[derive(Debug)]
pub struct Recorder<W> {
    writer: Writer<W>,
    steps: u64,
    hasher: StepHasher,
    /// As the last step left it: a command may itself end its sender's stay.
    logged_in: LoggedIn,
}

impl<W: Write + Seek> Recorder<W> {
    /// `config` is the one that [`Farm::new`] was given.
    pub fn start(out: W, config: &Config) -> io::Result<Self> {
        let mut writer = Writer(out);
        writer.write(&Header::new(config.clone()))?;
        Ok(Self { writer, steps: 0, hasher: StepHasher::default(), logged_in: LoggedIn::default() })
    }

    /// Call it after every command, refused or not.
    pub fn step(&mut self, command: &Command, after: &Farm) -> io::Result<()> {
        self.steps += 1;
        let command = self.logged_in.without_secrets(command, after.config.password.as_ref());
        self.logged_in = LoggedIn::on(after);
        self.writer.write(&Step { step: self.steps, command, hash: self.hasher.hash(after) })
    }
}
