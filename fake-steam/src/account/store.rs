//! An account's folder: its saved session and its cached ticket.
//!
//! In a volume that is not ours those files hold real secrets. They are never opened there: a made-up session stands
//! in for a real one, and a real ticket counts as absent.

use super::Account;
use crate::config;
use dotnet::{
    Exception,
    system_text_json::{self, Escaping, Options, compact},
};
use parking_lot::Mutex;
use runtime::{Files, Process};
use serde::{Serialize, de::IgnoredAny};
use serde_json::Value;
use std::{collections::BTreeSet, io};

const SESSION: &str = "session.json";

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Session {
    pub username: String,
    pub refresh_token: String,
}

pub(super) struct Store {
    files: Files,
    folder: String,
    old_session: String,
    foreign: bool,
    written: Mutex<BTreeSet<&'static str>>,
}

impl Store {
    pub fn open(process: &Process, username: &str) -> Result<Self, Exception> {
        let (files, root) = (process.files().clone(), config::session_dir(process.env()));
        let folder = format!("{root}/{username}");
        files.make_folder(&folder).map_err(|error| Exception::io(&error, &folder))?;
        let foreign = files.locate(&folder).0.is_foreign();
        let old_session = format!("{root}/session-{username}.json");
        Ok(Self { files, folder, old_session, foreign, written: Mutex::default() })
    }

    fn path(&self, name: &str) -> String {
        format!("{}/{name}", self.folder)
    }

    /// `None` for a file that may be real. The byte order mark is dropped, as `File.ReadAllText` does.
    pub fn read(&self, name: &str) -> Option<io::Result<Vec<u8>>> {
        let without_mark =
            |bytes: &[u8]| bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).to_vec();
        (!self.foreign || self.written.lock().contains(name))
            .then(|| self.files.read(&self.path(name)).map(|bytes| without_mark(&bytes)))
    }

    pub fn write(&self, name: &'static str, value: &impl Serialize) -> io::Result<()> {
        self.files.write(&self.path(name), compact(value, Escaping::Default))?;
        self.written.lock().insert(name);
        Ok(())
    }
}

impl Account {
    pub fn has_saved_session(&self) -> bool {
        self.store.files.exists(&self.store.path(SESSION))
    }

    pub(super) fn migrate_session(&self) {
        let Store { files, old_session, foreign, .. } = &self.store;
        if self.has_saved_session() || !files.exists(old_session) {
            return;
        }
        let moved = if *foreign {
            self.store.write(SESSION, &self.made_up_session())
        } else {
            files
                .read(old_session)
                .and_then(|session| files.write(&self.store.path(SESSION), session))
                .and_then(|()| files.remove(old_session))
        };
        match moved {
            Ok(()) => self.log("Migrated session from old format"),
            Err(error) => self
                .log(format!("Session migration failed: {}", Exception::io(&error, old_session))),
        }
    }

    fn made_up_session(&self) -> Session {
        let username = self.username().to_owned();
        Session { refresh_token: self.context.steam.issue_token(&username), username }
    }

    pub(super) fn save_session(&self, session: &Session) -> Result<(), Exception> {
        let draft = self.store.path("session.json.tmp");
        self.store.write(SESSION, session).map_err(|error| Exception::io(&error, &draft))?;
        self.context.keep_secret(&session.refresh_token);
        self.log(format!("Session saved for {}", session.username));
        Ok(())
    }

    /// A damaged file is logged and counts as none. JSON of the wrong shape is an error, as it really is.
    pub fn saved_session(&self) -> Result<Option<Session>, Exception> {
        if !self.has_saved_session() {
            return Ok(None);
        }
        let session = match self.store.read(SESSION) {
            Some(read) => read
                .map_err(|error| Exception::io(&error, &self.store.path(SESSION)))
                .and_then(parse),
            None => {
                let session = self.made_up_session();
                // Kept in memory, so that the token stays the same.
                self.store.write(SESSION, &session).ok();
                Ok(session)
            }
        };
        match session {
            Ok(session) => {
                self.context.keep_secret(&session.refresh_token);
                Ok(Some(session))
            }
            Err(error) if error.is_invalid_operation() => Err(error),
            Err(error) => {
                self.log(format!("Failed to load session: {error}"));
                Ok(None)
            }
        }
    }
}

fn parse(json: Vec<u8>) -> Result<Session, Exception> {
    system_text_json::read::<IgnoredAny>(&json, Options::STRICT)
        .map_err(|error| Exception::new(error.syntax_message().unwrap_or_default()))?;
    let root: Value =
        serde_json::from_slice(&json).map_err(|error| Exception::new(error.to_string()))?;
    let members = root.as_object().ok_or_else(|| wrong_kind("Object", &root))?;
    let text = |key| match members.get(key) {
        Some(Value::String(text)) => Ok(text.clone()),
        Some(Value::Null) => Ok(String::new()),
        Some(other) => Err(wrong_kind("String", other)),
        None => Err(Exception::new("The given key was not present in the dictionary.")),
    };
    Ok(Session { username: text("username")?, refresh_token: text("refreshToken")? })
}

fn wrong_kind(wanted: &str, found: &Value) -> Exception {
    let found = match found {
        Value::Null => "Null",
        Value::Bool(true) => "True",
        Value::Bool(false) => "False",
        Value::Number(_) => "Number",
        Value::String(_) => "String",
        Value::Array(_) => "Array",
        Value::Object(_) => "Object",
    };
    Exception::invalid_operation(format!(
        "The requested operation requires an element of type '{wanted}', but the target element has type '{found}'."
    ))
}
