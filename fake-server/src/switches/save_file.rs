use super::SAVES;
use crate::{
    game::storage::SaveFault,
    saves::damage::{Damage, DamageKind},
    server::Server,
};
use runtime::{
    Process, cite,
    switch::{About, Kind, Phrase, Switch, Words},
};

/// The active save is damaged, or cannot be written, while the game plays on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SaveFile {
    /// The second half is gone.
    Cut(DamagedFiles),
    /// The second half is zeros.
    ZeroFilled(DamagedFiles),
    /// All of it is gone.
    Missing(DamagedFiles),
    /// The saves volume is read-only.
    Unwritable,
}

/// Which files a [`SaveFile`] fault damages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DamagedFiles {
    /// The main file, so that a load falls back to the `_old` one.
    Main,
    /// Both, so that no farm loads.
    All,
}

impl Switch for SaveFile {
    const ABOUT: About = About {
        name: "save-file",
        default: "whole",
        group: SAVES,
        kind: Kind::Cause,
        effect: "The active save's main file is cut in half, zero-filled from the middle, or \
                 missing. The game plays on, and each night's save is damaged in turn. A restart \
                 or a reload falls back to the `_old` file. With `files=all`, that is damaged \
                 too, and no farm loads. `unwritable` makes the saves volume read-only. Only a \
                 fake's own files are damaged, and `whole` mends them. A server that loaded \
                 no farm then needs a restart.",
        cites: cite!("fault.damaged-save"),
    };
    const EXAMPLES: &[&str] = &["cut", "zero-filled", "missing", "cut files=all", "unwritable"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        let damage = match words.kind().as_str() {
            "cut" => Self::Cut,
            "zero-filled" => Self::ZeroFilled,
            "missing" => Self::Missing,
            "unwritable" => return Ok(Self::Unwritable),
            _ => return Err(words.unknown_kind()),
        };
        match words.text("files").unwrap_or("main") {
            "main" => Ok(damage(DamagedFiles::Main)),
            "all" => Ok(damage(DamagedFiles::All)),
            _ => Err("files is main or all".into()),
        }
    }

    fn print(&self) -> Phrase {
        let (kind, files) = match *self {
            Self::Cut(files) => ("cut", files),
            Self::ZeroFilled(files) => ("zero-filled", files),
            Self::Missing(files) => ("missing", files),
            Self::Unwritable => return Phrase::new("unwritable"),
        };
        Phrase::new(kind).with("files", (files == DamagedFiles::All).then_some("all"))
    }
}

pub(super) fn seam(server: &Server, _: Option<&SaveFile>) {
    server.game().storage.follow_switch();
}

/// The storage asks for it at each write, and at a boot, before there is a server.
pub(crate) fn fault(process: &Process) -> SaveFault {
    let fault = process.switch::<SaveFile>();
    SaveFault { damage: fault.and_then(damage), is_unwritable: fault == Some(SaveFile::Unwritable) }
}

fn damage(fault: SaveFile) -> Option<Damage> {
    let (kind, files) = match fault {
        SaveFile::Cut(files) => (DamageKind::Cut, files),
        SaveFile::ZeroFilled(files) => (DamageKind::ZeroFilled, files),
        SaveFile::Missing(files) => (DamageKind::Missing, files),
        SaveFile::Unwritable => return None,
    };
    Some(Damage { kind, old_too: files == DamagedFiles::All })
}
