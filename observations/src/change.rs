//! One difference between a build and the default.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// `server`, `steam` or `client`.
    #[serde(default = "the_server")]
    pub service: String,
    /// Such as `GET /status`, or `WS ping` for the reply to a message. None means every HTTP answer but a 101.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requests: Vec<String>,
    /// Only answers with this status, as the changes before this one have left it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    #[serde(flatten)]
    pub edit: Edit,
    /// What it rests on. An accepted change rests on the recording beside it instead.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub behaviours: Vec<String>,
}

pub(crate) fn the_server() -> String {
    "server".into()
}

/// `at` is a JSON pointer, in which `*` stands for each item of a list. A field goes behind the first of `after`
/// that is there; with an empty `after` it goes first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Edit {
    /// Only where it is absent. Without `json`, the fake computes the value from the farm.
    FieldAdded {
        at: String,
        after: Vec<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        json: Option<Json>,
    },
    FieldDropped {
        at: String,
    },
    FieldRenamed {
        at: String,
        to: String,
    },
    FieldMoved {
        at: String,
        after: Vec<String>,
    },
    /// The value is converted, and becomes `json` where it cannot be.
    FieldRetyped {
        at: String,
        json: Json,
    },
    /// Every value, or only the one that `was` gives.
    Value {
        at: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        was: Option<Json>,
        json: Json,
    },
    Body {
        text: String,
    },
    Header {
        name: String,
        value: String,
        /// The real value is not always this one.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        varies: bool,
    },
    HeaderDropped {
        name: String,
    },
    Status {
        to: u16,
    },
    RouteGone,
    RoutePublic,
    RouteGuarded,
    Feature {
        name: Feature,
    },
}

/// A difference that is not mere data: the fakes have code for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Feature {
    BootResponder,
    NoCommandCatalogue,
    UnpagedChat,
    StrictSettings,
    TokenExpiry,
}

/// Stored as its text, because TOML has no null.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Json(pub Value);

impl TryFrom<String> for Json {
    type Error = serde_json::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        serde_json::from_str(&text).map(Self)
    }
}

impl From<Json> for String {
    fn from(json: Json) -> Self {
        json.0.to_string()
    }
}

/// The name of the field that a pointer ends in.
pub fn field_name(pointer: &str) -> String {
    pointer.rsplit('/').next().unwrap_or_default().replace("~1", "/").replace("~0", "~")
}

impl Edit {
    /// The field that it is about, if it is about one.
    pub fn pointer(&self) -> Option<&str> {
        match self {
            Self::FieldAdded { at, .. }
            | Self::FieldDropped { at }
            | Self::FieldRenamed { at, .. }
            | Self::FieldMoved { at, .. }
            | Self::FieldRetyped { at, .. }
            | Self::Value { at, .. } => Some(at),
            _ => None,
        }
    }
}

impl Change {
    pub fn covers(&self, service: &str, request: &str, status: u16) -> bool {
        let is_named = if self.requests.is_empty() {
            status != 101
        } else {
            self.requests.iter().any(|named| named == request)
        };
        self.service == service && is_named && self.status.is_none_or(|only| only == status)
    }
}

impl fmt::Display for Change {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.service)?;
        if !self.requests.is_empty() {
            write!(out, " {}", self.requests.join(", "))?;
        }
        if let Some(status) = self.status.filter(|status| *status != 200) {
            write!(out, " ({status})")?;
        }
        write!(out, ": {}", self.edit)
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::FieldAdded { at, json: None, .. } => write!(out, "{at} is added"),
            Self::FieldAdded { at, json: Some(Json(value)), .. } => {
                write!(out, "{at} is added, always as {value}")
            }
            Self::FieldDropped { at } => write!(out, "{at} is dropped"),
            Self::FieldRenamed { at, to } => write!(out, "{at} is renamed to {to}"),
            Self::FieldMoved { at, after } => match after.first() {
                Some(before) => write!(out, "{at} comes after {before}"),
                None => write!(out, "{at} comes first"),
            },
            Self::FieldRetyped { at, json } => write!(out, "{at} has the type of {}", json.0),
            Self::Value { at, was: None, json } => write!(out, "{at} is always {}", json.0),
            Self::Value { at, was: Some(was), json } => {
                write!(out, "{at} is {} in place of {}", json.0, was.0)
            }
            Self::Body { text } => write!(out, "the body is {text:?}"),
            Self::Header { name, value, .. } => write!(out, "header {name} is {value:?}"),
            Self::HeaderDropped { name } => write!(out, "header {name} is dropped"),
            Self::Status { to } => write!(out, "the status is {to}"),
            Self::RouteGone => out.write_str("the route is gone"),
            Self::RoutePublic => out.write_str("needs no key"),
            Self::RouteGuarded => out.write_str("needs the key"),
            Self::Feature { name } => out.write_str(match name {
                Feature::BootResponder => "a script answers on the API port until the mod does",
                Feature::NoCommandCatalogue => "/tmp/server-commands is not written",
                Feature::UnpagedChat => "long chat replies are not paged",
                Feature::StrictSettings => "one unknown choice makes the settings unreadable",
                Feature::TokenExpiry => {
                    "the sidecar tells when a token expires, and the server warns"
                }
            }),
        }
    }
}
