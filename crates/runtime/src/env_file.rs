//! Reads `.env` files as Docker Compose does.
//!
//! `$NAME` and `${NAME}` refer to earlier lines of the same file only, never to the caller's environment.
//! Errors never quote a value, since values are passwords.

use crate::Error;
use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
};

/// The limit on all values together, after `$NAME` is expanded.
const MAX_BYTES: usize = 4 << 20;
const DEEPEST_DEFAULT: usize = 16;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ParseError {
    pub line: usize,
    pub cause: String,
}

pub fn read(path: &Path) -> Result<Vec<(String, String)>, Error> {
    parse(&crate::text_file::read(path)?).map_err(|error| Error::file(path, error))
}

pub struct ForStack {
    pub pairs: Vec<(String, String)>,
    /// The variables that are empty or unset here, though Compose would fill them from this process's environment.
    pub unfilled: Vec<String>,
}

pub fn read_for_stack(path: &Path) -> Result<ForStack, Error> {
    let text = crate::text_file::read(path)?;
    let pairs = parse(&text).map_err(|error| Error::file(path, error))?;
    let environment = std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    let ours: HashMap<_, _> = pairs.iter().cloned().collect();
    let composes = BTreeMap::from_iter(parse_in(&text, environment.collect()).unwrap_or_default());
    let unfilled = composes
        .into_iter()
        .filter(|(name, value)| !value.is_empty() && ours.get(name).is_none_or(String::is_empty))
        .map(|(name, _)| name)
        .collect();
    Ok(ForStack { pairs, unfilled })
}

/// The assignments in file order; a later one overrides an earlier one.
pub fn parse(text: &str) -> Result<Vec<(String, String)>, ParseError> {
    parse_in(text, HashMap::new())
}

fn parse_in(
    text: &str,
    mut known: HashMap<String, String>,
) -> Result<Vec<(String, String)>, ParseError> {
    let mut lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
    let mut pairs = Vec::new();
    let mut bytes = 0;
    while let Some((text, line)) = lines.next() {
        let fail = |cause: String| ParseError { line, cause };
        let text = text.trim_start();
        if text.is_empty() || text.starts_with('#') {
            continue;
        }
        let text = text
            .strip_prefix("export")
            .filter(|rest| rest.starts_with([' ', '\t']))
            .unwrap_or(text);
        // A bare name keeps the value that it has, if any.
        if is_name(text.trim()) {
            if let Some((name, value)) = known.get_key_value(text.trim())
                && bytes + value.len() <= MAX_BYTES
            {
                bytes += value.len();
                pairs.push((name.clone(), value.clone()));
            }
            continue;
        }
        let Some((key, rest)) = text.split_once(['=', ':']).map(|(key, rest)| (key.trim(), rest))
        else {
            return Err(fail("expected NAME=VALUE, but the line has no \"=\"".into()));
        };
        if !is_name(key) {
            return Err(fail(
                "the name before \"=\" may hold only letters, digits, \"_\", \".\" and \"-\""
                    .into(),
            ));
        }
        let value = match rest.trim_start().chars().next() {
            Some(quote @ ('"' | '\'')) => {
                let mut more = lines.by_ref().map(|(text, _)| text);
                quoted(&rest.trim_start()[1..], &mut more, quote)
                    .and_then(|value| if quote == '"' { expand(&value, &known) } else { Ok(value) })
            }
            // So in `A= # note`, the note is the value.
            _ => expand(rest.trim_start().split(" #").next().unwrap_or_default().trim(), &known),
        };
        let value = value.map_err(|cause| fail(format!("{key}: {cause}")))?;
        bytes += value.len();
        if bytes > MAX_BYTES {
            return Err(fail(too_large()));
        }
        known.insert(key.to_owned(), value.clone());
        pairs.push((key.to_owned(), value));
    }
    Ok(pairs)
}

fn is_name(text: &str) -> bool {
    !text.is_empty()
        && text.chars().all(|letter| letter.is_alphanumeric() || "_.-[]".contains(letter))
}

fn too_large() -> String {
    format!("the values exceed the limit of {} MiB", MAX_BYTES >> 20)
}

/// The text up to the closing quote, which may stand on a later line.
fn quoted<'a>(
    first: &'a str,
    more: &mut impl Iterator<Item = &'a str>,
    quote: char,
) -> Result<String, String> {
    let mut value = String::new();
    for line in std::iter::once(first).chain(more) {
        let mut letters = line.chars();
        while let Some(letter) = letters.next() {
            if letter == quote {
                let after = letters.as_str().trim_start();
                let clean = after.is_empty() || after.starts_with('#');
                return if clean {
                    Ok(value)
                } else {
                    Err("text follows the closing quote".into())
                };
            }
            if letter != '\\' {
                value.push(letter);
                continue;
            }
            match (quote, letters.next()) {
                (_, Some(escaped)) if escaped == quote => value.push(quote),
                ('"', Some('n')) => value.push('\n'),
                ('"', Some('r')) => value.push('\r'),
                ('"', Some('t')) => value.push('\t'),
                ('"', Some('a')) => value.push('\x07'),
                ('"', Some('b')) => value.push('\x08'),
                ('"', Some('f')) => value.push('\x0c'),
                ('"', Some('v')) => value.push('\x0b'),
                ('"', Some('\\')) => value.push('\\'),
                ('"', Some('$')) => value.push_str("$$"),
                (_, other) => value.extend(['\\'].into_iter().chain(other)),
            }
        }
        value.push('\n');
    }
    Err(format!("the opening {quote} is never closed"))
}

