use super::MOD;
use crate::{saves::pointer, server::Server};
use runtime::{
    cite,
    switch::{About, Kind, Switch},
};

/// What Docker shows of the pointer to the active save.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SavePointer {
    /// It names a folder that does not exist. The file on disk stays right.
    Dangling,
}

impl Switch for SavePointer {
    const ABOUT: About = About {
        name: "save-pointer",
        default: "right",
        group: MOD,
        kind: Kind::Shown,
        effect: "When junimohost.gameloader.json is read through Docker, its SaveNameToLoad has \
                 the save's number under another farm's name. The game plays on, and the file on \
                 disk stays right, so a restart still loads the farm. `lost-save` shows what \
                 would follow on a real server.",
        cites: cite!("fault.dangling-save-pointer"),
    };
    const CHOICES: &[(&str, Self)] = &[("dangling", Self::Dangling)];
}

pub(super) fn seam(server: &Server, fault: Option<&SavePointer>) {
    let active = server.game().farm.saves().active().unwrap_or_default().to_owned();
    let number = active.rsplit('_').next().unwrap_or_default();
    let text = pointer::pointer_text(Some(format!("NoSuchFarm_{number}")));
    let file = fault.map(|_| (text.into(), server.clock().wall()));
    server.process.files().disguise(&pointer::pointer_path(), file);
}
