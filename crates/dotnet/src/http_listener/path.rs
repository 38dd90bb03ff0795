//! A request's path as `Url.AbsolutePath` gives it.

use compact_str::CompactString;
use std::fmt::Write;

/// Why the listener cannot read a path's escapes.
#[derive(PartialEq)]
enum Flaw {
    /// It is not hexadecimal, or not UTF-8.
    Invalid,
    /// The path ends in the middle of one.
    Cut,
}

pub(super) fn normalise(path: &str) -> CompactString {
    if path.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/-_".contains(&byte)) {
        return path.into();
    }
    let escaped = in_capitals(path).unwrap_or_else(|_| unescaped(path));
    without_dot_segments(&canonical_escapes(&escaped))
}

/// The listener throws on such a path, and hangs up.
pub(super) fn ends_within_an_escape(path: &str) -> bool {
    path.contains('%') && in_capitals(path) == Err(Flaw::Cut)
}

fn escape(text: &mut String, bytes: &[u8]) {
    for byte in bytes {
        write!(text, "%{byte:02X}").expect("a String takes any text");
    }
}

fn hexadecimal(digits: &[u8]) -> Option<u32> {
    digits.iter().try_fold(0, |number, &digit| Some(number * 16 + char::from(digit).to_digit(16)?))
}

/// The listener's first try: every escape is written anew, and `%uXXXX` as UTF-8.
fn in_capitals(path: &str) -> Result<String, Flaw> {
    let mut pieces = path.split('%');
    let mut written = pieces.next().unwrap_or_default().to_owned();
    let (mut at, mut run) = (written.len(), Vec::new());
    for piece in pieces {
        let is_wide = piece.starts_with(['u', 'U']);
        let (start, end) = if is_wide { (1, 5) } else { (0, 2) };
        let digits = path.as_bytes().get(at + 1 + start..at + 1 + end).ok_or(Flaw::Cut)?;
        let number = hexadecimal(digits).ok_or(Flaw::Invalid)?;
        if is_wide {
            run.extend(char::from_u32(number).ok_or(Flaw::Invalid)?.to_string().bytes());
        } else {
            run.push(number as u8);
        }
        at += 1 + piece.len();
        if piece.len() > end || at == path.len() {
            str::from_utf8(&run).map_err(|_| Flaw::Invalid)?;
            escape(&mut written, &std::mem::take(&mut run));
            written += &piece[end..];
        }
    }
    Ok(written)
}

/// Its second try: the ASCII escapes are undone, even those of `/` and `?`, and the result is read as a URL.
fn unescaped(path: &str) -> String {
    let bytes = path.as_bytes();
    let byte_at = |at: usize| match bytes.get(at..at + 3)? {
        [b'%', digits @ ..] => hexadecimal(digits).map(|byte| byte as u8),
        _ => None,
    };
    let (mut written, mut at) = (String::new(), 0);
    while let Some(letter) = path[at..].chars().next() {
        let run: Vec<_> = (0..4).map_while(|index| byte_at(at + 3 * index)).collect();
        let escaped = run.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
        match escaped {
            Some(ascii @ ..='\u{7f}') => written.push(ascii),
            Some(other) => escape(&mut written, &run[..other.len_utf8()]),
            None => written.push(letter),
        }
        at += escaped.map_or(letter.len_utf8(), |escaped| 3 * escaped.len_utf8());
    }
    written.trim_ascii_end().split(['?', '#']).next().unwrap_or_default().to_owned()
}

fn is_unreserved(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-._~".contains(&byte)
}

/// As `System.Uri` does: harmless escapes are undone, and what may not stand in a path is escaped.
fn canonical_escapes(path: &str) -> String {
    let mut canonical = String::new();
    let mut bytes = path.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        let digits = path
            .get(at + 1..at + 3)
            .filter(|digits| byte == b'%' && digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
        match digits.and_then(|digits| Some((digits, u8::from_str_radix(digits, 16).ok()?))) {
            Some((_, escaped)) if is_unreserved(escaped) => canonical.push(escaped.into()),
            Some((digits, _)) => canonical.extend(["%", digits]),
            None if byte == b'\\' => canonical.push('/'),
            None if byte.is_ascii_graphic() && !b"%\"<>^`{|}".contains(&byte) => {
                canonical.push(byte.into())
            }
            // The listener takes a raw byte for a Latin-1 character, which is then escaped as UTF-8.
            None => escape(&mut canonical, char::from(byte).encode_utf8(&mut [0; 2]).as_bytes()),
        }
        if digits.is_some() {
            bytes.nth(1);
        }
    }
    canonical
}

/// Resolves `.` and `..` as RFC 3986 does.
pub fn without_dot_segments(path: &str) -> CompactString {
    let mut kept = Vec::new();
    let mut segments = path.split('/').skip(1).peekable();
    while let Some(segment) = segments.next() {
        if segment == ".." {
            kept.pop();
        }
        match segment {
            "." | ".." if segments.peek().is_some() => {}
            "." | ".." => kept.push(""),
            name => kept.push(name),
        }
    }
    compact_str::format_compact!("/{}", kept.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values are those of .NET 6.0.36.
    #[test]
    fn escapes_are_rewritten_in_one_way_if_all_are_sound_and_in_another_if_not() {
        for (path, expected) in [
            ("/a%0a%2f%c3%a9", "/a%0A%2F%C3%A9"),
            ("/a%u0041%U00e9", "/aA%C3%A9"),
            ("/a%2541", "/a%2541"),
            ("/a/%2e%2e/b", "/b"),
            ("/a%ff%c3%a9", "/a%ff%C3%A9"),
            ("/a%2F%zz", "/a/%25zz"),
            ("/a%2541%ff", "/aA%ff"),
            ("/a%ff%23b", "/a%ff"),
            ("/a%ud83d", "/a%25ud83d"),
            ("/a%zz%20", "/a%25zz"),
        ] {
            assert_eq!(normalise(path), expected);
        }
        let cut = ["/a%", "/a%4", "/a%u12", "/a%41", "/a%zz%"].map(ends_within_an_escape);
        assert_eq!(cut, [true, true, true, false, false]);
    }
}
