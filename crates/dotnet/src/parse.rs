//! .NET's `TryParse`.

use std::str::FromStr;

/// It allows blanks around the digits, and NULs after them.
pub fn parse_integer<T: FromStr>(text: &str) -> Option<T> {
    digits(text).parse().ok()
}

fn digits(text: &str) -> &str {
    text.trim_end_matches('\0').trim_matches(|letter| matches!(letter, ' ' | '\t'..='\r'))
}

/// `Infinity` and `NaN` are whole words, with any white space around them.
pub fn parse_double(text: &str) -> Option<f64> {
    let is_number = text.contains(|letter: char| letter.is_ascii_digit());
    let text = if is_number { digits(text) } else { text.trim() };
    text.parse().ok().filter(|_| !text.to_ascii_lowercase().ends_with("inf"))
}

pub fn parse_bool(text: &str) -> Option<bool> {
    let word = text.trim_matches(|letter: char| letter.is_whitespace() || letter == '\0');
    word.to_ascii_lowercase().parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values are those of .NET 6.0.36.
    #[test]
    fn blanks_and_nuls_are_allowed_where_dotnet_allows_them() {
        let integers = ["+9", "\u{b}09 \0", "9\0 ", "\09", "\u{a0}9", "9.0"].map(parse_integer);
        assert_eq!(integers, [Some(9), Some(9), None, None, None, None]);
        let doubles = ["5.", "1e1 \0", "\u{a0}1", "inf", "inf\0", "NaN\0"].map(parse_double);
        assert_eq!(doubles, [Some(5.0), Some(10.0), None, None, None, None]);
        assert_eq!(parse_double("\u{a0}infinity"), Some(f64::INFINITY));
        let flags = ["\0true", "\u{a0}FALSE \0", "\u{feff}true", "1"].map(parse_bool);
        assert_eq!(flags, [Some(true), Some(false), None, None]);
    }
}
