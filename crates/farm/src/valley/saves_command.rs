//! The console's `saves` command.

use std::collections::BTreeSet;

use observations::{Cites, cite};

use super::Imported;
use crate::settings::FarmType;
use crate::{Farm, Level, Refusal, World};

const CITES: Cites = cite!("import.saves-command");
const RELOAD: Cites = cite!("import.reload-guard");

impl Farm {
    pub(crate) fn saves_command(&mut self, args: &[&str]) -> Result<(), Refusal> {
        let Some(subcommand) = args.first() else { return self.list_saves() };
        match (subcommand.to_lowercase().as_str(), args.get(1)) {
            ("info", Some(name)) => self.describe_save(name),
            ("info", None) => self.warn_and_refuse(CITES, "Usage: saves info <saveName>"),
            ("import", Some(name)) => self.import_from_console(name, args),
            ("import", None) => {
                let usage = "Usage: saves import <saveName> [--swap-host-to <id>] \
                             [--reload | --force-reload]";
                self.warn_and_refuse(CITES, usage)
            }
            ("reload", _) => self
                .reload_from_console(flag(args, "--force").is_some(), "reloading the active world"),
            _ => {
                let text = format!(
                    "Unknown saves subcommand: {subcommand}. Use: saves [info|import|reload]"
                );
                self.warn_and_refuse(CITES, text)
            }
        }
    }

    fn list_saves(&mut self) -> Result<(), Refusal> {
        let names: BTreeSet<_> =
            self.saves.keys().chain(&self.happenings.damaged_saves).cloned().collect();
        if names.is_empty() {
            return self.warn_and_refuse(CITES, "No saves directory found.");
        }
        self.log(Level::Info, CITES, "Available Saves:");
        for name in names {
            let details = self.main_file(&name).ok().map_or_else(String::new, |save| {
                format!("  {}, {} cabins", farm_type(save).1, save.cabins.len())
            });
            let line = if self.is_loaded_save(&name) {
                format!("  * {name}  (active - currently loaded){details}")
            } else {
                format!("    {name}{details}")
            };
            self.log(Level::Info, CITES, line);
        }
        Ok(())
    }

    fn describe_save(&mut self, name: &str) -> Result<(), Refusal> {
        let Ok(save) = self.main_file(name) else {
            let text = if self.has_save_folder(name) {
                format!("Could not read save info for '{name}'.")
            } else {
                format!("Save '{name}' not found.")
            };
            return self.warn_and_refuse(CITES, text);
        };
        let (stored, shown) = farm_type(save);
        let farm_type = if stored == shown { shown } else { format!("{shown} ({stored})") };
        let lines = [
            format!("Save: {name}"),
            format!("  Farm Type:  {farm_type}"),
            format!("  Farm Name:  {}", save.farm_name),
            format!("  Cabins:     {}", save.cabins.len()),
        ];
        for line in lines {
            self.log(Level::Info, CITES, line);
        }
        Ok(())
    }

    fn import_from_console(&mut self, name: &str, args: &[&str]) -> Result<(), Refusal> {
        let swap_host_to = flag(args, "--swap-host-to").map(|index| args.get(index + 1).copied());
        if swap_host_to == Some(None) {
            let text = "--swap-host-to requires a platform id (e.g. a Steam64 or GOG Galaxy id).";
            return self.warn_and_refuse(CITES, text);
        }
        let force = flag(args, "--force-reload").is_some();
        let reload = force || flag(args, "--reload").is_some();
        let Ok(imported) = self.import_save(name, swap_host_to.flatten()) else {
            let text = format!("Import of '{name}' did not complete (see warning above).");
            return self.warn_and_refuse(CITES, text);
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
        self.log(Level::Info, CITES, format!("{done} {next}"));
        if reload {
            // A refused reload has logged why, and the import stands all the same.
            self.reload_from_console(force, &format!("applying imported save '{name}'")).ok();
        }
        Ok(())
    }

    fn reload_from_console(&mut self, force: bool, purpose: &str) -> Result<(), Refusal> {
        if self.world.is_none() {
            let text = format!(
                "No active world loaded — skipping reload ({purpose}). \
                 It will load on the next restart."
            );
            return self.warn_and_refuse(RELOAD, text);
        }
        let (ids, names): (Vec<_>, Vec<_>) =
            self.online().map(|farmer| (farmer.id, farmer.name.clone())).unzip();
        let (count, names) = (ids.len(), names.join(", "));
        if count > 0 && !force {
            let text = format!(
                "Refusing to reload while {count} player(s) are connected: {names}. \
                 Re-run with --force-reload to kick them, or restart when they leave."
            );
            return self.warn_and_refuse(RELOAD, text);
        }
        if count > 0 {
            self.announce("Server is reloading to apply a save change — reconnect in a moment.");
            for id in ids {
                self.kick(id, "Kicked");
            }
            self.log(
                Level::Info,
                RELOAD,
                format!("Kicked {count} player(s) before reload: {names}"),
            );
        }
        self.log(Level::Info, RELOAD, format!("Reloading the active world ({purpose})…"));
        match self.reload() {
            Ok(_) => self.log(Level::Info, RELOAD, format!("World reloaded ({purpose}).")),
            Err(cause) => self.log(Level::Warn, RELOAD, format!("World reload failed: {cause}")),
        }
        Ok(())
    }

    fn warn_and_refuse(&mut self, cites: Cites, text: impl Into<String>) -> Result<(), Refusal> {
        let text = text.into();
        self.log(Level::Warn, cites, &text);
        Err(Refusal::Other(text))
    }
}

fn flag(args: &[&str], name: &str) -> Option<usize> {
    args.iter().position(|arg| arg.eq_ignore_ascii_case(name))
}

/// As a save stores it, and as people call it.
fn farm_type(save: &World) -> (String, String) {
    let stored = save.map.as_saved();
    let shown = FarmType::from_text(&stored).display_name();
    (stored, shown)
}
