//! Words on their way to a report: smoke's own, and the target's, kept apart.
//!
//! A [`Text`] cannot be displayed or serialised. The mask turns it into a string, and rewrites only
//! the target's part, so a player called `server` garbles no advice.
//!
//! A `&'static str` and a small number are smoke's own. A `String` counts as the target's, as does
//! whatever is passed through [`quote`], which is how a borrowed `&str` gets in.

use std::borrow::Cow;
use std::fmt::{self, Display};

use crate::escape::printable;

/// Like `format!`, with every argument named: `text!("{name} left at {hour}", name, hour = 6)`.
#[macro_export]
macro_rules! text {
    ($template:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {{
        // Has the compiler match the template with the arguments.
        let _ = || ::std::format!(::std::concat!($template) $(, $name = "")*);
        $crate::text::Text::fill(
            $template,
            &[$((stringify!($name), $crate::text!(@value $name $(, $value)?))),*],
        )
    }};
    (@value $name:ident) => { $crate::text::Text::from(::std::clone::Clone::clone(&$name)) };
    (@value $name:ident, $value:expr) => { $crate::text::Text::from($value) };
}
pub use text;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Text(Vec<Piece>);

#[derive(Clone, PartialEq, Eq)]
enum Piece {
    Own(Cow<'static, str>),
    Quoted(String),
    UnlessMasked { value: String, words: String, otherwise: Text },
}

/// What the target, or anybody else but smoke, has said.
pub fn quote(words: impl Display) -> Text {
    Text(vec![Piece::Quoted(words.to_string())])
}

impl Text {
    /// For words that smoke has put together itself, with nothing of the target's in them.
    pub fn own(words: impl Display) -> Self {
        Self(vec![Piece::Own(words.to_string().into())])
    }

    /// For a command, which a mask would break: `words` if the mask leaves `value` as it is.
    /// They must hold nothing of the target's but `value`.
    pub fn unless_masked(value: &str, words: String, otherwise: Self) -> Self {
        Self(vec![Piece::UnlessMasked { value: value.to_owned(), words, otherwise }])
    }

    /// Replaces what smoke's own words hold between backticks.
    pub(crate) fn replace_marked(&self, mut replace: impl FnMut(&str) -> Self) -> Self {
        let mut pieces = Vec::new();
        for piece in &self.0 {
            let Piece::Own(words) = piece else {
                pieces.push(piece.clone());
                continue;
            };
            for (index, part) in words.split('`').enumerate() {
                pieces.extend(if index % 2 == 0 { Self::own(part) } else { replace(part) }.0);
            }
        }
        Self(pieces)
    }

    pub(crate) fn replace_own(&self, from: &str, to: &str) -> Self {
        let mut pieces = self.0.clone();
        for piece in &mut pieces {
            match piece {
                Piece::Own(words) => *words = words.replace(from, to).into(),
                Piece::Quoted(_) => {}
                Piece::UnlessMasked { otherwise, .. } => {
                    *otherwise = otherwise.replace_own(from, to)
                }
            }
        }
        Self(pieces)
    }

    pub fn join(parts: impl IntoIterator<Item = impl Into<Self>>, between: &'static str) -> Self {
        let parts: Vec<_> = parts.into_iter().map(|part| part.into().0).collect();
        Self(parts.join(&Piece::Own(between.into())))
    }

    #[doc(hidden)]
    pub fn fill(mut template: &'static str, arguments: &[(&str, Self)]) -> Self {
        let mut pieces = Vec::new();
        while let Some(brace) = template.find(['{', '}']) {
            let (before, rest) = template.split_at(brace);
            pieces.push(Piece::Own(before.into()));
            if rest.starts_with("{{") || rest.starts_with("}}") {
                pieces.push(Piece::Own(rest[..1].into()));
                template = &rest[2..];
                continue;
            }
            let (name, after) = rest[1..].split_once('}').expect("the compiler has checked it");
            let (_, value) = arguments.iter().find(|it| it.0 == name).expect("a plain {name}");
            pieces.extend_from_slice(&value.0);
            template = after;
        }
        pieces.push(Piece::Own(template.into()));
        Self(pieces)
    }

    /// The whole text, with each of the target's parts put through `mask`.
    pub(crate) fn render(&self, mask: impl Fn(&str) -> String) -> String {
        self.render_with(&mask)
    }

    fn render_with(&self, mask: &dyn Fn(&str) -> String) -> String {
        let piece = |piece: &Piece| match piece {
            Piece::Own(words) => words.to_string(),
            Piece::Quoted(words) => mask(words),
            Piece::UnlessMasked { value, words, .. } if printable(&mask(value)) == *value => {
                words.clone()
            }
            Piece::UnlessMasked { otherwise, .. } => otherwise.render_with(mask),
        };
        self.0.iter().map(piece).collect()
    }

    #[cfg(test)]
    pub fn reveal(&self) -> String {
        self.render(str::to_owned)
    }

    pub fn contains(&self, words: &str) -> bool {
        self.render(str::to_owned).contains(words)
    }

    pub fn is_empty(&self) -> bool {
        self.render(str::to_owned).is_empty()
    }
}

/// Unmasked, for the message of a failed test.
impl fmt::Debug for Text {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(&self.render(str::to_owned), out)
    }
}

impl From<&'static str> for Text {
    fn from(words: &'static str) -> Self {
        Self(vec![Piece::Own(words.into())])
    }
}

impl From<String> for Text {
    fn from(words: String) -> Self {
        Self(vec![Piece::Quoted(words)])
    }
}

impl From<&String> for Text {
    fn from(words: &String) -> Self {
        quote(words)
    }
}

impl From<&Text> for Text {
    fn from(text: &Text) -> Self {
        text.clone()
    }
}

macro_rules! from_numbers {
    ($($number:ty),*) => {$(
        impl From<$number> for Text {
            fn from(number: $number) -> Self {
                // A long one may be somebody's id.
                if number.to_string().len() < 8 { Self::own(number) } else { quote(number) }
            }
        }
    )*};
}
from_numbers!(u8, u16, u32, u64, usize, i32, i64);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_targets_words_go_through_the_mask() {
        let (name, fix) = (String::from("server"), "restart server");
        let seen =
            text!("{name} ({id}) is {{{count}}}", name, id = 76561198000000001_u64, count = 2);
        let whole = Text::join([seen, text!("{fix}, {name}", fix, name)], ": ");
        assert_eq!(whole.render(|_| "#".into()), "# (#) is {2}: restart server, #");
    }
}
