use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{CharEscape, CompactFormatter, Formatter, PrettyFormatter, Serializer};

/// Which characters of a string become `\uXXXX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Escaping {
    /// `JsonSerializer`'s own: all but ASCII, and whatever is special in HTML.
    Default,
    /// ASP.NET Core's for answers: invisible characters, and those beyond the basic plane.
    Relaxed,
}

/// Writes `value` on one line.
pub fn compact(value: &impl Serialize, escaping: Escaping) -> String {
    write(value, DotNet { layout: CompactFormatter, escaping })
}

/// Writes `value` as `WriteIndented` does.
pub fn indented(value: &impl Serialize, escaping: Escaping) -> String {
    write(value, DotNet { layout: PrettyFormatter::new(), escaping })
}

fn write(value: &impl Serialize, formatter: impl Formatter) -> String {
    let mut json = Vec::new();
    value
        .serialize(&mut Serializer::with_formatter(&mut json, formatter))
        .expect("the fakes' answers have text keys");
    String::from_utf8(json).expect("JSON is UTF-8")
}

struct DotNet<F> {
    layout: F,
    escaping: Escaping,
}

impl Escaping {
    fn covers(self, c: char) -> bool {
        match self {
            Self::Default => !c.is_ascii() || c.is_control() || "<>&'+`".contains(c),
            Self::Relaxed => {
                c.is_control()
                    || (c.is_whitespace() && c != ' ')
                    || matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{feff}' | '\u{fffe}'..)
            }
        }
    }
}

macro_rules! leave_to_layout {
    ($($method:ident($($first:ident)?)),*) => {$(
        fn $method<W: ?Sized + Write>(&mut self, out: &mut W $(, $first: bool)?) -> io::Result<()> {
            self.layout.$method(out $(, $first)?)
        }
    )*};
}

impl<F: Formatter> Formatter for DotNet<F> {
    leave_to_layout!(begin_array(), end_array(), begin_array_value(first), end_array_value());
    leave_to_layout!(begin_object(), end_object(), begin_object_key(first));
    leave_to_layout!(begin_object_value(), end_object_value());

    // .NET leaves the `.0` off a whole number, as `Display` does.
    fn write_f32<W: ?Sized + Write>(&mut self, out: &mut W, value: f32) -> io::Result<()> {
        write!(out, "{value}")
    }

    fn write_f64<W: ?Sized + Write>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        write!(out, "{value}")
    }

    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        text.chars().try_for_each(|c| {
            if self.escaping.covers(c) {
                c.encode_utf16(&mut [0; 2]).iter().try_for_each(|unit| write!(out, "\\u{unit:04X}"))
            } else {
                out.write_all(c.encode_utf8(&mut [0; 4]).as_bytes())
            }
        })
    }

    fn write_char_escape<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        escape: CharEscape,
    ) -> io::Result<()> {
        match escape {
            CharEscape::Quote if self.escaping == Escaping::Default => out.write_all(b"\\u0022"),
            CharEscape::AsciiControl(byte) => write!(out, "\\u{byte:04X}"),
            escape => self.layout.write_char_escape(out, escape),
        }
    }
}
