//! The tag says one version, and the running mod another.

use super::check_tag;
use crate::machine::Machine;
use runtime::{Error, Switch, cite};
use std::sync::Arc;

pub(super) static SWITCH: Switch = Switch {
    name: "image-tag",
    values: &["auto", "preview", "1.5.0-preview.125"],
    default: "auto",
    parser: Some(check_tag),
    effect: "Docker shows this tag for the server's and the sidecar's images. What runs stays the \
             same, so a version here disagrees with serverVersion. auto is the build's own tag.",
    cites: cite!("host.tag-and-mod-disagree"),
};

pub(super) fn seam(machine: &Arc<Machine>, value: &str) -> Result<(), Error> {
    machine.setup.lock().image_tag = (value != SWITCH.default).then(|| value.into());
    Ok(())
}
