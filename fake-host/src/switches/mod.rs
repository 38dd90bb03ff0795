//! The host's switches. Each file declares one, and its seam.

mod api_port;
mod architecture;
mod clock_skew;
mod disk_free;
mod docker;
mod docker_drop;
mod game_port;
mod host_network;
mod image_tag;
mod memory;
mod mods_mount;
mod old_image;
mod oom;
mod restart_loop;
mod saves_volume;
mod sidecar_tag;
mod slow_stop;
mod ssh_cut;
mod ssh_forwarding;
mod sshd;

use crate::machine::Machine;
use runtime::{Boot, Error, Process, Service, Switch};
use std::sync::Arc;

type Seam = fn(&Arc<Machine>, &str) -> Result<(), Error>;

static SWITCHES: &[(&Switch, Seam)] = &[
    (&api_port::SWITCH, api_port::seam),
    (&architecture::SWITCH, architecture::seam),
    (&clock_skew::SWITCH, clock_skew::seam),
    (&disk_free::SWITCH, disk_free::seam),
    (&docker::SWITCH, docker::seam),
    (&docker_drop::SWITCH, docker_drop::seam),
    (&game_port::SWITCH, game_port::seam),
    (&host_network::SWITCH, host_network::seam),
    (&image_tag::SWITCH, image_tag::seam),
    (&memory::SWITCH, memory::seam),
    (&mods_mount::SWITCH, mods_mount::seam),
    (&old_image::SWITCH, old_image::seam),
    (&oom::SWITCH, oom::seam),
    (&restart_loop::SWITCH, restart_loop::seam),
    (&saves_volume::SWITCH, saves_volume::seam),
    (&sidecar_tag::SWITCH, sidecar_tag::seam),
    (&slow_stop::SWITCH, slow_stop::seam),
    (&ssh_cut::SWITCH, ssh_cut::seam),
    (&ssh_forwarding::SWITCH, ssh_forwarding::seam),
    (&sshd::SWITCH, sshd::seam),
];

pub(crate) fn all() -> Vec<&'static Switch> {
    SWITCHES.iter().map(|(switch, _)| *switch).collect()
}

/// Sets the machine up by the switches' present values, and follows their changes.
pub(crate) fn attach(machine: &Arc<Machine>) -> Result<(), Error> {
    // A port or a socket that cannot be opened fails the start. Their seams do nothing when called again.
    let host = machine.process.container();
    sshd::seam(machine, &host.switch_value(&sshd::SWITCH))?;
    docker::seam(machine, &host.switch_value(&docker::SWITCH))?;
    for &(switch, seam) in SWITCHES {
        let affected = machine.clone();
        machine.process.on_switch(switch, move |value| {
            if let Err(error) = seam(&affected, value) {
                affected.process.log(format!("{} {value}: {error}", switch.name));
            }
        });
    }
    Ok(())
}

/// A stand-in for a container's program, which prints these lines and exits.
fn dies_saying(lines: &[&str], code: i32) -> Arc<Boot> {
    let dies = dies_unsupervised(lines, code);
    Arc::new(move |process| {
        supervise(process);
        dies(process)
    })
}

/// Of the two services, only the server has a supervisor.
fn supervise(process: &Process) {
    if process.container().service() == Service::Server {
        process.container().log.start_supervisor();
    }
}

/// Before a supervisor has started the game. The lines bring their own tags, if they have any.
fn dies_unsupervised(lines: &[&str], code: i32) -> Arc<Boot> {
    let text = lines.join("\n");
    Arc::new(move |process| {
        process.log(&text);
        process.exit(code);
        Ok(())
    })
}

fn check_tag(tag: &str) -> Result<(), String> {
    let is_allowed = |letter: u8| letter.is_ascii_alphanumeric() || b"_.-".contains(&letter);
    match (1..=128).contains(&tag.len()) && tag.bytes().all(is_allowed) {
        true => Ok(()),
        false => Err("a tag is up to 128 letters, digits, dots, dashes and underscores".into()),
    }
}

/// Reads a size such as `300M`, in powers of 1024.
fn size(value: &str) -> Result<u64, String> {
    let value = value.to_ascii_uppercase();
    let bytes = [("K", 10), ("M", 20), ("G", 30)].into_iter().find_map(|(unit, shift)| {
        Some(u64::from(value.strip_suffix(unit)?.parse::<u32>().ok()?) << shift)
    });
    bytes.ok_or_else(|| "expected a whole number and K, M or G".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parameter_that_makes_no_sense_is_refused_with_examples() {
        for (switch, _) in SWITCHES {
            for value in ["", "99999999999999999999G!", "-\u{1b}[2J", "after:-1"] {
                let refusal = switch.check(value).unwrap_err().to_string();
                assert!(refusal.contains(switch.default), "{refusal}");
            }
        }
        assert_eq!(size("300m"), Ok(300 << 20));
        assert!(clock_skew::SWITCH.check("behind:9000years").is_err());
    }
}
