//! Which farm a reset returns to.

use runtime::{Deployment, Error, Service};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The body of `POST /reset`. What it leaves out is as at the start.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reset {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub farm: Option<FarmChoice>,
    /// Such as `fall 12, year 2`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
}

/// It holds no path: whoever reaches the control port could otherwise read the files of the stack's user.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FarmChoice {
    New,
    Sample,
    /// A farm file's text.
    Toml(String),
    /// What a fake has read from a save, in the form in which it stores a farm.
    Model(String),
}

/// Makes a farm the one of the next boot.
pub type Arrange = Box<dyn FnOnce() + Send>;

/// A game server keeps it in its container.
pub trait FarmSource: Send + Sync {
    /// Checks the request, and changes nothing yet.
    fn prepare(self: Arc<Self>, reset: &Reset) -> Result<Arrange, Error>;
}

impl Reset {
    /// An empty body, or `null`, is a plain reset.
    pub(crate) fn from_body(body: &[u8]) -> Result<Self, Error> {
        crate::body::parse_or_default(body).map_err(|error| {
            Error::Usage(format!(
                "bad JSON body: {error}. The control API reads no path: send a farm file's text as \
                 {{\"farm\": {{\"toml\": TEXT}}}}, or run `fakectl reset --farm PATH`"
            ))
        })
    }

    pub(crate) fn prepare(&self, deployment: &Deployment) -> Result<Arrange, Error> {
        let server = deployment.container(Service::Server);
        match server.and_then(|server| server.kept::<Arc<dyn FarmSource>>()) {
            Some(source) => source.prepare(self),
            None if *self == Self::default() => Ok(Box::new(|| ())),
            None => Err(Error::Refused("no game server is running here".into())),
        }
    }
}
