//! The ports that a stack takes.

use crate::Error;
use runtime::{Port, PortRole};
use std::net::Ipv4Addr;

/// Which ports of 127.0.0.1 a stack takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ports {
    /// Any that are free, so that stacks can run side by side.
    #[default]
    Free,
    /// Server 8080 (or `API_PORT`), steam 3001, clients from 5123, game 24642, control 9999, ssh 2222, VNC from 5800.
    Usual,
}

impl Ports {
    pub(crate) fn reserve(self, usual: u16) -> Result<Port, Error> {
        self.reserve_for(PortRole::Api, usual)
    }

    pub(crate) fn reserve_for(self, role: PortRole, usual: u16) -> Result<Port, Error> {
        let number = if self == Self::Usual { usual } else { 0 };
        Port::reserve_for(role, (Ipv4Addr::LOCALHOST, number).into())
    }
}

pub(crate) fn url(port: &Port) -> String {
    format!("http://{}", port.address())
}