fn split_at_closing_brace(text: &str) -> Result<(&str, &str), String> {
    let mut depth = 1;
    for (at, brace) in text.match_indices(['{', '}']) {
        depth = if brace == "{" { depth + 1 } else { depth - 1 };
        match depth {
            0 => return Ok((&text[..at], &text[at + 1..])),
            1..=DEEPEST_DEFAULT => {}
            _ => return Err(format!("braces are nested more than {DEEPEST_DEFAULT} deep")),
        }
    }
    Err("\"${\" is never closed; write $$ for a dollar sign".into())
}

fn expand(mut text: &str, known: &HashMap<String, String>) -> Result<String, String> {
    let name_length = |text: &str| {
        if text.starts_with(|first: char| first.is_ascii_digit()) {
            0
        } else {
            text.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
                .unwrap_or(text.len())
        }
    };
    let mut value = String::new();
    while let Some((before, after)) = text.split_once('$') {
        value.push_str(before);
        if let Some(braced) = after.strip_prefix('{') {
            let (inside, rest) = split_at_closing_brace(braced)?;
            let (name, modifier) = inside.split_at(name_length(inside));
            let strict = modifier.strip_prefix(':');
            let found = known.get(name).filter(|found| strict.is_none() || !found.is_empty());
            value += &match strict.unwrap_or(modifier).split_at_checked(1) {
                None if modifier.is_empty() && !name.is_empty() => {
                    found.cloned().unwrap_or_default()
                }
                Some(("-", fallback)) => {
                    found.cloned().map_or_else(|| expand(fallback, known), Ok)?
                }
                Some(("+", other)) => found.map_or(Ok(String::new()), |_| expand(other, known))?,
                Some(("?", _)) => found
                    .cloned()
                    .ok_or("a variable that it requires is not set on an earlier line")?,
                _ => return Err("malformed \"${...}\"; write $$ for a dollar sign".into()),
            };
            text = rest;
        } else if let length @ 1.. = name_length(after) {
            value.push_str(known.get(&after[..length]).map_or("", String::as_str));
            text = &after[length..];
        } else {
            value.push('$');
            text = after.strip_prefix('$').unwrap_or(after);
        }
        if value.len() > MAX_BYTES {
            return Err(too_large());
        }
    }
    Ok(value + text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last_value(text: &str) -> String {
        parse(text).unwrap().pop().unwrap().1
    }

    #[test]
    fn values_read_as_compose_reads_them() {
        for (text, value) in [
            ("\u{feff}A=1\r\n\r\n# note\r\n", "1"),
            ("export A = two words # note", "two words"),
            ("A=x#y", "x#y"),
            ("A= # note", "# note"),
            ("A=1\nBARE\nexport A", "1"),
            ("B=b\nA=${C:-${D:-$B}y}z", "byz"),
            ("B=b\nA=${B:+<$B>}${B:-${C:?}}", "<b>b"),
            (r#"A=${C:-{"a":1}} ${C:-$$x}}"#, r#"{"a":1} $x}"#),
            (r#"A="\a\v\q""#, "\x07\x0b\\q"),
            ("A: yaml", "yaml"),
            (r#"A="q\"\n\$B" # note"#, "q\"\n$B"),
            ("A='$B \\n'", "$B \\n"),
            ("A='[\r\n 1]'", "[\n 1]"),
            ("B=b\nA=${B}$B$$B${C:-c}$1", "bb$Bc$1"),
        ] {
            assert_eq!(last_value(text), value, "{text:?}");
        }
    }

    #[test]
    fn errors_name_the_line_and_never_the_value() {
        for text in ["A=1\nhunter2!", "A=1\nB=\"hunter2", "A=1\nB=${hunter2", "A=1\nB='a'hunter2"] {
            let error = parse(text).unwrap_err();
            assert_eq!(error.line, 2);
            assert!(!error.cause.contains("hunter2"), "{error}");
        }
    }

    #[test]
    fn expansion_stops_at_the_size_limit() {
        let doubling = format!("A=xx\n{}", "A=$A$A\n".repeat(60));
        assert!(parse(&doubling).unwrap_err().cause.contains("limit"));
        let nested = format!("A={}{}", "${B:-".repeat(100_000), "}".repeat(100_000));
        assert!(parse(&nested).unwrap_err().cause.contains("nested"));
    }
}
