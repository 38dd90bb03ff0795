//! Adds the fake VPS to a stack.

use crate::{Error, Ports, VpsAccess, temp_folder::TempFolder};
use runtime::{Container, ContainerSpec, Env, Files, PortRole, Shared};
use std::sync::Arc;

/// The folder holds the keys and Docker's socket, and goes when it is dropped.
pub(crate) fn add(
    shared: &Arc<Shared>,
    containers: &mut Vec<Arc<Container>>,
    ports: Ports,
    project: Option<&str>,
) -> Result<(VpsAccess, TempFolder), Error> {
    let port = ports.reserve(2222)?;
    let parent = std::env::temp_dir();
    let folder = TempFolder::create_in(&parent).map_err(|error| {
        Error::file(&parent, format!("cannot make a folder for the SSH keys: {error}"))
    })?;
    let host =
        fake_host::Host::prepare(folder.path(), project.unwrap_or(fake_host::DEFAULT_PROJECT))?;
    let access = VpsAccess {
        ssh: format!("ssh://{}@{}", host.user(), port.address()),
        ssh_key: host.ssh_key(),
        known_hosts: host.known_hosts(port.address().port())?,
        docker: format!("unix://{}", host.docker_socket().display()),
    };
    let (program, ports) = (host.program(containers.clone()), vec![(PortRole::Ssh, port)]);
    let spec = ContainerSpec {
        name: "host".into(),
        program,
        env: Env::default(),
        files: Files::default(),
        ports,
    };
    containers.push(Container::new(shared, spec));
    Ok((access, folder))
}
