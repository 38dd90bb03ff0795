//! Players and console lines.

use runtime::{Container, Deployment, Error, Service};
use serde::{Deserialize, Serialize};
use std::{sync::Arc, time::Duration};

/// Something that a user does to the game from outside its APIs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "lowercase", deny_unknown_fields)]
pub enum Action {
    Join {
        name: String,
    },
    Leave {
        name: String,
    },
    Say {
        name: String,
        text: String,
    },
    Console {
        line: String,
    },
    /// Keeps this many bots playing.
    Bots {
        count: u32,
    },
}

/// A running game server provides it to its process.
pub trait Game: Send + Sync {
    /// Carries out an action, and returns the lines that it printed.
    fn act(&self, action: Action) -> Result<Vec<String>, Error>;

    /// Begins the night, unless it has begun.
    fn send_everybody_to_bed(&self) -> Result<(), Error>;

    /// How long it is until the morning, during a night that takes time.
    fn night_left(&self) -> Option<Duration>;
}

/// `None` unless the game runs in this container.
pub fn game_in(container: &Container) -> Option<Arc<dyn Game>> {
    container.provided()
}

/// Returns the lines that the action printed, once its effects are visible.
pub async fn act(deployment: &Deployment, action: Action) -> Result<Vec<String>, Error> {
    let outcome = perform(deployment, action);
    deployment.shared.clock.settle().await;
    deployment.shared.check_record().and(outcome)
}

pub(crate) fn perform(deployment: &Deployment, action: Action) -> Result<Vec<String>, Error> {
    game_of(deployment)?.act(action)
}

pub(crate) fn game_of(deployment: &Deployment) -> Result<Arc<dyn Game>, Error> {
    let game = deployment.container(Service::Server).and_then(|server| game_in(server));
    game.ok_or_else(|| Error::Refused("no game server is running here".into()))
}
