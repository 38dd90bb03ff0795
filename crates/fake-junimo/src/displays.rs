//! Gives the server and each test client a port for VNC.

use crate::{Addresses, Error, Ports, ports::url};
use runtime::{ContainerSpec, PortRole, Service};

pub(crate) fn add(
    specs: Vec<ContainerSpec>,
    mut addresses: Addresses,
    ports: Ports,
) -> Result<(Vec<ContainerSpec>, Addresses), Error> {
    let mut usual = vnc::USUAL_PORT;
    let mut fitted = Vec::new();
    for mut spec in specs {
        if spec.program.service != Service::Steam {
            let port = ports.reserve_for(PortRole::Vnc, usual)?;
            usual += 1;
            match spec.program.service {
                Service::Server => addresses.vnc = Some(url(&port)),
                _ => addresses.clients_vnc.push(url(&port)),
            }
            spec.ports.push((PortRole::Vnc, port));
            spec.program = vnc::with_display(spec.program);
        }
        fitted.push(spec);
    }
    Ok((fitted, addresses))
}
