//! The text form of every switch's value: `HEAD name=value... say:TEXT`.
//!
//! The head is a kind (`festival`), an amount (`1h 30m`), or both (`behind:2h`). It is `on` if the text starts
//! with `say:`. The text after `say:` runs to the end, and `\n` in it breaks a line.

use crate::parse_duration;
use std::{
    fmt::{self, Display},
    str::FromStr,
    time::Duration,
};

const SAY: &str = "say:";
const MAX_SAY_BYTES: usize = 2000;
const MAX_SAY_LINES: usize = 20;

/// A value's text, cut up. Kinds and the names of parameters are read in any letter case.
pub struct Words<'a> {
    head: String,
    parameters: Vec<(&'a str, &'a str)>,
    say: Option<String>,
    asked_for: Vec<&'static str>,
}

impl<'a> Words<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self, String> {
        let starts_a_word =
            |at: &usize| text[..*at].chars().next_back().is_none_or(char::is_whitespace);
        let say_at = text.match_indices(SAY).map(|(at, _)| at).find(starts_a_word);
        let say = say_at.map(|at| read_say(&text[at + SAY.len()..])).transpose()?;
        let mut words = text[..say_at.unwrap_or(text.len())].split_whitespace().peekable();
        let mut head = words.next().or(say_at.map(|_| "on")).ok_or("it is empty")?.to_owned();
        while let Some(word) = words.next_if(|word| !word.contains('=')) {
            head.extend([" ", word]);
        }
        let pair = |word: &'a str| {
            word.split_once('=').ok_or_else(|| format!("expected NAME=VALUE, not {word:?}"))
        };
        let parameters = words.map(pair).collect::<Result<_, _>>()?;
        Ok(Self { head, parameters, say, asked_for: Vec::new() })
    }

    pub fn head(&self) -> &str {
        &self.head
    }

    /// The head in lower case.
    pub fn kind(&self) -> String {
        self.head.to_ascii_lowercase()
    }

    pub fn is(&self, kind: &str) -> bool {
        self.head.eq_ignore_ascii_case(kind)
    }

    /// The rest of a head such as `after:3`.
    pub fn after(&self, kind: &str) -> Option<&str> {
        let (found, rest) = self.head.split_once(':')?;
        found.eq_ignore_ascii_case(kind).then_some(rest)
    }

    /// For a switch whose only kind is `on`.
    pub fn expect_on(&self) -> Result<(), String> {
        if self.is("on") { Ok(()) } else { Err(self.unknown_kind()) }
    }

    pub fn unknown_kind(&self) -> String {
        format!("there is no kind {:?}", self.head)
    }

    pub fn head_as_duration(&self) -> Result<Duration, String> {
        parse_duration(&self.head).map_err(|error| error.to_string())
    }

    pub fn text(&mut self, name: &'static str) -> Option<&'a str> {
        self.asked_for.push(name);
        let at = self.parameters.iter().position(|(key, _)| key.eq_ignore_ascii_case(name))?;
        Some(self.parameters.remove(at).1)
    }

    pub fn number<T: FromStr>(&mut self, name: &'static str) -> Result<Option<T>, String> {
        self.text(name)
            .map(|text| text.parse().map_err(|_| format!("{name} cannot be {text:?}")))
            .transpose()
    }

    pub fn duration(&mut self, name: &'static str) -> Result<Option<Duration>, String> {
        self.text(name).map(parse_duration).transpose().map_err(|error| error.to_string())
    }

    /// The user's own text for the log.
    pub fn say(&mut self) -> Option<String> {
        self.say.take()
    }

    /// Refuses what nobody took.
    pub(super) fn finish(self) -> Result<(), String> {
        match self.parameters.first() {
            None if self.say.is_some() => Err(format!("it takes no {SAY}")),
            None => Ok(()),
            Some(_) if self.asked_for.is_empty() => Err("it takes no parameters".into()),
            Some((name, _)) => Err(format!(
                "{name:?} is unknown or given twice; its parameters are {}",
                self.asked_for.join(", ")
            )),
        }
    }
}

fn read_say(text: &str) -> Result<String, String> {
    let text = text.trim().replace("\\n", "\n");
    if !(1..=MAX_SAY_BYTES).contains(&text.len()) || text.lines().count() > MAX_SAY_LINES {
        return Err(format!(
            "{SAY} takes 1 to {MAX_SAY_BYTES} bytes in up to {MAX_SAY_LINES} lines"
        ));
    }
    Ok(text)
}

/// A value's text, being written. A parameter that is `None` is left out.
#[must_use]
pub struct Phrase(String);

impl Phrase {
    pub fn new(head: impl Display) -> Self {
        Self(one_word(&head))
    }

    /// A duration as one word, such as `90s`.
    pub fn time(duration: Duration) -> String {
        const SECOND: u128 = 1_000_000_000;
        let units = [
            ("d", 86_400 * SECOND),
            ("h", 3600 * SECOND),
            ("m", 60 * SECOND),
            ("s", SECOND),
            ("ms", 1_000_000),
        ];
        match duration.as_nanos() {
            0 => "0s".into(),
            nanos => Self::amount(nanos, &units, "ns"),
        }
    }

    /// An amount in the first of the `units` that divides it, or else in the `smallest`.
    pub fn amount(amount: u128, units: &[(&str, u128)], smallest: &str) -> String {
        let fitting = units.iter().copied().find(|(_, size)| amount.is_multiple_of(*size));
        let (unit, size) = fitting.unwrap_or((smallest, 1));
        format!("{}{unit}", amount / size)
    }

    pub fn with(mut self, name: &str, value: Option<impl Display>) -> Self {
        if let Some(value) = value {
            self.0.extend([" ", name, "=", &one_word(&value)]);
        }
        self
    }

    pub fn with_time(self, name: &str, value: Option<Duration>) -> Self {
        self.with(name, value.map(Self::time))
    }

    /// Comes last.
    pub fn saying(self, text: Option<&str>) -> Self {
        let Some(text) = text else { return self };
        let said = format!("{SAY}{}", text.replace('\n', "\\n"));
        Self(if self.0 == "on" { said } else { format!("{} {said}", self.0) })
    }
}

/// Keeps a caller's text from being read as further parameters.
fn one_word(text: &dyn Display) -> String {
    text.to_string().replace(char::is_whitespace, "%20")
}

impl Display for Phrase {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&self.0)
    }
}
