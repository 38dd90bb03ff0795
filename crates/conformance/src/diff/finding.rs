//! One way in which one answer differs from the fake's.

use observations::Edit;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Route,
    Status,
    Header,
    Added,
    Removed,
    Renamed,
    Reordered,
    Type,
    /// Null where the fake has a value or leaves the field out, or the other way round.
    Null,
    /// Outside the known set or range.
    Value,
    Format,
    Text,
}

#[derive(Clone, Debug)]
pub struct Finding {
    /// A JSON pointer, a header's name, or `status`.
    pub place: String,
    pub kind: Kind,
    pub fake: Value,
    pub real: Value,
    /// What would make the fake follow, if data can.
    pub edit: Option<Edit>,
}

impl Finding {
    /// For what only the fake's code could follow.
    pub fn open(place: &str, kind: Kind, fake: Value, real: Value) -> Self {
        Self { place: place.into(), kind, fake, real, edit: None }
    }
}

/// The same edit, at another pointer.
pub fn aimed(mut edit: Edit, pointer: String) -> Edit {
    if let Edit::FieldAdded { at, .. }
    | Edit::FieldDropped { at }
    | Edit::FieldRenamed { at, .. }
    | Edit::FieldMoved { at, .. }
    | Edit::FieldRetyped { at, .. }
    | Edit::Value { at, .. } = &mut edit
    {
        *at = pointer;
    }
    edit
}
