//! `smoke explain`: prints a check's entry in the manual, or lists the checks.

use std::ffi::OsStr;

use clap::builder::styling::Style;
use clap::builder::{PossibleValue, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, Command};
use smoke_core::command::{self, Error};
use smoke_core::escape::printable;
use smoke_core::explain::{Entry, entries, entry, groups};

const BOLD: Style = Style::new().bold();
/// By Jaro's measure, from 0 to 1.
const MIN_LIKENESS: f64 = 0.8;

#[derive(clap::Args)]
pub struct ExplainArgs {
    /// The check's name, as in a report [default: list them all]
    #[arg(value_parser = CheckName)]
    check: Option<&'static Entry>,
}

/// Unlike clap's own list of values, it names each near one in its error and not all the others.
#[derive(Clone)]
struct CheckName;

impl TypedValueParser for CheckName {
    type Value = &'static Entry;

    fn parse_ref(
        &self,
        command: &Command,
        _: Option<&Arg>,
        value: &OsStr,
    ) -> Result<Self::Value, clap::Error> {
        let given = value.to_string_lossy();
        let name = given.trim().to_lowercase().replace([' ', '_'], "-");
        entry(&name).ok_or_else(|| {
            let hint = match near(&name).join(", ") {
                near if near.is_empty() => "smoke explain lists them all".to_owned(),
                near => format!("the nearest are: {near}"),
            };
            let message = format!("no check is called '{:.80}'; {hint}\n", printable(&given));
            clap::Error::raw(ErrorKind::InvalidValue, message).with_cmd(command)
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(entries().map(|entry| PossibleValue::new(entry.id).help(entry.summary()))))
    }
}

fn near(name: &str) -> Vec<&'static str> {
    let is_near = |id: &&str| {
        id.contains(name) || name.contains(id) || strsim::jaro(id, name) >= MIN_LIKENESS
    };
    entries().map(|entry| entry.id).filter(|id| !name.is_empty() && is_near(id)).collect()
}

pub fn main(ExplainArgs { check }: ExplainArgs) -> Result<u8, Error> {
    command::print(&check.map_or_else(list, Entry::text))?;
    Ok(0)
}

fn list() -> String {
    let mut text = String::new();
    for group in groups() {
        text += &format!("{BOLD}{}{BOLD:#}\n", group.title);
        let width = group.entries.iter().map(|entry| entry.id.len()).max().unwrap_or(0);
        for entry in &group.entries {
            text += &format!("  {:width$}  {}\n", entry.id, entry.summary());
        }
        text += "\n";
    }
    text + "smoke explain CHECK says when a check fails, warns or is skipped, and what to do.\n"
}
