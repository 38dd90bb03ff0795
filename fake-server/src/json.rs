//! JSON as the mod's library, Newtonsoft.Json, writes and reads it.

use bytes::Bytes;
use jiff::Timestamp;
use jsonc_parser::{ParseOptions, parse_to_serde_value};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, ser::Formatter};
use std::io::{self, Write};

/// Nulls are left out, and a whole float keeps its `.0`.
pub fn to_bytes(value: &impl Serialize) -> Bytes {
    let mut bytes = Vec::with_capacity(256);
    let mut writer = serde_json::Serializer::with_formatter(&mut bytes, Newtonsoft);
    without_nulls(value).serialize(&mut writer).expect("a Vec takes any bytes");
    bytes.into()
}

pub fn without_nulls(value: &impl Serialize) -> Value {
    fn prune(value: &mut Value) {
        match value {
            Value::Object(members) => members.retain(|_, member| {
                prune(member);
                !member.is_null()
            }),
            Value::Array(items) => {
                for item in items {
                    prune(item);
                }
            }
            _ => {}
        }
    }
    let mut value = serde_json::to_value(value).expect("our keys are strings");
    prune(&mut value);
    value
}

/// .NET's round-trip format, with seven digits after the second.
pub fn timestamp(at: Timestamp) -> String {
    format!("{at:.7}")
}

/// A float that may be infinite or not a number, which is then written as a string.
#[derive(Clone, Copy, Debug, Default)]
pub struct Double(pub f64);

impl Serialize for Double {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.is_finite() {
            serializer.serialize_f64(self.0)
        } else {
            serializer.collect_str(self)
        }
    }
}

impl std::fmt::Display for Double {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let scientific = format!("{:e}", self.0);
        let parts = scientific.split_once('e');
        match parts.and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
            Some((_, -4..15)) => write!(formatter, "{}", self.0),
            Some((digits, power)) => write!(formatter, "{digits}E{power:+03}"),
            None => formatter.write_str(&scientific.replace("inf", "Infinity")),
        }
    }
}

impl From<f32> for Double {
    /// By way of its digits, or 0.1 would become 0.10000000149.
    fn from(single: f32) -> Self {
        Self(single.to_string().parse().unwrap_or_default())
    }
}

struct Newtonsoft;

impl Formatter for Newtonsoft {
    fn write_f64<W: Write + ?Sized>(&mut self, out: &mut W, number: f64) -> io::Result<()> {
        let digits = Double(number).to_string();
        write!(out, "{digits}{}", if digits.contains(['.', 'E']) { "" } else { ".0" })
    }

    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if text.is_ascii() {
            return out.write_all(text.as_bytes());
        }
        text.chars().try_for_each(|letter| match letter {
            '\u{85}' | '\u{2028}' | '\u{2029}' => write!(out, "\\u{:04x}", u32::from(letter)),
            _ => write!(out, "{letter}"),
        })
    }
}

/// What Newtonsoft.Json would throw on.
#[derive(Debug, PartialEq, Eq)]
pub struct Malformed;

/// An object whose keys ignore case. Comments, bare keys, single quotes and trailing commas are allowed.
#[derive(Debug, Default)]
pub struct Object(pub Map<String, Value>);

impl Object {
    /// No text at all, or `null`, gives an empty one.
    pub fn parse(text: &str) -> Result<Self, Malformed> {
        let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
        let root: Option<Value> =
            parse_to_serde_value(text.trim_start_matches('\u{feff}'), &options)
                .map_err(|_| Malformed)?;
        match root {
            None | Some(Value::Null) => Ok(Self::default()),
            Some(Value::Object(members)) => Ok(Self(members)),
            Some(_) => Err(Malformed),
        }
    }

    /// `None` if it is missing or null.
    pub fn get(&self, name: &str) -> Option<&Value> {
        let member = self.0.iter().rfind(|(key, _)| key.eq_ignore_ascii_case(name));
        member.map(|(_, value)| value).filter(|value| !value.is_null())
    }

    fn read<T>(
        &self,
        name: &str,
        convert: impl FnOnce(&Value) -> Option<T>,
    ) -> Result<Option<T>, Malformed> {
        self.get(name).map(|value| convert(value).ok_or(Malformed)).transpose()
    }

    pub fn object(&self, name: &str) -> Result<Option<Self>, Malformed> {
        self.read(name, |value| value.as_object().cloned().map(Self))
    }

    /// A number or a flag counts as its text.
    pub fn text(&self, name: &str) -> Result<Option<String>, Malformed> {
        self.read(name, scalar_text)
    }

    /// A string that holds a number counts, and an empty one is null.
    pub fn number<T: std::str::FromStr>(&self, name: &str) -> Result<Option<T>, Malformed> {
        let text = self.text(name)?.filter(|text| !text.is_empty());
        text.map(|text| text.trim().parse().map_err(|_| Malformed)).transpose()
    }

    pub fn flag(&self, name: &str) -> Result<Option<bool>, Malformed> {
        match self.get(name) {
            Some(Value::Number(number)) => Ok(Some(number.as_f64() != Some(0.0))),
            Some(Value::String(text)) if text.is_empty() => Ok(None),
            _ => self.read(name, |value| scalar_text(value)?.trim().to_lowercase().parse().ok()),
        }
    }
}

pub fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_are_written_as_dotnet_does() {
        let floats = [10.0, 0.0001, 0.00001, 1e14, 1.5e15, f64::INFINITY].map(Double);
        assert_eq!(
            to_bytes(&floats),
            r#"[10.0,0.0001,1E-05,100000000000000.0,1.5E+15,"Infinity"]"#
        );
        assert_eq!(to_bytes(&Double::from(0.1_f32)), "0.1");
    }

    #[test]
    fn deep_nesting_is_refused_without_overflowing_the_stack() {
        let deep = format!("{{a:{}", "[".repeat(1_000_000));
        assert_eq!(Object::parse(&deep).err(), Some(Malformed));
    }
}
