use super::COMPOSE;
use crate::{machine::Machine, project::SavesMount};
use runtime::{
    cite,
    switch::{About, Kind, Switch},
};

/// Docker shows saves that would not outlive the container. The fake's saves stay where they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SavesVolume {
    /// They are on a volume without a name.
    Anonymous,
    /// They are on no mount.
    None,
}

impl Switch for SavesVolume {
    const ABOUT: About = About {
        name: "saves-volume",
        default: "named",
        group: COMPOSE,
        kind: Kind::Shown,
        effect: "Sets what Docker shows at the saves' path: the compose file's volume, a nameless \
                 one, or no mount. The fake's saves stay where they are.",
        cites: cite!("host.saves-not-on-a-volume", "host.saves-lost-without-a-volume"),
    };
    const CHOICES: &[(&str, Self)] = &[("anonymous", Self::Anonymous), ("none", Self::None)];
}

pub(super) fn seam(machine: &Machine, fault: Option<&SavesVolume>) {
    machine.setup.lock().saves = match fault {
        None => SavesMount::Named,
        Some(SavesVolume::Anonymous) => SavesMount::Anonymous,
        Some(SavesVolume::None) => SavesMount::None,
    };
}
