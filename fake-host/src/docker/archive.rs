//! `docker cp` out of a container.

use super::call::{Answer, DockerRequest, Refusal, Response, bytes, empty};
use crate::machine::{Node, absolute};
use base64::{Engine, engine::general_purpose::STANDARD};
use hyper::StatusCode;
use jiff::Timestamp;
use serde::Serialize;
use tar::{Builder, EntryType, Header};

/// Go's `ModeDir` and `ModeNamedPipe`.
const FOLDER_BIT: u32 = 1 << 31;
const PIPE_BIT: u32 = 1 << 25;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PathStat<'a> {
    name: &'a str,
    size: usize,
    mode: u32,
    mtime: Timestamp,
    link_target: &'static str,
}

pub(super) struct Found {
    pub path: String,
    /// Its path in the archive.
    name: String,
    pub node: Node,
    modified: Timestamp,
}

pub(super) fn find(call: &DockerRequest) -> Result<Found, Refusal> {
    let asked = call.query("path");
    let asked = asked.ok_or_else(|| Refusal::bad_request("bad parameter: path cannot be empty"))?;
    let (container, path) = (&call.container()?, absolute("/", &asked));
    // A container's files are its fake's, so one that is down takes the fake first.
    call.machine.hand_the_fake_to(container)?;
    let node = call.machine.node(container, &path).ok_or_else(|| {
        let message = format!("Could not find the file {asked} in container {}", call.subject);
        Refusal::not_found(message)
    })?;
    let last = path.rsplit('/').next().filter(|last| !last.is_empty() && !asked.ends_with("/."));
    let name = last.unwrap_or(".").to_owned();
    Ok(Found { modified: call.machine.modified(container, &path), path, name, node })
}

fn stat_header(found: &Found) -> Result<String, Refusal> {
    let (size, mode) = match &found.node {
        Node::File(content) => (content.len(), 0o644),
        Node::Folder(_) => (4096, FOLDER_BIT | 0o755),
        Node::Pipe => (0, PIPE_BIT | 0o644),
    };
    let stat = PathStat { name: &found.name, size, mode, mtime: found.modified, link_target: "" };
    Ok(STANDARD.encode(serde_json::to_vec(&stat).map_err(Refusal::internal)?))
}

fn with_stat(mut response: Response, stat: String) -> Answer {
    response
        .headers_mut()
        .insert("x-docker-container-path-stat", stat.try_into().map_err(Refusal::internal)?);
    Ok(response)
}

pub(super) fn head(call: &DockerRequest) -> Answer {
    with_stat(empty(StatusCode::OK), stat_header(&find(call)?)?)
}

pub(super) fn get(call: &DockerRequest) -> Answer {
    let (machine, container, top) = (&call.machine, &call.container()?, find(call)?);
    let stat = stat_header(&top)?;
    let (mut archive, mut waiting) = (Builder::new(Vec::new()), vec![top]);
    while let Some(Found { path, mut name, node, modified }) = waiting.pop() {
        let (kind, mode, content) = match &node {
            Node::File(content) => (EntryType::Regular, 0o644, &content[..]),
            Node::Pipe => (EntryType::Fifo, 0o644, &[][..]),
            Node::Folder(children) => {
                name.push('/');
                waiting.extend(children.iter().rev().filter_map(|child| {
                    let path = absolute(&path, child);
                    let (node, modified) =
                        (machine.node(container, &path)?, machine.modified(container, &path));
                    Some(Found { path, name: format!("{name}{child}"), node, modified })
                }));
                (EntryType::Directory, 0o755, &[][..])
            }
        };
        let mut header = Header::new_ustar();
        header.set_entry_type(kind);
        header.set_mode(mode);
        header.set_uid(0);
        header.set_gid(0);
        header.set_size(content.len() as u64);
        header.set_mtime(modified.as_second().unsigned_abs());
        append(&mut archive, header, &name, content).map_err(Refusal::internal)?;
    }
    with_stat(bytes("application/x-tar", archive.into_inner().map_err(Refusal::internal)?), stat)
}

/// Writes the name as it is, where the tar crate would drop a leading `./`. As in Go's writer, one
/// that is long or not ASCII goes into a PAX record.
fn append(
    archive: &mut Builder<Vec<u8>>,
    mut header: Header,
    name: &str,
    content: &[u8],
) -> std::io::Result<()> {
    let field = &mut header.as_old_mut().name;
    if name.len() > field.len() || !name.is_ascii() {
        archive.append_pax_extensions([("path", name.as_bytes())])?;
    }
    for (place, byte) in field.iter_mut().zip(name.bytes().filter(u8::is_ascii)) {
        *place = byte;
    }
    header.set_cksum();
    archive.append(&header, content)
}
