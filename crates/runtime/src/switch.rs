//! The one declaration from which a switch gets its CLI, API, docs and evidence.

use crate::{Cites, Error};

/// Checks a value that is not in the list, and says what was expected.
type Parser = fn(&str) -> Result<(), String>;

#[derive(Debug)]
pub struct Switch {
    pub name: &'static str,
    /// Every value, or with `parser` the default and some examples.
    pub values: &'static [&'static str],
    pub default: &'static str,
    /// For a switch that takes parameters.
    pub parser: Option<Parser>,
    /// What it does, in a sentence or two.
    pub effect: &'static str,
    pub cites: Cites,
}

impl Switch {
    /// The value as seams receive it.
    pub fn check(&self, value: &str) -> Result<String, Error> {
        if let Some(listed) = self.values.iter().find(|listed| listed.eq_ignore_ascii_case(value)) {
            return Ok((*listed).to_owned());
        }
        let (name, values) = (self.name, self.values.join(", "));
        let cause = match self.parser.map(|parser| parser(value)) {
            Some(Ok(())) => return Ok(value.to_owned()),
            Some(Err(cause)) => format!("{cause}; for example: {values}"),
            None => format!("its values are {values}"),
        };
        Err(Error::InvalidValue { switch: name, value: value.into(), cause })
    }
}
