//! `smoke verify`: whether a save or a backup on this machine is whole.
//!
//! The files are the caller's own, so nothing is masked.

use std::path::PathBuf;

use junimo_save_file::{Checked, INFO_FILE, Save, Season, Slot, Source};
use serde::Serialize;

use smoke_core::command::{self, Error};
use smoke_core::escape::printable;
use smoke_core::report;

#[derive(clap::Args)]
pub struct VerifyArgs {
    /// A save file, a save's folder, a Saves folder or a zip
    path: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Verified {
    saves: Vec<VerifiedSave>,
    /// Why the path as a whole was refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

/// The farm's values are those of the main file, and `None` if that is damaged.
#[derive(Serialize)]
struct VerifiedSave {
    name: String,
    ok: bool,
    farm_name: Option<String>,
    year: Option<u32>,
    season: Option<Season>,
    day: Option<u32>,
    farmhands: Vec<String>,
    game_version: Option<String>,
    notes: Vec<String>,
}

pub fn main(VerifyArgs { path, json }: VerifyArgs) -> Result<u8, Error> {
    let checked = Source::open(&path).and_then(|mut source| source.check());
    let checked = checked.map_err(|why| format!("{} {why}", path.display()));
    let text = if json {
        report::pretty(&Verified {
            saves: checked.iter().flatten().map(VerifiedSave::of).collect(),
            error: checked.as_ref().err().cloned(),
        })
    } else {
        checked.iter().flatten().map(lines).collect()
    };
    command::print(&text)?;
    Ok(u8::from(!checked.map_err(Error::Failed)?.iter().all(Checked::is_whole)))
}

impl VerifiedSave {
    fn of(checked: &Checked) -> Self {
        let save = checked.main.as_ref().ok();
        Self {
            name: checked.found.name.clone(),
            ok: checked.is_whole(),
            farm_name: save.map(|it| it.farm_name.clone()),
            year: save.map(|it| it.date.year),
            season: save.map(|it| it.date.season),
            day: save.map(|it| it.date.day),
            farmhands: save.map(farmhands).unwrap_or_default(),
            game_version: save.and_then(|it| it.game_version.clone()),
            notes: notes(checked),
        }
    }
}

/// An unclaimed slot has no name.
fn farmhands(save: &Save) -> Vec<String> {
    save.farmhands.iter().map(|it| it.name.clone()).filter(|name| !name.is_empty()).collect()
}

fn lines(checked: &Checked) -> String {
    let word = if checked.is_whole() { "whole  " } else { "DAMAGED" };
    let mut lines = vec![format!("{word}  {}", checked.found.name)];
    if let Ok(save) = &checked.main {
        let version = save.game_version.as_deref().unwrap_or("unknown");
        let names = farmhands(save);
        let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        lines.push(format!("{} Farm, {}, game version {version}", save.farm_name, save.date));
        lines.push(format!("farmhands: {names}"));
    }
    lines.extend(notes(checked));
    lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n         ") + "\n"
}

/// What is wrong with each file, and what the game would do about it.
fn notes(checked: &Checked) -> Vec<String> {
    let file = |slot: Slot| slot.file_name(&checked.found.name);
    let mut notes = Vec::new();
    if checked.found.is_copy() {
        let folder = checked.found.folder.display();
        notes.push(format!("it is in {folder}, and loads only from a folder of its own name"));
    }
    if let Err(why) = &checked.main {
        notes.push(format!("{} {why}", checked.found.name));
    }
    for (name, why) in [
        (INFO_FILE.to_owned(), checked.info.as_ref().err()),
        (file(Slot::Old), checked.old.as_ref().err()),
        (file(Slot::Temporary), checked.temporary.as_ref().err()),
    ] {
        if let Some(why) = why.filter(|why| **why != junimo_save_file::Error::Missing) {
            notes.push(format!("{name} {why}"));
        }
    }
    if let Ok(loaded) = checked.loaded()
        && loaded.slot != Slot::Main
    {
        notes.push(format!("the game would load {}, of {}", file(loaded.slot), loaded.save.date));
    }
    notes
}
