//! The grammar of these switches' values: `KIND name=value... say:TEXT`.

use runtime::Parameters;

const SAY: &str = "say:";
const MAX_TEXT_LENGTH: usize = 2000;
const MAX_LINES: usize = 20;
const MAX_COUNTED: u32 = 1000;

pub struct Value<'a> {
    /// In lower case. `on` if the value starts with `say:`.
    pub kind: String,
    pub parameters: Parameters<'a>,
    /// The user's own log text, in which `\n` breaks a line.
    pub say: Option<String>,
}

impl<'a> Value<'a> {
    pub fn parse(value: &'a str) -> Result<Self, String> {
        let (words, say) = match value.split_once(SAY) {
            Some((words, text)) => (words, Some(text.trim().replace("\\n", "\n"))),
            None => (value, None),
        };
        let fits = |text: &String| {
            (1..=MAX_TEXT_LENGTH).contains(&text.len()) && text.lines().count() <= MAX_LINES
        };
        if !say.iter().all(fits) {
            return Err(format!(
                "say: takes 1 to {MAX_TEXT_LENGTH} bytes in up to {MAX_LINES} lines"
            ));
        }
        let words = if say.is_some() && words.trim().is_empty() { "on" } else { words };
        let parameters = Parameters::parse(words)?;
        Ok(Self { kind: parameters.head.to_ascii_lowercase(), parameters, say })
    }

    pub fn unknown_kind(&self) -> String {
        format!("there is no kind {:?}", self.kind)
    }

    /// Refuses the parameters that nobody took, and gives the text to print.
    pub fn finish(self, usual: Option<String>) -> Result<Option<String>, String> {
        self.parameters.finish()?;
        Ok(self.say.or(usual))
    }
}

/// `on` is one.
pub fn count(value: &str) -> Result<u32, String> {
    let count = if value == "on" { Some(1) } else { value.parse().ok() };
    let count = count.filter(|count| (1..=MAX_COUNTED).contains(count));
    count.ok_or_else(|| format!("expected a number from 1 to {MAX_COUNTED}"))
}

/// A version, a language, an invite code, or the like.
pub fn word(text: &str) -> Result<&str, String> {
    let is_allowed = |letter: char| letter.is_alphanumeric() || "._-+".contains(letter);
    match (1..=64).contains(&text.len()) && text.chars().all(is_allowed) {
        true => Ok(text),
        false => Err("expected up to 64 letters, digits, dots and dashes".into()),
    }
}

pub fn version(text: &str) -> Result<&str, String> {
    let looks_right = text.starts_with(|first: char| first.is_ascii_digit()) && text.contains('.');
    word(text).ok().filter(|_| looks_right).ok_or_else(|| "expected a version".into())
}
