//! The text encodings that .NET 6 knows without further packages.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Encoding {
    #[default]
    Utf8,
    Ascii,
    Latin1,
    Utf16Le,
    Utf16Be,
    Utf32Le,
    Utf32Be,
}

/// UTF-32's comes before UTF-16's, with which it starts.
const BYTE_ORDER_MARKS: [(&[u8], Encoding); 5] = [
    (b"\xef\xbb\xbf", Encoding::Utf8),
    (b"\xff\xfe\0\0", Encoding::Utf32Le),
    (b"\0\0\xfe\xff", Encoding::Utf32Be),
    (b"\xff\xfe", Encoding::Utf16Le),
    (b"\xfe\xff", Encoding::Utf16Be),
];

impl Encoding {
    /// A charset that it does not know, such as `windows-1252`, counts as none.
    pub fn of_content_type(content_type: &str) -> Self {
        match charset(&content_type.to_ascii_lowercase()).unwrap_or_default() {
            "us-ascii" | "ascii" | "us" | "ansi_x3.4-1968" | "iso646-us" | "cp367" => Self::Ascii,
            "iso-8859-1" | "iso8859-1" | "iso_8859-1" | "iso_8859-1:1987" | "iso-ir-100"
            | "latin1" | "l1" | "csisolatin1" | "cp819" | "ibm819" => Self::Latin1,
            "utf-16" | "utf-16le" | "unicode" | "ucs-2" | "iso-10646-ucs-2" => Self::Utf16Le,
            "utf-16be" | "unicodefffe" => Self::Utf16Be,
            "utf-32" | "utf-32le" => Self::Utf32Le,
            "utf-32be" => Self::Utf32Be,
            _ => Self::Utf8,
        }
    }

    /// As a `StreamReader` does, for which a byte order mark overrides the encoding.
    pub fn read(self, bytes: &[u8]) -> String {
        let marked = |(mark, encoding): (&[u8], Self)| Some((encoding, bytes.strip_prefix(mark)?));
        let (encoding, text) =
            BYTE_ORDER_MARKS.into_iter().find_map(marked).unwrap_or((self, bytes));
        encoding.decode(text)
    }

    pub fn decode(self, bytes: &[u8]) -> String {
        let narrow = bytes.iter().copied().map(char::from);
        let wide = |unit: fn([u8; 2]) -> u16| {
            let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(unit).collect();
            String::from_utf16_lossy(&units)
        };
        let widest = |unit: fn([u8; 4]) -> u32| {
            let units = bytes.as_chunks().0.iter().copied().map(unit);
            units.map(|unit| char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
        };
        match self {
            Self::Utf8 => String::from_utf8_lossy(bytes).into_owned(),
            Self::Ascii => narrow.map(|it| if it.is_ascii() { it } else { '?' }).collect(),
            Self::Latin1 => narrow.collect(),
            Self::Utf16Le => wide(u16::from_le_bytes),
            Self::Utf16Be => wide(u16::from_be_bytes),
            Self::Utf32Le => widest(u32::from_le_bytes),
            Self::Utf32Be => widest(u32::from_be_bytes),
        }
    }
}

fn charset(content_type: &str) -> Option<&str> {
    let value = content_type.match_indices("charset").find_map(|(at, name)| {
        let is_parameter = content_type[..at].ends_with([';', ',', ' ', '\t']);
        content_type[at + name.len()..].trim_start().strip_prefix('=').filter(|_| is_parameter)
    })?;
    let name = match value.trim_start().strip_prefix('"') {
        Some(quoted) => quoted.split_once('"')?.0,
        None => value.split(';').next()?,
    };
    Some(name.trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values are those of .NET 6.0.36.
    #[test]
    fn a_known_charset_is_followed_unless_a_byte_order_mark_overrides_it() {
        for (content_type, body, text) in [
            ("a/b;CHARSET = \"Latin1\"", "é".as_bytes(), "Ã©"),
            ("a/b, charset=ascii; c=d", "é".as_bytes(), "??"),
            ("a/b; charset=windows-1252", "é".as_bytes(), "é"),
            ("a/b; xcharset=latin1", "é".as_bytes(), "é"),
            ("a/b; charset='latin1'", b"\xe9", "\u{fffd}"),
            ("a/b; charset=utf-16be", b"\0\xe9", "é"),
            ("a/b; charset=latin1", "\u{feff}é".as_bytes(), "é"),
            ("", b"\xff\xfe\xe9\0", "é"),
            ("", b"\xff\xfe\0\0\xe9\0\0\0", "é"),
        ] {
            assert_eq!(Encoding::of_content_type(content_type).read(body), text, "{content_type}");
        }
    }
}
