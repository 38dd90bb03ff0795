//! `!lobby` and those of its subcommands that need no editing cabin.

use observations::{Cites, cite};

use super::invocation::{Invocation, Replies};
use super::layout_editing;
use super::layout_editing::{not_found, not_found_with_hint};
use crate::outcome::Level;
use crate::rules::lobby_cabins;
use crate::world::{DEFAULT_LAYOUT, Layout, Layouts, name_error};

const EDITING: Cites = cite!("lobby.editing");
const SHARING: Cites = cite!("lobby.export-import");

const HELP: [&str; 17] = [
    "=== Lobby Commands ===",
    "!lobby create <name> - Create new layout",
    "!lobby edit <name> - Edit existing layout",
    "!lobby save - Save and exit editing mode",
    "!lobby cancel - Discard changes and exit editing",
    "!lobby spawn - Set spawn point at your position",
    "!lobby reset - Clear all furniture while editing",
    "!lobby list - List all layouts",
    "!lobby info <name> - Show layout details",
    "!lobby set <name> - Set active layout",
    "!lobby rename <old> <new> - Rename a layout",
    "!lobby copy <src> <dest> - Duplicate a layout",
    "!lobby delete <name> - Delete a layout",
    "!lobby export <name> - Export as string",
    "!lobby import <name> <str> - Import from string",
    "",
    "Workflow: create/edit -> decorate -> spawn -> save -> set",
];

pub(super) fn command(call: &mut Invocation, args: &[&str]) {
    let (subcommand, args) = args.split_first().unwrap_or((&"help", &[]));
    let subcommand = subcommand.to_lowercase();
    match subcommand.as_str() {
        "create" | "edit" | "save" | "cancel" | "spawn" | "reset" => call.farm.cite(EDITING),
        "export" | "import" => call.farm.cite(SHARING),
        _ => {}
    }
    // A name typed with spaces is stored with dashes.
    let name = &args.join("-");
    let replies = match (subcommand.as_str(), args) {
        ("help", _) => HELP.map(String::from).into(),
        ("create" | "edit" | "info" | "set" | "delete" | "export", []) => {
            replies![format!("Usage: !lobby {subcommand} <name>")]
        }
        ("rename", [] | [_]) => replies!["Usage: !lobby rename <old_name> <new_name>"],
        ("copy", [] | [_]) => replies!["Usage: !lobby copy <source> <destination>"],
        ("import", [] | [_]) => {
            replies!["Usage: !lobby import <name> <string>", "The string should start with 'SDVL0'"]
        }
        ("create", _) => layout_editing::create(call, name),
        ("edit", _) => layout_editing::edit(call, name),
        ("save", _) => layout_editing::save(call),
        ("cancel", _) => layout_editing::cancel(call),
        ("spawn", _) => layout_editing::spawn(call),
        ("reset", _) => layout_editing::reset(call),
        ("list", _) => list(call.layouts()),
        ("info", _) => info(call.layouts(), name),
        ("set", _) => set(call, name),
        ("rename", [old, new @ ..]) => rename(call, old, &new.join("-")),
        ("copy", [source, copy_name @ ..]) => copy(call, source, &copy_name.join("-")),
        ("delete", _) => delete(call, name),
        ("export", _) => export(call, name),
        ("import", [name, pieces @ ..]) => import(call, name, &pieces.concat()),
        _ => replies![format!("Unknown subcommand: {subcommand}. Use !lobby help.")],
    };
    for line in replies {
        call.reply(line);
    }
}

fn list(layouts: &Layouts) -> Replies {
    let mut lines = replies!["=== Lobby Layouts ==="];
    for layout in layouts.all() {
        let marker = if layout.name == layouts.active_name() { " [ACTIVE]" } else { "" };
        lines.push(format!("  - {}{marker} ({} items)", layout.name, layout.item_count()));
    }
    lines.extend(layouts.all().is_empty().then(|| "(no layouts)".into()));
    lines
}

