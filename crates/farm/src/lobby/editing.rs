//! An admin's visit to an editing cabin, from `!lobby create` or `edit` to `save` or `cancel`.

use serde::{Deserialize, Serialize};

use super::layout::{Layout, name_fault};
use super::layout_commands::{Replies, layouts, not_found_with_hint};
use crate::chat::Call;
use crate::{Farm, FarmerId, Level, Place, Tile};

const EDITING_CABIN_OFFSET: i32 = 100;
const EDITING_ENTRY: Tile = Tile::new(5, 6);
const NOT_EDITING: &str = "You are not editing any layout.";
const HOW_TO_START: &str = "Use !lobby create <name> to start editing.";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Session {
    editor: FarmerId,
    layout: String,
    /// What stands in the editing cabin.
    draft: Layout,
    indoors: String,
    came_from: Place,
}

impl Farm {
    pub(crate) fn is_editing_layout(&self, id: FarmerId) -> bool {
        self.lobby.editing.iter().any(|session| session.editor == id)
    }

    pub(super) fn is_being_edited(&self, layout: &str) -> bool {
        self.lobby.editing.iter().any(|session| session.layout == layout)
    }

    /// Ends the editor's session unsaved. Gives the layout's name, and whether it was new.
    pub(super) fn discard_edits(&mut self, editor: FarmerId) -> Option<(String, bool)> {
        let name = self.end_session(editor)?.layout;
        let was_new = self.world.as_mut()?.layouts.discard(&name);
        Some((name, was_new))
    }

    fn end_session(&mut self, editor: FarmerId) -> Option<Session> {
        let session =
            self.lobby.editing.extract_if(.., |session| session.editor == editor).next()?;
        self.warp(editor, session.came_from.clone());
        self.destroy_cabin(&session.indoors);
        Some(session)
    }
}

pub(super) fn create(call: &mut Call, name: &str) -> Replies {
    if let Some(fault) = name_fault(name) {
        return replies![fault, "Use letters, numbers, dash (-), underscore (_) only."];
    }
    if let Some(refusal) = already_editing(call) {
        return refusal;
    }
    // The mod furnishes the new cabin like any lobby, so a new layout starts as the active one.
    let draft = call.farm.lobby_furnishing();
    if !layouts(call).begin(name) {
        return replies![format!("Layout '{name}' already exists or could not be created.")];
    }
    start_session(call, name, draft, "Created");
    with_editing_notes(format!("Created layout '{name}'!"))
}

pub(super) fn edit(call: &mut Call, name: &str) -> Replies {
    if let Some(refusal) = already_editing(call) {
        return refusal;
    }
    let Some(draft) = layouts(call).get(name).cloned() else { return not_found_with_hint(name) };
    start_session(call, name, draft, "Opened");
    with_editing_notes(format!("Editing layout '{name}'"))
}

pub(super) fn save(call: &mut Call) -> Replies {
    let Some(Session { layout: name, draft, .. }) = call.farm.end_session(call.caller) else {
        return replies![NOT_EDITING, "Use !lobby create <name> or !lobby edit <name> to start."];
    };
    call.log(Level::Info, format!("[Lobby] Saved layout '{name}' ({})", draft.counts()));
    layouts(call).save(&name, draft);
    call.farm.refurnish_shared_lobby();
    replies![
        format!("Saved layout '{name}' successfully!"),
        format!("Use '!lobby set {name}' to make it active.")
    ]
}

pub(super) fn cancel(call: &mut Call) -> Replies {
    let Some((name, was_new)) = call.farm.discard_edits(call.caller) else {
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
pub(super) fn spawn(call: &mut Call) -> Replies {
    let Some(name) = session(call).map(|session| session.layout.clone()) else {
        return replies!["You must be editing a layout to set spawn point.", HOW_TO_START];
    };
    let Tile { x, y } = whereabouts(call).tile;
    let Some(layout) = layouts(call).get_mut(&name) else {
        return replies!["Failed to set spawn point."];
    };
    (layout.spawn_x, layout.spawn_y) = (Some(x), Some(y));
    call.log(Level::Info, format!("[Lobby] Set spawn point for '{name}' to ({x}, {y})"));
    replies![
        "Spawn point set to your current position!",
        "New players will spawn here when they join."
    ]
}

pub(super) fn reset(call: &mut Call) -> Replies {
    let location = whereabouts(call).location;
    let Some(session) = session(call) else {
        return replies!["You must be editing a layout to reset it.", HOW_TO_START];
    };
    if session.indoors != location {
        return replies!["Failed to reset cabin. Make sure you are inside it."];
    }
    session.draft.strip();
    let text = format!("[Lobby] Reset editing cabin for layout '{}'", session.layout);
    call.log(Level::Info, text);
    call.farm.furnish(&location, &Layout::default());
    replies!["Cabin reset! All furniture and decorations cleared."]
}

fn start_session(call: &mut Call, name: &str, draft: Layout, verb: &str) {
    let (editor, came_from) = (call.caller, whereabouts(call));
    let indoors = call.farm.build_lobby_cabin(EDITING_CABIN_OFFSET);
    call.farm.furnish(&indoors, &draft);
    call.farm.warp(editor, Place::new(&indoors, EDITING_ENTRY));
    call.farm.lobby.editing.push(Session {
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

fn already_editing(call: &mut Call) -> Option<Replies> {
    Some(replies![
        format!("You are already editing layout '{}'.", session(call)?.layout),
        "Use !lobby save to finish, or !lobby cancel to discard."
    ])
}

fn session<'a>(call: &'a mut Call) -> Option<&'a mut Session> {
    call.farm.lobby.editing.iter_mut().find(|session| session.editor == call.caller)
}

fn whereabouts(call: &Call) -> Place {
    call.farm.farmer(call.caller).map(|farmer| farmer.place.clone()).unwrap_or_default()
}
