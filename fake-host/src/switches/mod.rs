//! The host's switches. Each file declares one, and its seam.

mod values;

use crate::machine::Machine;
use runtime::{Error, switch::Group};
use std::sync::Arc;

/// The machine and its Docker daemon.
const HOST: Group = Group("host");
/// The images, mounts and ports that the compose file chooses.
const COMPOSE: Group = Group("compose");
const SSH: Group = Group("ssh");

runtime::switches! {
    on Arc<Machine>:
    api_port::ApiPort,
    architecture::Architecture,
    clock_skew::ClockSkew,
    disk_free::DiskFree,
    docker::Docker,
    docker_drop::DockerDrop,
    game_port::GamePort,
    host_network::HostNetwork,
    image_tag::ImageTag,
    memory::Memory,
    mods_mount::ModsMount,
    old_image::OldImage,
    oom::Oom,
    restart_loop::RestartLoop,
    saves_volume::SavesVolume,
    sidecar_tag::SidecarTag,
    slow_stop::SlowStop,
    ssh_cut::SshCut,
    ssh_forwarding::SshForwarding,
    ssh_host_key_changed::SshHostKeyChanged,
    ssh_key_refused::SshKeyRefused,
    sshd::Sshd,
}

/// Sets the machine up by the switches' present values, and follows their changes.
pub(crate) fn attach(machine: &Arc<Machine>) -> Result<(), Error> {
    // A port or a socket that cannot be opened fails the start.
    sshd::open_or_close(machine, machine.process.switch().as_ref())?;
    docker::open_or_close(machine, machine.process.switch().as_ref())?;
    machine.process.attach(SEAMS, machine.clone());
    Ok(())
}
