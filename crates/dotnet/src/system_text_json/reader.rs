//! Walks a JSON text once, so that the first flaw wins, be it of syntax or of type.

use super::error::Cause;
use super::scan::{self, Flaw};
use super::{FromJson, JsonError, Options};

const MAX_DEPTH: usize = 64;
const UNCLOSED: &str = "Expected depth to be zero at the end of the JSON payload. There is an open JSON object or array that should be closed.";
const AFTER_VALUE: &str = "is invalid after a value. Expected either ',', '}', or ']'.";

/// The start of a value. Strings keep their quotes and escapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Object,
    Array,
    String(&'a [u8]),
    Number(&'a [u8]),
    Bool(bool),
    Null,
}

/// The state of one [`read`](super::read). Only [`FromJson`] implementations need it.
pub struct Reader<'a> {
    json: &'a [u8],
    at: usize,
    depth: usize,
    path: String,
    pub(super) options: Options,
}

impl<'a> Reader<'a> {
    pub(super) fn new(json: &'a [u8], options: Options) -> Self {
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        Self { json, at: 0, depth: 0, path: "$".to_owned(), options }
    }

    pub(super) fn first(&mut self) -> Result<Token<'a>, JsonError> {
        self.expect_more("The input does not contain any JSON tokens. Expected the input to start with a valid JSON token, when isFinalBlock is true.")?;
        self.value()
    }

    pub(super) fn finish(&mut self) -> Result<(), JsonError> {
        match self.peek()? {
            Some(byte) => Err(self
                .unexpected(byte, "is invalid after a single JSON value. Expected end of data.")),
            None => Ok(()),
        }
    }

    /// Calls `each` with every key and value of the object that `token` opens. Any other token is no `T`.
    pub fn members<T: FromJson>(
        &mut self,
        token: Token<'a>,
        each: impl FnMut(&str, Token<'a>, &mut Self) -> Result<(), JsonError>,
    ) -> Result<(), JsonError> {
        match token {
            Token::Object => self.object(true, each),
            _ => Err(self.not_a::<T>()),
        }
    }

    pub fn is_key(&self, found: &str, wanted: &str) -> bool {
        found == wanted || self.options.ignore_case && found.eq_ignore_ascii_case(wanted)
    }

    /// Reads a member. .NET blames the record, not the member's type, for a plain value that does not fit.
    pub fn field<T: FromJson>(
        &mut self,
        token: Token<'a>,
        record: Option<&str>,
    ) -> Result<T, JsonError> {
        T::from_json(token, self).map_err(|mut error| {
            if let (Cause::Conversion(blamed), Some(record), true) =
                (&mut error.cause, record, T::IS_PLAIN)
            {
                record.clone_into(blamed);
            }
            error
        })
    }

    /// Passes over the rest of a value.
    pub fn skip(&mut self, token: Token<'a>) -> Result<(), JsonError> {
        match token {
            Token::Object => self.object(false, |_, token, reader| reader.skip(token)),
            Token::Array => self.array(false, |token, reader| reader.skip(token)),
            _ => Ok(()),
        }
    }

    pub(super) fn not_a<T: FromJson>(&self) -> JsonError {
        self.error(self.at, Cause::Conversion(T::type_name()))
    }

    /// A `tracked` walk names the current member in an error's path. Skipped values are not tracked.
    fn object(
        &mut self,
        tracked: bool,
        mut each: impl FnMut(&str, Token<'a>, &mut Self) -> Result<(), JsonError>,
    ) -> Result<(), JsonError> {
        let own_path = self.path.len();
        let mut first = true;
        while self.has_item(b'}', std::mem::take(&mut first))? {
            let key = self.key()?;
            if tracked
                && key.contains(|c| ". '/\"[]()\t\n\r\x0c\x08\\\u{85}\u{2028}\u{2029}".contains(c))
            {
                self.path += &format!("['{key}']");
            } else if tracked {
                self.path += &format!(".{key}");
            }
            self.expect_more(UNCLOSED)?;
            let token = self.value()?;
            each(&key, token, self)?;
            self.path.truncate(own_path);
        }
        Ok(())
    }

    pub(super) fn array(
        &mut self,
        tracked: bool,
        mut each: impl FnMut(Token<'a>, &mut Self) -> Result<(), JsonError>,
    ) -> Result<(), JsonError> {
        let own_path = self.path.len();
        for index in 0_usize.. {
            if tracked {
                self.path += &format!("[{index}]");
            }
            let more = self.has_item(b']', index == 0)?;
            if more {
                let token = self.value()?;
                each(token, self)?;
            }
            self.path.truncate(own_path);
            if !more {
                break;
            }
        }
        Ok(())
    }

    /// Moves to the next item of an object or array, or past its `closer`.
    fn has_item(&mut self, closer: u8, first: bool) -> Result<bool, JsonError> {
        let mut byte = self.expect_more(UNCLOSED)?;
        if !first && byte == b',' {
            const CUT: &str =
                "Expected start of a property name or value, but instead reached end of data.";
            if self.at + 1 == self.json.len() {
                return Err(self.flaw(Flaw::new(self.at, CUT)));
            }
            self.at += 1;
            byte = self.expect_more(CUT)?;
            if byte == closer && !self.options.trailing_commas {
                let kind = if closer == b'}' { "object" } else { "array" };
                let message = format!(
                    "The JSON {kind} contains a trailing comma at the end which is not supported in this mode. Change the reader options."
                );
                return Err(self.flaw(Flaw::new(self.at, message)));
            }
        } else if byte != closer && (!first || byte == b'/') {
            return Err(match byte {
                b'}' | b']' => self.unexpected(byte, "is invalid without a matching open."),
                _ => self.unexpected(byte, AFTER_VALUE),
            });
        }
        if byte == closer {
            self.at += 1;
            self.depth -= 1;
        }
        Ok(byte != closer)
    }

    fn key(&mut self) -> Result<String, JsonError> {
        let byte = self.json[self.at];
        if byte != b'"' {
            return Err(
                self.unexpected(byte, "is an invalid start of a property name. Expected a '\"'.")
            );
        }
        let quoted = self.take(scan::string(self.json, self.at))?;
        match self.expect_more("Expected a value, but instead reached end of data.")? {
            b':' => self.at += 1,
            byte => {
                return Err(
                    self.unexpected(byte, "is invalid after a property name. Expected a ':'.")
                );
            }
        }
        Ok(unquote(quoted).unwrap_or_else(|| char::REPLACEMENT_CHARACTER.to_string()))
    }

    /// Reads the token at the cursor, which stands on a byte.
    fn value(&mut self) -> Result<Token<'a>, JsonError> {
        let (json, at) = (self.json, self.at);
        match json[at] {
            b'{' => self.open("object").map(|()| Token::Object),
            b'[' => self.open("array").map(|()| Token::Array),
            b'"' => self.take(scan::string(json, at)).map(Token::String),
            b'-' | b'0'..=b'9' => {
                self.take(scan::number(json, at, self.depth > 0)).map(Token::Number)
            }
            b't' => self.take(scan::literal(json, at, "true")).map(|_| Token::Bool(true)),
            b'f' => self.take(scan::literal(json, at, "false")).map(|_| Token::Bool(false)),
            b'n' => self.take(scan::literal(json, at, "null")).map(|_| Token::Null),
            b'/' if self.depth > 0 => Err(self.unexpected(b'/', AFTER_VALUE)),
            byte => Err(self.unexpected(byte, "is an invalid start of a value.")),
        }
    }

    fn open(&mut self, kind: &str) -> Result<(), JsonError> {
        if self.depth == MAX_DEPTH {
            let message = format!(
                "The maximum configured depth of {MAX_DEPTH} has been exceeded. Cannot read next JSON {kind}."
            );
            return Err(self.flaw(Flaw::new(self.at, message)));
        }
        self.depth += 1;
        self.at += 1;
        Ok(())
    }

    fn take(&mut self, end: Result<usize, Flaw>) -> Result<&'a [u8], JsonError> {
        let end = end.map_err(|flaw| self.flaw(flaw))?;
        Ok(&self.json[std::mem::replace(&mut self.at, end)..end])
    }

    /// The next byte that is neither white space nor a tolerated comment.
    fn peek(&mut self) -> Result<Option<u8>, JsonError> {
        loop {
            match self.json.get(self.at) {
                Some(b' ' | b'\t' | b'\r' | b'\n') => self.at += 1,
                Some(b'/') if self.options.comments => {
                    _ = self.take(scan::comment(self.json, self.at))?
                }
                byte => return Ok(byte.copied()),
            }
        }
    }

    fn expect_more(&mut self, otherwise: &str) -> Result<u8, JsonError> {
        self.peek()?.ok_or_else(|| self.flaw(Flaw::new(self.at, otherwise)))
    }

    fn unexpected(&self, byte: u8, complaint: &str) -> JsonError {
        self.flaw(Flaw::about(byte, self.at, complaint))
    }

    fn flaw(&self, flaw: Flaw) -> JsonError {
        self.error(flaw.at, Cause::Syntax(flaw.message))
    }

    fn error(&self, at: usize, cause: Cause) -> JsonError {
        let before = &self.json[..at];
        JsonError {
            cause,
            path: self.path.clone(),
            line: before.iter().filter(|&&byte| byte == b'\n').count(),
            column: before.iter().rev().take_while(|&&byte| byte != b'\n').count(),
        }
    }
}

/// A string token's text, unless it holds broken UTF-8 or half a surrogate pair.
pub(super) fn unquote(quoted: &[u8]) -> Option<String> {
    serde_json::from_slice(quoted).ok()
}
