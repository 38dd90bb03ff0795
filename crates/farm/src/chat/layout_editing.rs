//! An admin's visit to an editing cabin, from `!lobby create` or `edit` to `save` or `cancel`.

use super::invocation::{Invocation, Replies};
use crate::outcome::Level;
use crate::parts::Session;
use crate::rules::{lobby, lobby_cabins, movement};
use crate::world::{Layout, Place, Tile, name_error};

const EDITING_CABIN_OFFSET: i32 = 100;
const EDITING_ENTRY: Tile = Tile::new(5, 6);
const NOT_EDITING: &str = "You are not editing any layout.";
const HOW_TO_START: &str = "Use !lobby create <name> to start editing.";

pub(super) fn create(call: &mut Invocation, name: &str) -> Replies {
    if let Some(fault) = name_error(name) {
        return replies![fault, "Use letters, numbers, dash (-), underscore (_) only."];
    }
    if let Some(refusal) = already_editing(call) {
        return refusal;
    }
    // The mod furnishes the new cabin like any lobby, so a new layout starts as the active one.
    let draft = lobby_cabins::furnishing(call.farm);
    if !call.layouts().begin(name) {
        return replies![format!("Layout '{name}' already exists or could not be created.")];
    }
    start_session(call, name, draft, "Created");
    with_editing_notes(format!("Created layout '{name}'!"))
}

pub(super) fn edit(call: &mut Invocation, name: &str) -> Replies {
    if let Some(refusal) = already_editing(call) {
        return refusal;
    }
    let Some(draft) = call.layouts().get(name).cloned() else { return not_found_with_hint(name) };
    start_session(call, name, draft, "Opened");
    with_editing_notes(format!("Editing layout '{name}'"))
}

pub(super) fn save(call: &mut Invocation) -> Replies {
    let Some(Session { layout: name, draft, .. }) = lobby::end_session(call.farm, call.caller)
    else {
        return replies![NOT_EDITING, "Use !lobby create <name> or !lobby edit <name> to start."];
    };
    call.log(Level::Info, format!("[Lobby] Saved layout '{name}' ({})", draft.counts()));
    call.layouts().save(&name, draft);
    lobby_cabins::refurnish_shared(call.farm);
    replies![
        format!("Saved layout '{name}' successfully!"),
        format!("Use '!lobby set {name}' to make it active.")
    ]
}

pub(super) fn cancel(call: &mut Invocation) -> Replies {
    let Some((name, was_new)) = lobby::discard_edits(call.farm, call.caller) else {
        return replies![NOT_EDITING];
    };
    call.log(Level::Info, format!("[Lobby] Cancelled editing session for layout '{name}'"));
    if was_new {
        replies![format!("Cancelled. New layout '{name}' was discarded.")]
    } else {
        replies![format!("Cancelled. Changes to '{name}' were discarded.")]
    }
}

/// Unlike other edits, this one is stored at once, and `!lobby cancel` does not undo it.
pub(super) fn spawn(call: &mut Invocation) -> Replies {
    let Some(name) = call.farm.lobby.session(call.caller).map(|session| session.layout.clone())
    else {
        return replies!["You must be editing a layout to set spawn point.", HOW_TO_START];
    };
    let Tile { x, y } = whereabouts(call).tile;
    if !call.layouts().set_spawn(&name, Tile { x, y }) {
        return replies!["Failed to set spawn point."];
    }
    call.log(Level::Info, format!("[Lobby] Set spawn point for '{name}' to ({x}, {y})"));
    replies![
        "Spawn point set to your current position!",
        "New players will spawn here when they join."
    ]
}

pub(super) fn reset(call: &mut Invocation) -> Replies {
    let location = whereabouts(call).location;
    let Some(session) = call.farm.lobby.session(call.caller) else {
        return replies!["You must be editing a layout to reset it.", HOW_TO_START];
    };
    if session.indoors != location {
        return replies!["Failed to reset cabin. Make sure you are inside it."];
    }
    let text = format!("[Lobby] Reset editing cabin for layout '{}'", session.layout);
    call.farm.lobby.strip_draft(call.caller);
    call.log(Level::Info, text);
    lobby_cabins::furnish(call.farm, &location, &Layout::default());
    replies!["Cabin reset! All furniture and decorations cleared."]
}

fn start_session(call: &mut Invocation, name: &str, draft: Layout, verb: &str) {
    let (editor, came_from) = (call.caller, whereabouts(call));
    let indoors = lobby_cabins::build(call.farm, EDITING_CABIN_OFFSET);
    lobby_cabins::furnish(call.farm, &indoors, &draft);
    movement::warp(call.farm, editor, Place::new(&indoors, EDITING_ENTRY));
    call.farm.lobby.open_session(Session {
        editor,
        layout: name.into(),
        draft,
        indoors,
        came_from,
    });
    call.log(Level::Info, format!("[Lobby] {verb} layout '{name}' for editing by admin {editor}"));
}

fn with_editing_notes(first_line: String) -> Replies {
    replies![
        first_line,
        "Editing mode: Permanent daylight, immune to exhaustion/sleep.",
        "Other players can sleep - you'll keep editing!",
        "Commands: !lobby spawn, !lobby reset, !lobby save, !lobby cancel"
    ]
}

fn already_editing(call: &Invocation) -> Option<Replies> {
    Some(replies![
        format!(
            "You are already editing layout '{}'.",
            call.farm.lobby.session(call.caller)?.layout
        ),
        "Use !lobby save to finish, or !lobby cancel to discard."
    ])
}

fn whereabouts(call: &Invocation) -> Place {
    call.farm.farmer(call.caller).map(|farmer| farmer.place.clone()).unwrap_or_default()
}

pub(super) fn not_found_with_hint(name: &str) -> Replies {
    replies![not_found(name), "Use !lobby list to see available layouts."]
}

pub(super) fn not_found(name: &str) -> String {
    format!("Layout '{name}' not found.")
}
