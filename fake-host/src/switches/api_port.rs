use super::COMPOSE;
use crate::{machine::Machine, project::ApiPort as Mapping};
use runtime::{
    cite,
    switch::{About, Kind, Phrase, Switch, Words},
};

/// The API is healthy inside its container, and out of reach outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ApiPort {
    /// `API_PORT` has this value, while the mapping still leads to 8080.
    Moved(u16),
    /// The published port leads to one where nothing listens.
    Dead,
    /// There is no mapping.
    Unpublished,
}

impl Switch for ApiPort {
    const ABOUT: About = About {
        name: "api-port",
        default: "8080",
        group: COMPOSE,
        kind: Kind::Cause,
        effect: "Breaks the mapping of the API's port. A number sets API_PORT inside the \
                 container, while the mapping still leads to 8080. `dead` maps the published port \
                 to one where nothing listens, and `unpublished` drops the mapping. In each case, \
                 callers from outside get no reply, while curl inside works.",
        cites: cite!("host.api-port-mapping"),
    };
    const EXAMPLES: &[&str] = &["9090", "dead", "unpublished"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        match (words.kind().as_str(), words.head().parse()) {
            ("dead", _) => Ok(Self::Dead),
            ("unpublished", _) => Ok(Self::Unpublished),
            (_, Ok(port @ 1..)) => Ok(Self::Moved(port)),
            _ => Err("expected a port from 1 to 65535".into()),
        }
    }

    fn print(&self) -> Phrase {
        match self {
            Self::Moved(port) => Phrase::new(port),
            Self::Dead => Phrase::new("dead"),
            Self::Unpublished => Phrase::new("unpublished"),
        }
    }
}

pub(super) fn seam(machine: &Machine, fault: Option<&ApiPort>) {
    let mapping = match fault {
        None | Some(ApiPort::Moved(8080)) => Mapping::Mapped,
        Some(ApiPort::Moved(port)) => Mapping::Moved(*port),
        Some(ApiPort::Dead) => Mapping::Dead,
        Some(ApiPort::Unpublished) => Mapping::Unpublished,
    };
    machine.setup.lock().api_port = mapping;
    machine.guard_api_port();
}
