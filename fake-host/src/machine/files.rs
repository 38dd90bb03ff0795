//! A container's file system: the fake's files, its console's copy and its console's pipe.

use super::{Machine, disk};
use crate::project::{Container, Kind, MODS};
use bytes::Bytes;
use control::image::{CLIENT_OUTPUT, GAME_STARTS, SERVER_OUTPUT, terminal};
use dotnet::without_dot_segments;
use jiff::Timestamp;
use runtime::LogLine;
use std::collections::BTreeSet;

pub(crate) use control::image::CONSOLE_PIPE;

pub(super) const MOD_MANIFEST: &str = "/data/Mods/JunimoServer/manifest.json";

pub(crate) enum Node {
    File(Bytes),
    /// The names in it.
    Folder(BTreeSet<String>),
    Pipe,
}

/// Resolves `path` against the folder `from`.
pub(crate) fn absolute(from: &str, path: &str) -> String {
    let whole = if path.starts_with('/') { path.into() } else { format!("{from}/{path}") };
    let parts: Vec<_> = whole.split('/').filter(|part| !part.is_empty()).collect();
    let path = without_dot_segments(&format!("/{}", parts.join("/")));
    format!("/{}", path.trim_matches('/'))
}

impl Container {
    /// What the game has printed since it last started.
    fn game_output(&self) -> Option<Vec<LogLine>> {
        let mut lines = self.log_tail(u64::MAX);
        lines.retain(LogLine::is_the_programs);
        let start = lines.iter().rposition(|line| line.text.contains(GAME_STARTS));
        // A long log has lost its first lines.
        let has_started = start.is_some() || (self.has_the_fake() && self.fake().serves_http());
        has_started.then(|| lines.split_off(start.map_or(0, |start| start + 1)))
    }

    /// The paths that the start script makes.
    pub fn script_files(&self) -> &'static [&'static str] {
        match self.kind() {
            Kind::Server => &[SERVER_OUTPUT, CONSOLE_PIPE],
            Kind::Client => &[CLIENT_OUTPUT],
            _ => &[],
        }
    }
}

impl Machine {
    /// `path` is absolute.
    pub fn node(&self, container: &Container, path: &str) -> Option<Node> {
        let files = &container.fake().files;
        if container.script_files().contains(&path) {
            let lines = container.game_output()?;
            let text = || {
                lines
                    .iter()
                    .map(|line| {
                        self.as_printed_inside(container, &terminal::coloured(line)) + "\r\n"
                    })
                    .collect::<String>()
            };
            return Some(if path == CONSOLE_PIPE { Node::Pipe } else { Node::File(text().into()) });
        }
        // A folder that no fake made may hold real saves and tokens.
        let is_shown = !files.locate(path).0.is_foreign();
        if is_shown && let Ok(content) = files.read(path) {
            return Some(Node::File(content));
        }
        let mounts = self.mounts(container);
        let mut fixed: Vec<_> = mounts.iter().map(|mount| mount.destination.as_str()).collect();
        fixed.extend(["/tmp", container.kind().working_folder()]);
        if container.kind() == Kind::Server {
            // A mount over all the mods hides the image's. One over this mod stands for another version of it.
            let has_the_mod = !mounts.iter().any(|mount| mount.holds(MODS));
            if has_the_mod && path == MOD_MANIFEST {
                return Some(Node::File(self.mod_manifest(container).into()));
            }
            fixed.push(if has_the_mod { MOD_MANIFEST } else { MODS });
        }
        if path == "/tmp" && container.game_output().is_some() {
            fixed.extend(container.script_files());
        }
        let prefix = format!("{}/", path.trim_end_matches('/'));
        let below = fixed.iter().filter_map(|fixed| fixed.strip_prefix(&prefix)?.split('/').next());
        let mut names: BTreeSet<_> = below.map(str::to_owned).collect();
        if is_shown {
            let is_inside = |name: &String| !disk::is_set_aside(files, &format!("{prefix}{name}"));
            names.extend(files.list(path).into_iter().filter(is_inside));
        }
        let is_kept = || files.exists(path) || files.exists(&disk::keeper(path));
        let exists = !names.is_empty() || fixed.contains(&path) || (is_shown && is_kept());
        exists.then_some(Node::Folder(names))
    }

    pub fn modified(&self, container: &Container, path: &str) -> Timestamp {
        let files = &container.fake().files;
        let time = match path {
            SERVER_OUTPUT | CLIENT_OUTPUT => container.log_tail(1).last().map(|line| line.at),
            // A folder in memory is as new as its newest file.
            _ => files.modified(path).or_else(|| {
                let inside = files.list(path).into_iter().map(|name| absolute(path, &name));
                inside.chain([disk::keeper(path)]).filter_map(|path| files.modified(&path)).max()
            }),
        };
        time.map_or_else(|| self.created(), |time| self.shown(time))
    }
}
