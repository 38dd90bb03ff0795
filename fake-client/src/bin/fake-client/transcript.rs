//! What the player did and saw. It holds no id, time of day or password, so that two runs give the same lines.

use farm::Date;
use serde::Serialize;

#[derive(Clone, Copy)]
pub enum Form {
    Text,
    Json,
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Entry {
    Step { text: String },
    Joined { name: String, farm: String, new: bool },
    Chat { text: String },
    Morning { date: Date },
    Look { date: Date, location: String, online: Vec<String> },
    Disconnected { reason: String },
}

pub struct Transcript {
    form: Form,
    print: fn(&str),
    lines: Vec<String>,
}

/// What a player typed, with the password of a `!login` hidden.
pub fn without_password(typed: &str) -> &str {
    match typed.trim().split_once(char::is_whitespace) {
        Some((command, _)) if command.eq_ignore_ascii_case("!login") => "!login <password>",
        _ => typed,
    }
}

fn day(date: Date) -> String {
    format!("{} {}, year {}", date.season.key(), date.day, date.year)
}

impl Entry {
    fn text(&self) -> String {
        let line = match self {
            Self::Step { text } => format!("> {text}"),
            Self::Joined { name, farm, new } => {
                format!(
                    "joined {farm} Farm as {name}{}",
                    if *new { ", a new farmhand" } else { "" }
                )
            }
            Self::Chat { text } => format!("chat: {text}"),
            Self::Morning { date } => format!("morning of {}", day(*date)),
            Self::Look { date, location, online } => {
                format!("{}; at {location}; online: {}", day(*date), online.join(", "))
            }
            Self::Disconnected { reason } => format!("disconnected: {reason}"),
        };
        // Other players' words must not steer the terminal.
        line.replace(char::is_control, " ").trim_end().into()
    }
}

impl Transcript {
    pub fn new(form: Form, print: fn(&str)) -> Self {
        Self { form, print, lines: Vec::new() }
    }

    pub fn add(&mut self, entry: &Entry) {
        let line = match self.form {
            Form::Text => entry.text(),
            Form::Json => serde_json::to_string(entry).expect("an entry has only string keys"),
        };
        (self.print)(&line);
        self.lines.push(line);
    }

    /// `None` if they agree. Line endings, blank lines and trailing spaces do not count.
    pub fn diff(&self, golden_name: &str, golden: &str) -> Option<String> {
        let expected: Vec<_> =
            golden.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
        let got: Vec<_> = self.lines.iter().map(String::as_str).collect();
        (expected != got).then(|| {
            let diff = similar::TextDiff::from_slices(&expected, &got);
            diff.unified_diff()
                .missing_newline_hint(false)
                .header(golden_name, "this run")
                .to_string()
        })
    }
}
