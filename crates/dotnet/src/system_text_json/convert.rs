//! The Rust types that stand for C#'s own.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::de::IgnoredAny;

use super::reader::unquote;
use super::{JsonError, Reader, Token};

/// A type that can be read the way System.Text.Json reads its C# counterpart.
pub trait FromJson: Sized {
    /// Whether one token holds the whole value.
    const IS_PLAIN: bool = false;
    /// Whether C# needs `Nullable<T>` to let it be null.
    const IS_VALUE_TYPE: bool = false;

    /// The full .NET name, as error messages give it.
    fn type_name() -> String;

    fn from_json<'a>(token: Token<'a>, reader: &mut Reader<'a>) -> Result<Self, JsonError>;
}

macro_rules! plain {
    ($($type:ty => $name:literal, $is_value_type:literal, $convert:expr;)*) => {$(
        impl FromJson for $type {
            const IS_PLAIN: bool = true;
            const IS_VALUE_TYPE: bool = $is_value_type;

            fn type_name() -> String {
                $name.to_owned()
            }

            fn from_json<'a>(token: Token<'a>, reader: &mut Reader<'a>) -> Result<Self, JsonError> {
                $convert(token, reader).ok_or_else(|| reader.not_a::<Self>())
            }
        }
    )*};
}

plain! {
    bool => "System.Boolean", true, boolean;
    i32 => "System.Int32", true, number;
    i64 => "System.Int64", true, number;
    u64 => "System.UInt64", true, number;
    String => "System.String", false, string;
}

fn boolean(token: Token, _: &Reader) -> Option<bool> {
    match token {
        Token::Bool(value) => Some(value),
        _ => None,
    }
}

fn number<T: FromStr>(token: Token, reader: &Reader) -> Option<T> {
    match token {
        Token::Number(digits) => str::from_utf8(digits).ok()?.parse().ok(),
        Token::String(quoted) if reader.options.quoted_numbers => unquote(quoted)?.parse().ok(),
        _ => None,
    }
}

fn string(token: Token, _: &Reader) -> Option<String> {
    match token {
        Token::String(quoted) => unquote(quoted),
        _ => None,
    }
}

impl<T: FromJson> FromJson for Option<T> {
    const IS_PLAIN: bool = T::IS_PLAIN;

    fn type_name() -> String {
        if T::IS_VALUE_TYPE {
            format!("System.Nullable`1[{}]", T::type_name())
        } else {
            T::type_name()
        }
    }

    fn from_json<'a>(token: Token<'a>, reader: &mut Reader<'a>) -> Result<Self, JsonError> {
        match token {
            Token::Null => Ok(None),
            _ if T::IS_PLAIN => {
                T::from_json(token, reader).map(Some).map_err(|_| reader.not_a::<Self>())
            }
            _ => T::from_json(token, reader).map(Some),
        }
    }
}

impl<T: FromJson> FromJson for Vec<T> {
    fn type_name() -> String {
        format!("System.Collections.Generic.List`1[{}]", T::type_name())
    }

    fn from_json<'a>(token: Token<'a>, reader: &mut Reader<'a>) -> Result<Self, JsonError> {
        if token != Token::Array {
            return Err(reader.not_a::<Self>());
        }
        let mut items = Vec::new();
        reader.array(true, |token, reader| {
            T::from_json(token, reader).map(|item| items.push(item))
        })?;
        Ok(items)
    }
}

impl<T: FromJson> FromJson for BTreeMap<String, T> {
    fn type_name() -> String {
        format!("System.Collections.Generic.Dictionary`2[System.String,{}]", T::type_name())
    }

    fn from_json<'a>(token: Token<'a>, reader: &mut Reader<'a>) -> Result<Self, JsonError> {
        let mut entries = BTreeMap::new();
        reader.members::<Self>(token, |key, token, reader| {
            entries.insert(key.to_owned(), T::from_json(token, reader)?);
            Ok(())
        })?;
        Ok(entries)
    }
}

/// Any JSON at all: reading it checks the syntax alone.
impl FromJson for IgnoredAny {
    fn type_name() -> String {
        "System.Text.Json.JsonElement".to_owned()
    }

    fn from_json<'a>(token: Token<'a>, reader: &mut Reader<'a>) -> Result<Self, JsonError> {
        reader.skip(token).map(|()| IgnoredAny)
    }
}
