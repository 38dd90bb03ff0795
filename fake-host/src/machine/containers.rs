//! Containers come and go, and one at a time has each fake.

use super::{Machine, disk, stand_ins::game_without_the_mod};
use crate::project::{Container, Kind, Labels, MODS, Slot, compose_labels};
use runtime::{Boot, Service, switch::About};
use std::sync::Arc;

pub(crate) enum CannotStart {
    /// The container of this name runs the same image.
    Busy(String),
    Failed(String),
}

impl From<std::io::Error> for CannotStart {
    fn from(error: std::io::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

impl Machine {
    pub fn containers(&self) -> Vec<Arc<Container>> {
        self.containers.lock().clone()
    }

    pub fn named(&self, name: &str) -> Option<Arc<Container>> {
        self.containers.lock().iter().find(|container| *container.name.lock() == name).cloned()
    }

    pub fn occupant(&self, slot: &Slot) -> Option<Arc<Container>> {
        let id = slot.occupant.lock().clone()?;
        self.containers.lock().iter().find(|container| container.id == id).cloned()
    }

    /// Its own labels over those of its image.
    pub fn labels(&self, container: &Container) -> Labels {
        let (image, spec) = (self.image(container), &container.spec);
        let by_compose = spec.is_preset.then(|| compose_labels(&[("image", &image.id)]));
        image
            .labels
            .into_iter()
            .chain(by_compose.unwrap_or_default())
            .chain(spec.labels.clone())
            .collect()
    }

    pub fn add(&self, container: &Arc<Container>) {
        let tag = container.spec.tag.clone();
        self.pulled.lock().extend(tag.map(|tag| (container.kind(), tag)));
        for name in container.spec.mounts.iter().filter_map(|mount| mount.name.as_ref()) {
            self.add_volume(name, Labels::new());
        }
        self.containers.lock().push(container.clone());
        self.emit(container, "create", None);
    }

    /// It must be down.
    pub fn remove(&self, container: &Container) -> std::io::Result<()> {
        container.give_up_the_fake();
        self.containers.lock().retain(|other| other.id != container.id);
        self.emit(container, "destroy", None);
        self.discard_files(&container.id)
    }

    /// Gives the container its fake, with its own variables and volumes, an empty log and a fresh `/tmp`.
    pub fn hand_the_fake_to(&self, container: &Container) -> Result<(), CannotStart> {
        if container.has_the_fake() {
            return Ok(());
        }
        let slot = &container.slot;
        if let Some(last) = self.occupant(slot) {
            if last.is_up() {
                return Err(CannotStart::Busy(last.name()));
            }
            last.give_up_the_fake();
        }
        self.mount_volumes(container)?;
        disk::clear_outside_the_volumes(&slot.fake.files)?;
        slot.unfinished_console_line.lock().clear();
        slot.fake.renew(self.variables_for_the_fake(container));
        *slot.occupant.lock() = Some(container.id.clone());
        slot.fake.set_stand_in(stand_in(container));
        if container.kind() == Kind::Server {
            self.guard_api_port();
        }
        Ok(())
    }

    pub fn start(&self, container: &Container) -> Result<(), CannotStart> {
        self.hand_the_fake_to(container)?;
        self.follow_bound_settings(container)?;
        container.fake().start().map_err(|error| CannotStart::Failed(error.to_string()))
    }

    /// Keeps a service from running its own program for as long as `switch` gives a stand-in. Of several
    /// stand-ins, the first one stays in force.
    pub fn obstruct(&self, service: Service, switch: &About, boot: Option<Arc<Boot>>) {
        for slot in self.slots_of(service) {
            let mut stand_ins = slot.stand_ins.lock();
            let before = stand_ins.first().map(|(name, _)| *name);
            stand_ins.retain(|(name, _)| *name != switch.name);
            stand_ins.extend(boot.clone().map(|boot| (switch.name, boot)));
            let after = stand_ins.first().map(|(name, _)| *name);
            drop(stand_ins);
            let is_in_force = [before, after].contains(&Some(switch.name));
            let Some(container) = self.occupant(slot).filter(|_| is_in_force) else { continue };
            // A fault comes with a new container. Its end leaves its lines in the log.
            if boot.is_some() {
                slot.fake.stop(0);
                slot.fake.log.clear();
            }
            if let Err(error) = slot.fake.recreate(stand_in(&container)) {
                slot.fake.log.line(error.to_string());
            }
        }
    }
}

/// What runs in place of the container's own program: a switch's choice, or what its mounts lead to.
fn stand_in(container: &Container) -> Option<Arc<Boot>> {
    let by_a_switch = container.slot.stand_ins.lock().first().map(|(_, boot)| boot.clone());
    let hides_the_mod = container.kind() == Kind::Server && container.spec.mount_of(MODS).is_some();
    by_a_switch.or_else(|| hides_the_mod.then(|| Arc::new(game_without_the_mod) as Arc<Boot>))
}
