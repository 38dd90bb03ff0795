//! `docker cp` into a container.

use super::{
    archive,
    call::{Answer, DockerRequest, Refusal, empty},
    unpack::{Flaw, MAX_UPLOAD_BYTES, too_many_bytes, unpack},
};
use crate::{
    machine::{Denied, Machine, Node, Placed, absolute},
    project::Container,
};
use hyper::StatusCode;
use runtime::cite;
use std::collections::BTreeMap;

fn broken(cause: impl std::fmt::Display) -> Refusal {
    Refusal::internal(format!("Error processing tar file(exit status 1): {cause}"))
}

fn refusal(flaw: Flaw, folder: &str) -> Refusal {
    match flaw {
        Flaw::Broken(cause) => broken(cause),
        Flaw::Escapes(name) => broken(format_args!("{name:?} is outside of {folder:?}")),
        Flaw::TooLarge(limit) => Refusal(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("fake-host takes an upload of at most {limit}"),
        ),
        Flaw::NotModelled(what) => Refusal::not_modelled(what),
    }
}

impl From<Denied> for Refusal {
    fn from(denied: Denied) -> Self {
        match denied {
            Denied::System(cause) => broken(cause.to_lowercase()),
            Denied::NotModelled(what) => Self::not_modelled(what),
        }
    }
}

/// The paths at which a file would replace a folder, or a folder a file.
fn in_the_way<'a>(
    machine: &Machine,
    container: &Container,
    entries: &'a [Placed],
) -> Result<Vec<&'a Placed>, Refusal> {
    let is_file: BTreeMap<_, _> =
        entries.iter().map(|(path, it)| (path.as_str(), it.is_some())).collect();
    let mut clashes = Vec::new();
    for entry @ (path, content) in entries {
        machine.may_change(container, path)?;
        let mut above = path.match_indices('/').map(|(end, _)| &path[..end]);
        let stays = |file: &String| !is_file.contains_key(file.as_str());
        if above.any(|above| is_file.get(above) == Some(&true))
            || machine.file_above(container, path).filter(stays).is_some()
        {
            return Err(broken(format_args!("open {path}: not a directory")));
        }
        let node = machine.node(container, path);
        if node.is_some_and(|node| matches!(node, Node::Folder(_)) == content.is_some()) {
            clashes.push(entry);
        }
    }
    Ok(clashes)
}

pub(super) async fn answer(call: &mut DockerRequest) -> Answer {
    let (machine, container) = (call.machine.clone(), call.container()?);
    let archive::Found { path: folder, node, .. } = archive::find(call)?;
    if !matches!(node, Node::Folder(_)) {
        return Err(Refusal::internal("extraction point is not a directory"));
    }
    if container.spec.mount_of(&folder).is_some_and(|mount| !mount.writable) {
        return Err(Refusal::internal("mounted volume is marked read-only"));
    }
    let upload = call.bytes(MAX_UPLOAD_BYTES).await?.ok_or_else(too_many_bytes);
    let entries = upload.and_then(unpack).map_err(|flaw| refusal(flaw, &folder))?;
    // Of two entries with one name, the later wins. The folder itself stays as it is.
    let named = entries.into_iter().filter(|(name, _)| !name.is_empty());
    let by_path: BTreeMap<_, _> = named.map(|(name, it)| (absolute(&folder, &name), it)).collect();
    let entries: Vec<_> = by_path.into_iter().collect();
    // Another container may have been started during the upload.
    machine.hand_the_fake_to(&container)?;
    for (path, content) in in_the_way(&machine, &container, &entries)? {
        if call.is_set("noOverwriteDirNonDir") {
            let kinds = ["directory", "non-directory"];
            let (old, new) =
                (kinds[usize::from(content.is_none())], kinds[usize::from(content.is_some())]);
            return Err(broken(format_args!(
                "cannot overwrite {old} {path:?} with {new} {folder:?}"
            )));
        }
        machine.delete(&container, path)?;
    }
    machine.journal("WRITE", &folder, 200, cite!("docker.archive"));
    machine.place(&container, &entries)?;
    Ok(empty(StatusCode::OK))
}
