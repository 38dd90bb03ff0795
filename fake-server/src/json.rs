//! JSON as the mod's library, Newtonsoft.Json, writes and reads it.

use bytes::Bytes;
use jiff::Timestamp;
use jsonc_parser::{ParseOptions, Scanner, parse_to_serde_value, tokens::Token};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, ser::Formatter};
use std::io::{self, Write};

const MAX_DEPTH: i32 = 64;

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
            Some((_, -4..17)) => write!(formatter, "{}", self.0),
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
        let options = ParseOptions {
            allow_missing_commas: false,
            allow_unary_plus_numbers: false,
            ..ParseOptions::default()
        };
        let text = with_plain_numbers(text.trim_matches('\0')).ok_or(Malformed)?;
        let root: Option<Value> = parse_to_serde_value(&text, &options).map_err(|_| Malformed)?;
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
        text.map(|text| dotnet::parse_integer(&text).ok_or(Malformed)).transpose()
    }

    pub fn flag(&self, name: &str) -> Result<Option<bool>, Malformed> {
        match self.get(name) {
            Some(Value::Number(number)) => Ok(Some(number.as_f64() != Some(0.0))),
            Some(Value::String(text)) if text.is_empty() => Ok(None),
            _ => self.read(name, |value| dotnet::parse_bool(&scalar_text(value)?)),
        }
    }
}

/// Respells the numbers that Newtonsoft.Json reads and the parser does not. `None` if it would refuse the text.
fn with_plain_numbers(text: &str) -> Option<String> {
    // A reader has taken the mark off a body, and any that is left is an error.
    if text.starts_with('\u{feff}') {
        return None;
    }
    let mut scanner = Scanner::new(text, &Default::default());
    let (mut plain, mut copied) = (String::with_capacity(text.len()), 0);
    let mut depth = 0;
    while let Some(token) = scanner.scan().ok()? {
        depth += i32::from(matches!(token, Token::OpenBrace | Token::OpenBracket));
        depth -= i32::from(matches!(token, Token::CloseBrace | Token::CloseBracket));
        if depth > MAX_DEPTH {
            return None;
        }
        // The scanner cuts `010` into `0` and `10`.
        let (Token::Number(first), start) = (token, scanner.token_start()) else { continue };
        if start >= copied {
            let rest = &text[start + first.len()..];
            let more = rest.bytes().take_while(u8::is_ascii_digit).count();
            plain += &text[copied..start];
            copied = start + first.len() + more;
            plain += &plain_number(&text[start..copied])?;
        }
    }
    Some(plain + &text[copied..])
}

/// A leading zero makes it octal. One that is too large or not finite becomes the largest of its kind.
fn plain_number(number: &str) -> Option<String> {
    let digits = number.strip_prefix('-').unwrap_or(number);
    let is_integer = digits.bytes().all(|byte| byte.is_ascii_digit());
    Some(match (is_integer, digits.starts_with('0')) {
        (true, true) if number.starts_with('-') => number.parse::<i64>().ok()?.to_string(),
        (true, true) => i64::from_str_radix(number, 8).ok()?.to_string(),
        (true, false) if number.parse::<i64>().is_err() => {
            number.parse().unwrap_or(u64::MAX).to_string()
        }
        _ if number.parse::<f64>().is_ok_and(|it| !it.is_finite()) => format!("{:e}", f64::MAX),
        _ => number.into(),
    })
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
        let floats = [10.0, 0.0001, 0.00001, 1e16, 1.5e17, f64::INFINITY].map(Double);
        assert_eq!(
            to_bytes(&floats),
            r#"[10.0,0.0001,1E-05,10000000000000000.0,1.5E+17,"Infinity"]"#
        );
        assert_eq!(to_bytes(&Double::from(0.1_f32)), "0.1");
    }

    /// The expected values are those of Newtonsoft.Json 13.0.1.
    #[test]
    fn numbers_are_read_as_newtonsoft_does() {
        let read = |number: &str| Object::parse(&format!("{{b:'010',a:{number}}}"))?.number("a");
        let read_as = ["010", "-010", "00", "0x10", "'010'"].map(read);
        assert_eq!(read_as, [8, -10, 0, 16, 10].map(|number| Ok(Some(number))));
        for number in ["08", "+2", "2.0", "1e2", "NaN", "2147483648"] {
            assert_eq!(read(number), Err(Malformed), "{number}");
        }
        assert!(Object::parse("{a:[NaN,-Infinity,1e999]}").is_ok());
    }

    #[test]
    fn deep_nesting_is_refused_without_overflowing_the_stack() {
        let nested = |depth| format!("{{a:{}{}}}", "[".repeat(depth), "]".repeat(depth));
        let is_read = [63, 64, 1_000_000].map(|depth| Object::parse(&nested(depth)).is_ok());
        assert_eq!(is_read, [true, false, false]);
    }
}
