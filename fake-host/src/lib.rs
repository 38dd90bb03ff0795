//! A fake VPS: an SSH server and the part of Docker's API that tools use.
//!
//! It shows the other fakes as JunimoServer's compose project, and runs nothing on the real machine.

mod docker;
mod keys;
mod machine;
mod project;
mod shell;
mod ssh;
pub mod switches;

use keys::Keys;
use machine::Machine;
use runtime::{Error, Program, Service};
use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

const USER: &str = "junimo";
/// The compose project's name, unless the user gives one.
pub const DEFAULT_PROJECT: &str = "junimoserver";

/// The files with which a user reaches the host.
pub struct Host {
    folder: PathBuf,
    keys: Arc<Keys>,
    project: String,
}

fn cannot_write(path: &Path, error: &io::Error) -> Error {
    Error::Refused(format!("cannot write {}: {error}", path.display()))
}

impl Host {
    /// Generates the keys. `folder` is empty, and the caller removes it when the stack ends.
    pub fn prepare(folder: &Path, project: &str) -> Result<Self, Error> {
        if !project::is_project_name(project) {
            return Err(Error::Usage(format!(
                "invalid project name {project:?}: Compose takes lower-case letters, digits, - and _, \
                 with a letter or a digit first"
            )));
        }
        let user_key = folder.join("id_ed25519");
        let keys = Keys::generate(&user_key).map_err(|error| cannot_write(&user_key, &error))?;
        Ok(Self { folder: folder.to_owned(), keys: Arc::new(keys), project: project.into() })
    }

    pub fn user(&self) -> &'static str {
        USER
    }

    /// The only private key that may log in.
    pub fn ssh_key(&self) -> PathBuf {
        self.folder.join("id_ed25519")
    }

    /// Writes the `known_hosts` file for the host's SSH port. Call it once.
    pub fn known_hosts(&self, port: u16) -> Result<PathBuf, Error> {
        let path = self.folder.join("known_hosts");
        let line = self.keys.known_hosts_line(port);
        line.and_then(|line| keys::write_private(&path, &line))
            .map_err(|error| cannot_write(&path, &error))?;
        Ok(path)
    }

    /// For `DOCKER_HOST=unix://…`.
    pub fn docker_socket(&self) -> PathBuf {
        self.folder.join("docker.sock")
    }

    /// Run it with a [`runtime::PortRole::Ssh`] port, as the last container of the deployment.
    pub fn program(&self, fakes: Vec<Arc<runtime::Container>>) -> Program {
        let (keys, socket, project) =
            (self.keys.clone(), self.docker_socket(), self.project.clone());
        Program {
            service: Service::Host,
            switches: switches::DECLARED.to_vec(),
            secret_variables: control::SECRET_VARIABLES,
            routes: || {
                ssh::routes().into_iter().chain(docker::routes()).chain(shell::routes()).collect()
            },
            boot: Box::new(move |process| {
                let machine = Machine::new(process, &fakes, &project, keys.clone(), socket.clone());
                machine::events::watch_lifecycles(&machine);
                switches::attach(&machine)
            }),
        }
    }
}
