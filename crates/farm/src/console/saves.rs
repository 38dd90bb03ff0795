//! The console's `saves` command.

use observations::{Cites, cite};

use crate::outcome::{Level, Refusal};
use crate::rules::{import, leaving, loading, messages};
use crate::settings::FarmType;
use crate::state::Farm;
use crate::test_command::Imported;
use crate::world::World;

const CITES: Cites = cite!("import.saves-command");
const RELOAD: Cites = cite!("import.reload-guard");

pub(crate) fn run(farm: &mut Farm, args: &[&str]) -> Result<(), Refusal> {
    let Some(subcommand) = args.first() else { return list_saves(farm) };
    match (subcommand.to_lowercase().as_str(), args.get(1)) {
        ("info", Some(name)) => describe_save(farm, name),
        ("info", None) => warn_and_refuse(farm, CITES, "Usage: saves info <saveName>"),
        ("import", Some(name)) => import_from_console(farm, name, args),
        ("import", None) => {
            let usage = "Usage: saves import <saveName> [--swap-host-to <id>] \
                         [--reload | --force-reload]";
            warn_and_refuse(farm, CITES, usage)
        }
        ("reload", _) => {
            reload_from_console(farm, flag(args, "--force").is_some(), "reloading the active world")
        }
        _ => {
            let text =
                format!("Unknown saves subcommand: {subcommand}. Use: saves [info|import|reload]");
            warn_and_refuse(farm, CITES, text)
        }
    }
}

fn list_saves(farm: &mut Farm) -> Result<(), Refusal> {
    let names = farm.saves.folders();
    if names.is_empty() {
        return warn_and_refuse(farm, CITES, "No saves directory found.");
    }
    farm.log(Level::Info, CITES, "Available Saves:");
    for name in names {
        let details = farm.saves.main_file(&name).ok().map_or_else(String::new, |save| {
            format!("  {}, {} cabins", farm_type(save).1, cabin_count(save))
        });
        let line = if import::is_loaded_save(farm, &name) {
            format!("  * {name}  (active - currently loaded){details}")
        } else {
            format!("    {name}{details}")
        };
        farm.log(Level::Info, CITES, line);
    }
    Ok(())
}

fn describe_save(farm: &mut Farm, name: &str) -> Result<(), Refusal> {
    let Ok(save) = farm.saves.main_file(name) else {
        let text = if farm.saves.has_folder(name) {
            format!("Could not read save info for '{name}'.")
        } else {
            format!("Save '{name}' not found.")
        };
        return warn_and_refuse(farm, CITES, text);
    };
    let (stored, shown) = farm_type(save);
    let farm_type = if stored == shown { shown } else { format!("{shown} ({stored})") };
    let lines = [
        format!("Save: {name}"),
        format!("  Farm Type:  {farm_type}"),
        format!("  Farm Name:  {}", save.farm_name),
        format!("  Cabins:     {}", cabin_count(save)),
    ];
    let names = save.older_cabins.as_ref().map(|it| &it.names).filter(|names| !names.is_empty());
    let players = names.map(|names| format!("  Players:    {}", names.join(", ")));
    for line in lines.into_iter().chain(players) {
        farm.log(Level::Info, CITES, line);
    }
    Ok(())
}

fn import_from_console(farm: &mut Farm, name: &str, args: &[&str]) -> Result<(), Refusal> {
    let swap_host_to = flag(args, "--swap-host-to").map(|index| args.get(index + 1).copied());
    if swap_host_to == Some(None) {
        let text = "--swap-host-to requires a platform id (e.g. a Steam64 or GOG Galaxy id).";
        return warn_and_refuse(farm, CITES, text);
    }
    let force = flag(args, "--force-reload").is_some();
    let reload = force || flag(args, "--reload").is_some();
    let Ok(imported) = import::import_save(farm, name, swap_host_to.flatten()) else {
        let text = format!("Import of '{name}' did not complete (see warning above).");
        return warn_and_refuse(farm, CITES, text);
    };
    let swapped = |owner: &str| {
        format!(
            "Imported '{name}' with host swap (former owner '{owner}' → cabin farmhand bound \
             to the provided id)."
        )
    };
    let done = match &imported {
        Imported::AsIs => format!("Imported '{name}' as-is."),
        Imported::Swapped { owner_name, .. } => swapped(owner_name),
        Imported::Unchanged => swapped("0"),
        Imported::Repointed { .. } => {
            format!("Re-pointed the pending host-swap bind for '{name}'.")
        }
    };
    let next = match (imported == Imported::AsIs, reload) {
        (true, true) => "Reloading to apply…",
        (true, false) => "Restart the server to load it.",
        (false, true) => "Reloading to finalize…",
        (false, false) => "Restart the server to finalize.",
    };
    farm.log(Level::Info, CITES, format!("{done} {next}"));
    if reload {
        // A refused reload has logged why, and the import stands all the same.
        reload_from_console(farm, force, &format!("applying imported save '{name}'")).ok();
    }
    Ok(())
}

fn reload_from_console(farm: &mut Farm, force: bool, purpose: &str) -> Result<(), Refusal> {
    if farm.world.is_none() {
        let text = format!(
            "No active world loaded — skipping reload ({purpose}). \
             It will load on the next restart."
        );
        return warn_and_refuse(farm, RELOAD, text);
    }
    let (ids, names): (Vec<_>, Vec<_>) =
        farm.online().map(|farmer| (farmer.id, farmer.name.clone())).unzip();
    let (count, names) = (ids.len(), names.join(", "));
    if count > 0 && !force {
        let text = format!(
            "Refusing to reload while {count} player(s) are connected: {names}. \
             Re-run with --force-reload to kick them, or restart when they leave."
        );
        return warn_and_refuse(farm, RELOAD, text);
    }
    if count > 0 {
        messages::announce(
            farm,
            "Server is reloading to apply a save change — reconnect in a moment.",
        );
        for id in ids {
            leaving::kick(farm, id, "Kicked");
        }
        farm.log(Level::Info, RELOAD, format!("Kicked {count} player(s) before reload: {names}"));
    }
    farm.log(Level::Info, RELOAD, format!("Reloading the active world ({purpose})…"));
    match loading::reload(farm) {
        Ok(_) => farm.log(Level::Info, RELOAD, format!("World reloaded ({purpose}).")),
        Err(cause) => farm.log(Level::Warn, RELOAD, format!("World reload failed: {cause}")),
    }
    Ok(())
}

fn warn_and_refuse(farm: &mut Farm, cites: Cites, text: impl Into<String>) -> Result<(), Refusal> {
    let text = text.into();
    farm.log(Level::Warn, cites, &text);
    Err(Refusal::Other(text))
}

fn flag(args: &[&str], name: &str) -> Option<usize> {
    args.iter().position(|arg| arg.eq_ignore_ascii_case(name))
}

fn cabin_count(save: &World) -> usize {
    save.older_cabins.as_ref().map_or(save.cabins.len(), |older| older.count)
}

/// As a save stores it, and as people call it.
fn farm_type(save: &World) -> (String, String) {
    let stored = save.map.as_saved();
    let shown = FarmType::from_text(&stored).display_name();
    (stored, shown)
}
