//! The pointer to the active save names a folder that does not exist.

use super::output::Output;
use crate::{saves::pointer, server::Server};
use runtime::{Switch, cite};
use std::sync::Arc;

pub static SWITCH: Switch = Switch {
    name: "save-pointer",
    values: &["right", "dangling"],
    default: "right",
    parser: None,
    effect: "Read through Docker, SaveNameToLoad in junimohost.gameloader.json has the save's number under \
             another farm's name, while the game plays on. The file on disk stays right, so a restart still \
             loads the farm; lost-save shows what would follow.",
    cites: cite!("fault.dangling-save-pointer"),
};

pub fn seam(server: &Arc<Server>, value: &str) -> Option<Output> {
    let active = server.game().farm.active_save.clone().unwrap_or_default();
    let number = active.rsplit('_').next().unwrap_or_default();
    let text = pointer::pointer_text(Some(format!("NoSuchFarm_{number}")));
    let file = (value == "dangling").then(|| (text.into(), server.clock().wall()));
    server.process.files().disguise(&pointer::pointer_path(), file);
    None
}
