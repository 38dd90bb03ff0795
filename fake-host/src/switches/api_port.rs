//! The API is healthy inside its container, and out of reach outside.

use crate::{machine::Machine, project::ApiPort};
use runtime::{Error, PortRole, Service, Switch, cite};
use std::sync::Arc;

pub(super) static SWITCH: Switch = Switch {
    name: "api-port",
    values: &["8080", "9090", "dead", "unpublished"],
    default: "8080",
    parser: Some(|value| mapping(value).map(drop)),
    effect: "A number is API_PORT inside the container, while the mapping still leads to 8080. \
             dead maps the published port to one where nothing listens, and unpublished drops the \
             mapping. In each case callers from outside get no reply, and curl inside works.",
    cites: cite!("host.api-port-mapping"),
};

fn mapping(value: &str) -> Result<ApiPort, String> {
    match (value, value.parse()) {
        ("dead", _) => Ok(ApiPort::Dead),
        ("unpublished", _) => Ok(ApiPort::Unpublished),
        (_, Ok(8080)) => Ok(ApiPort::Mapped),
        (_, Ok(port @ 1..)) => Ok(ApiPort::Moved(port)),
        _ => Err("expected a port from 1 to 65535".into()),
    }
}

pub(super) fn seam(machine: &Arc<Machine>, value: &str) -> Result<(), Error> {
    let mapping = mapping(value).map_err(Error::Usage)?;
    machine.setup.lock().api_port = mapping;
    for container in machine.containers_of(Service::Server) {
        let accept_filter =
            (mapping != ApiPort::Mapped).then(|| machine.internal_callers.accept_filter());
        container.fake.set_accept_filter(PortRole::Api, accept_filter);
    }
    Ok(())
}
