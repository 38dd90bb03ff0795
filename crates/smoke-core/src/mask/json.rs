//! Masks JSON. It works on the text, so that every other byte stays as it came,
//! and so that an answer which broke off is masked as well.

use super::stand_ins::ID_DIGITS;
use super::{Mask, Private};

/// Fields whose values are the game's own words and figures. A player called `spring` or `15`
/// must not change them.
const PUBLIC: [&str; 17] = [
    "phase",
    "status",
    "season",
    "type",
    "strategy",
    "cabinstrategy",
    "farmtypekey",
    "ownerplatform",
    "serverversion",
    "gameversion",
    "timestamp",
    "lastupdated",
    "capturedat",
    "startedatutc",
    "connectionstatuscode",
    "manifestid",
    "downloadedat",
];

/// `field` is in lower case, without underscores.
fn private_field(field: &str, is_text: bool) -> Option<Private> {
    Some(match field {
        "name" | "ownername" | "playername" | "username" | "user" | "author" | "groomname"
        | "spouse"
            if is_text =>
        {
            Private::Name
        }
        "pass" | "password" | "token" | "refreshtoken" | "ticket" | "apikey" => Private::Credential,
        "steamid" | "lobbyid" | "adminsteamids" | "userid" | "uniqueid" => Private::Id,
        // A ready check's `id` is a word.
        "id"
        | "ownerid"
        | "playerid"
        | "groomid"
        | "uniquemultiplayerid"
        | "farmhandreferenceuid"
        | "otherfarmeruids"
        | "disconnectingfarmers"
        | "savedpositionplayerids"
            if !is_text =>
        {
            Private::Id
        }
        _ if field.ends_with("invitecode") && is_text => Private::InviteCode,
        _ => return None,
    })
}

enum Piece<'a> {
    Text { field: &'a str, value: &'a str },
    Digits { field: &'a str, value: &'a str },
    Key(&'a str),
}

/// Copies `json`, with each piece for which `visit` gives a replacement replaced.
fn rewrite(json: &str, mut visit: impl FnMut(Piece) -> Option<String>) -> String {
    let (mut copy, mut field, mut rest) = (String::with_capacity(json.len()), String::new(), json);
    while !rest.is_empty() {
        let (token, after) = rest.split_at(token_length(rest));
        let replacement = if !token.starts_with('"') {
            let is_number = token.bytes().all(|byte| byte.is_ascii_digit());
            is_number.then(|| visit(Piece::Digits { field: &field, value: token })).flatten()
        } else if after.trim_start().starts_with(':') {
            field = token.trim_matches('"').replace('_', "").to_lowercase();
            visit(Piece::Key(token))
        } else if let Ok(value) = serde_json::from_str::<String>(token) {
            let masked = visit(Piece::Text { field: &field, value: &value });
            masked.filter(|masked| *masked != value).map(|m| serde_json::Value::from(m).to_string())
        } else {
            // A string that broke off cannot be matched with what is known.
            Some("\"".to_owned())
        };
        copy += replacement.as_deref().unwrap_or(token);
        rest = after;
    }
    copy
}

fn token_length(text: &str) -> usize {
    let starts_value = |letter: char| letter == '"' || letter.is_ascii_digit();
    let end = if let Some(inside) = text.strip_prefix('"') {
        let mut escaped = false;
        let closes = |letter| {
            let closes = letter == '"' && !escaped;
            escaped = letter == '\\' && !escaped;
            closes
        };
        inside.find(closes).map(|at| at + 2)
    } else if text.starts_with(starts_value) {
        text.find(|letter: char| !letter.is_ascii_digit() && !".eE+-".contains(letter))
    } else {
        text.find(starts_value)
    };
    end.unwrap_or(text.len())
}

fn looks_like_json(text: &str) -> bool {
    text.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}')
        .starts_with(['{', '['])
}

impl Mask {
    pub fn learn_json(&self, json: &str) {
        if !looks_like_json(json) {
            return;
        }
        rewrite(json, |piece| {
            let (kind, value) = match piece {
                Piece::Text { field, value } => (private_field(field, true)?, value),
                Piece::Digits { field, value } => (private_field(field, false)?, value),
                Piece::Key(_) => return None,
            };
            // A small id would match ports and counts.
            if kind != Private::Id || value.len() >= ID_DIGITS {
                self.learn_from_target(kind, value);
            }
            None
        });
    }

    /// Masks JSON field by field, and anything else as text.
    pub fn json(&self, json: &str) -> String {
        if !looks_like_json(json) {
            return self.quoted(json);
        }
        rewrite(json, |piece| match piece {
            Piece::Text { field, value } if PUBLIC.contains(&field) => Some(self.constant(value)),
            Piece::Digits { field, .. } if PUBLIC.contains(&field) => None,
            Piece::Text { value: "", .. } => None,
            Piece::Text { field, value } => Some(match private_field(field, true) {
                Some(kind) => self.stand_ins.in_field(kind, value),
                // The host's own farmer is called "Server", which must not be masked in logs.
                None if field == "mastername" => self.stand_ins.in_field(Private::Name, value),
                None => self.quoted(value),
            }),
            Piece::Digits { field, value } => {
                let unlisted = (value.len() >= ID_DIGITS).then_some(Private::Id);
                Some(self.stand_ins.for_number(private_field(field, false).or(unlisted)?, value))
            }
            // A map may have ids as its keys.
            Piece::Key(key) if key.matches(char::is_numeric).count() >= ID_DIGITS => {
                Some(self.quoted(key))
            }
            Piece::Key(key) => Some(self.constant(key)),
        })
    }
}
