//! Where a string, number or literal ends, or at which byte it goes wrong.

/// A syntax error, and the offset that .NET reports for it.
pub(super) struct Flaw {
    pub at: usize,
    pub message: String,
}

impl Flaw {
    pub fn new(at: usize, message: impl Into<String>) -> Self {
        Self { at, message: message.into() }
    }

    pub fn about(byte: u8, at: usize, complaint: &str) -> Self {
        Self::new(at, format!("'{}' {complaint}", printable(byte)))
    }
}

fn printable(byte: u8) -> String {
    match byte {
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("0x{byte:02X}"),
    }
}

/// The offset after the string that opens at `start`.
pub(super) fn string(json: &[u8], start: usize) -> Result<usize, Flaw> {
    let misplaced = |at: usize, what: &str| {
        let complaint =
            format!("{what} within a JSON string. The string should be correctly escaped.");
        Flaw::about(json[at], at, &complaint)
    };
    let mut escaped = false;
    let mut hex_digits_due = 0;
    for (at, &byte) in json.iter().enumerate().skip(start + 1) {
        if hex_digits_due > 0 {
            if !byte.is_ascii_hexdigit() {
                return Err(misplaced(at, "is not a hex digit following '\\u'"));
            }
            hex_digits_due -= 1;
            continue;
        }
        match (std::mem::take(&mut escaped), byte) {
            (true, b'u') => hex_digits_due = 4,
            (true, b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't') => {}
            (true, _) => return Err(misplaced(at, "is an invalid escapable character")),
            (false, b'"') => return Ok(at + 1),
            (false, b'\\') => escaped = true,
            (false, ..b' ') => return Err(misplaced(at, "is invalid")),
            (false, _) => {}
        }
    }
    Err(Flaw::new(json.len(), "Expected end of string, but instead reached end of data."))
}

/// The offset after the number that begins at `start`. Only a lone number may end with the data.
pub(super) fn number(json: &[u8], start: usize, nested: bool) -> Result<usize, Flaw> {
    const SIGN: &str = "a sign character ('+' or '-')";
    const DELIMITER: &str = "is an invalid end of a number. Expected a delimiter.";
    let digits = |from: usize, after: &str| match json.get(from) {
        None => {
            Err(Flaw::new(from, "Expected a digit ('0'-'9'), but instead reached end of data."))
        }
        Some(b'0'..=b'9') => {
            Ok(from + json[from..].iter().take_while(|byte| byte.is_ascii_digit()).count())
        }
        Some(&byte) => {
            let complaint = format!(
                "is invalid within a number, immediately after {after}. Expected a digit ('0'-'9')."
            );
            Err(Flaw::about(byte, from, &complaint))
        }
    };

    let whole = start + usize::from(json[start] == b'-');
    let mut end = digits(whole, SIGN)?;
    if json[whole] == b'0' && end > whole + 1 {
        let message = format!("Invalid leading zero before '{}'.", printable(json[whole + 1]));
        return Err(Flaw::new(whole + 1, message));
    }
    let mut complaint = DELIMITER;
    if json.get(end) == Some(&b'.') {
        end = digits(end + 1, "a decimal point ('.')")?;
        complaint = "is an invalid end of a number. Expected 'E' or 'e'.";
    }
    if let Some(b'e' | b'E') = json.get(end) {
        let signed = matches!(json.get(end + 1), Some(b'+' | b'-'));
        end = digits(end + 1 + usize::from(signed), SIGN)?;
        complaint = DELIMITER;
    }
    match json.get(end) {
        None if nested => Err(Flaw::about(json[end - 1], end, DELIMITER)),
        Some(&byte) if !b",}] \n\r\t/".contains(&byte) => Err(Flaw::about(byte, end, complaint)),
        _ => Ok(end),
    }
}

/// The offset after `word`, which has to stand at `start`.
pub(super) fn literal(json: &[u8], start: usize, word: &str) -> Result<usize, Flaw> {
    let rest = &json[start..];
    let matching =
        rest.iter().zip(word.bytes()).take_while(|(found, wanted)| *found == wanted).count();
    if matching == word.len() {
        return Ok(start + matching);
    }
    let rest = String::from_utf8_lossy(rest);
    let message = format!("'{rest}' is an invalid JSON literal. Expected the literal '{word}'.");
    Err(Flaw::new(start + matching, message))
}

/// The offset after the comment that opens at `start`.
pub(super) fn comment(json: &[u8], start: usize) -> Result<usize, Flaw> {
    let body = json.get(start + 2..).unwrap_or_default();
    match json.get(start + 1) {
        Some(b'/') => {
            Ok(start + 2 + body.iter().take_while(|byte| !b"\r\n".contains(byte)).count())
        }
        Some(b'*') => match body.windows(2).position(|pair| pair == b"*/") {
            Some(length) => Ok(start + length + 4),
            None => Err(Flaw::new(start, "Unexpected end of data while reading a comment.")),
        },
        Some(&byte) => Err(Flaw::about(
            byte,
            start,
            "is invalid after '/' at the beginning of the comment. Expected either '/' or '*'.",
        )),
        None => Err(Flaw::new(start, "Unexpected end of data while reading a comment.")),
    }
}