fn info(layouts: &Layouts, name: &str) -> Replies {
    let Some(layout) = layouts.get(name) else { return replies![not_found(name)] };
    let spawn = layout.spawn().map_or("default entry".into(), |(x, y)| format!("{x}, {y}"));
    vec![
        format!("=== Layout: {name} ==="),
        format!("Status: {}", if name == layouts.active_name() { "ACTIVE" } else { "inactive" }),
        format!("Cabin: {} (level {})", layout.cabin_skin, layout.upgrade_level),
        format!("Furniture: {}", layout.furniture.len()),
        format!("Objects: {}", layout.objects.len()),
        format!("Wallpapers: {}", layout.wallpapers.len()),
        format!("Floors: {}", layout.floors.len()),
        format!("Spawn: ({spawn})"),
    ]
}

fn set(call: &mut Invocation, name: &str) -> Replies {
    if !call.layouts().activate(name) {
        return not_found_with_hint(name);
    }
    lobby_cabins::refurnish_shared(call.farm);
    call.log(Level::Info, format!("[Lobby] Active layout set to '{name}'"));
    replies![
        format!("Active layout set to '{name}'."),
        "New players will now see this layout in the lobby."
    ]
}

fn rename(call: &mut Invocation, old: &str, new: &str) -> Replies {
    if old == DEFAULT_LAYOUT {
        replies!["Cannot rename the default layout."]
    } else if let Some(fault) = name_error(new) {
        replies![fault]
    } else if call.farm.lobby.is_being_edited(old) {
        replies![format!("Cannot rename '{old}' - it is currently being edited.")]
    } else if call.layouts().rename(old, new) {
        call.log(Level::Info, format!("[Lobby] Renamed layout '{old}' to '{new}'"));
        replies![format!("Renamed '{old}' to '{new}'.")]
    } else {
        replies![
            format!("Cannot rename '{old}'."),
            "Check that it exists and the new name is available."
        ]
    }
}

fn copy(call: &mut Invocation, source: &str, name: &str) -> Replies {
    if let Some(fault) = name_error(name) {
        return replies![fault];
    }
    let original = call.layouts().get(source).cloned();
    if !original.is_some_and(|layout| call.layouts().add(Layout { name: name.into(), ..layout })) {
        return replies![
            format!("Cannot copy '{source}' to '{name}'."),
            "Check that source exists and destination is available."
        ];
    }
    call.log(Level::Info, format!("[Lobby] Copied layout '{source}' to '{name}'"));
    replies![
        format!("Copied '{source}' to '{name}'."),
        format!("Use '!lobby edit {name}' to modify the copy.")
    ]
}

fn delete(call: &mut Invocation, name: &str) -> Replies {
    if name == DEFAULT_LAYOUT {
        replies!["Cannot delete the default layout."]
    } else if call.farm.lobby.is_being_edited(name) {
        replies![format!("Cannot delete '{name}' - it is currently being edited.")]
    } else if call.layouts().active_name() != name && call.layouts().remove(name) {
        call.log(Level::Info, format!("[Lobby] Deleted layout '{name}'"));
        replies![format!("Deleted layout '{name}'.")]
    } else {
        replies![
            format!("Cannot delete '{name}'."),
            "Make sure it exists and is not the active layout."
        ]
    }
}

fn export(call: &mut Invocation, name: &str) -> Replies {
    let Some(exported) = call.layouts().get(name).map(Layout::export) else {
        return replies![not_found(name)];
    };
    let summary = format!("Exported layout '{name}' ({} chars)", exported.len());
    call.log(Level::Info, format!("[Lobby] {summary}"));
    call.log(Level::Info, format!("[Lobby] Export string for '{name}':"));
    call.log(Level::Info, exported);
    replies![format!("{summary}."), "Check the server logs for the export string."]
}

fn import(call: &mut Invocation, name: &str, exported: &str) -> Replies {
    if let Some(fault) = name_error(name) {
        return replies![fault];
    }
    if call.layouts().get(name).is_some() {
        return replies![format!("Import failed: Layout '{name}' already exists")];
    }
    let layout = match Layout::import(name, exported) {
        Ok(layout) => layout,
        Err(cause) => return replies![format!("Import failed: {cause}")],
    };
    call.log(Level::Info, format!("[Lobby] Imported layout '{name}' ({})", layout.counts()));
    let (furniture, objects) = (layout.furniture.len(), layout.objects.len());
    call.layouts().add(layout);
    replies![
        format!("Successfully imported layout '{name}'!"),
        format!("Imported layout '{name}' with {furniture} furniture and {objects} objects"),
        format!("Use '!lobby set {name}' to make it active.")
    ]
}
