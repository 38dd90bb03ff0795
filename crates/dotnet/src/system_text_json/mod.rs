//! JSON as .NET's System.Text.Json reads and writes it. The sidecar and the test client send its error messages to
//! their callers, so a fake has to refuse the same input, at the same byte, in the same words.
//!
//! Reading does not go through serde, whose derived types refuse a repeated key. Declare a type with
//! [`json_class!`](crate::json_class) and pass it to [`read`].

mod convert;
mod error;
mod reader;
mod scan;
#[cfg(test)]
mod tests;
mod write;

pub use convert::FromJson;
pub use error::JsonError;
pub use reader::{Reader, Token};
pub use write::{Escaping, compact, indented};

/// What a reader tolerates beyond plain JSON with exact keys.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub ignore_case: bool,
    pub quoted_numbers: bool,
    pub comments: bool,
    pub trailing_commas: bool,
}

impl Options {
    pub const STRICT: Self =
        Self { ignore_case: false, quoted_numbers: false, comments: false, trailing_commas: false };
    pub const IGNORE_CASE: Self = Self { ignore_case: true, ..Self::STRICT };
    /// ASP.NET Core's defaults for a request body.
    pub const WEB: Self = Self { quoted_numbers: true, ..Self::IGNORE_CASE };
}

/// Reads one whole JSON text. A literal `null` gives `None`.
pub fn read<T: FromJson>(json: &[u8], options: Options) -> Result<Option<T>, JsonError> {
    let mut reader = Reader::new(json, options);
    let token = reader.first()?;
    let value = match token {
        Token::Null => None,
        _ => Some(T::from_json(token, &mut reader)?),
    };
    reader.finish()?;
    Ok(value)
}

/// Declares a struct that is read like a C# `class`, or like a positional `record`, of the given full name.
///
/// A missing key leaves the field at the value after `=`, or else at its default. An unknown key is skipped, and the
/// last of a repeated key wins. A C# `string` can be null, so its field is an `Option<String>`.
///
/// ```text
/// json_class! {
///     class "JunimoTestClient.JoinLanRequest" as pub struct JoinLan {
///         "address" => address: Option<String> = Some("localhost".into()),
///     }
/// }
/// ```
#[macro_export]
macro_rules! json_class {
    (@record class) => { false };
    (@record record) => { true };
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
    ($(
        $(#[$meta:meta])*
        $kind:ident $type_name:literal as $visibility:vis struct $name:ident {
            $($key:literal => $field:ident: $type:ty $(= $default:expr)?),* $(,)?
        }
    )*) => {$(
        $(#[$meta])*
        $visibility struct $name {
            $(pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $crate::json_class!(@default $($default)?),)* }
            }
        }

        impl $crate::system_text_json::FromJson for $name {
            fn type_name() -> String {
                $type_name.to_owned()
            }

            fn from_json<'a>(
                token: $crate::system_text_json::Token<'a>,
                reader: &mut $crate::system_text_json::Reader<'a>,
            ) -> Result<Self, $crate::system_text_json::JsonError> {
                let mut value = Self::default();
                let record = $crate::json_class!(@record $kind).then_some($type_name);
                reader.members::<Self>(token, |key, token, reader| {
                    $(if reader.is_key(key, $key) {
                        value.$field = reader.field(token, record)?;
                        return Ok(());
                    })*
                    reader.skip(token)
                })?;
                Ok(value)
            }
        }
    )*};
}
